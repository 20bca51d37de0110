#include "os/numeric_locale.hpp"

#include <clocale>
#include <string>

namespace anycl::os {

struct PlainNumericLocale::Saved {
    int thread_setting;
    std::string locale;
};

PlainNumericLocale::PlainNumericLocale() {
    // msvcrt.dll has no locale for a thread, so there the change reaches the whole process.
    if (std::string(std::localeconv()->decimal_point) == ".") return;
    const int thread_setting = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    saved_ = std::make_unique<Saved>(Saved{thread_setting, std::setlocale(LC_NUMERIC, nullptr)});
    std::setlocale(LC_NUMERIC, "C");
}

PlainNumericLocale::~PlainNumericLocale() {
    if (!saved_) return;
    std::setlocale(LC_NUMERIC, saved_->locale.c_str());
    if (saved_->thread_setting == _DISABLE_PER_THREAD_LOCALE)
        _configthreadlocale(_DISABLE_PER_THREAD_LOCALE);
}

}  // namespace anycl::os
