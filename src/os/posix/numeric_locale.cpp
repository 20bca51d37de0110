#include "os/numeric_locale.hpp"

#include <clocale>
#include <new>

namespace anycl::os {

struct PlainNumericLocale::Saved {
    locale_t locale;
};

PlainNumericLocale::PlainNumericLocale() : saved_(std::make_unique<Saved>()) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
    if (!plain) throw std::bad_alloc();
    saved_->locale = uselocale(plain);
}

PlainNumericLocale::~PlainNumericLocale() { freelocale(uselocale(saved_->locale)); }

}  // namespace anycl::os
