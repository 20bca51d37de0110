// For libraries that write or read numbers through the C library, and expect a decimal point.
#pragma once

#include <memory>

namespace anycl::os {

/// While this lives, printf() and strtod() in its thread treat numbers as in the "C" locale.
class PlainNumericLocale {
public:
    PlainNumericLocale();
    PlainNumericLocale(const PlainNumericLocale&) = delete;
    PlainNumericLocale& operator=(const PlainNumericLocale&) = delete;
    ~PlainNumericLocale();

private:
    struct Saved;
    std::unique_ptr<Saved> saved_;
};

}  // namespace anycl::os
