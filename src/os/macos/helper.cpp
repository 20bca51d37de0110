// A library's calls are bound to libSystem by name, so the helper cannot put its own in their
// place.
#include "os/helper.hpp"

namespace anycl::os {

void watch_variables(void (*)(const char*)) {}

void watch_files(void (*)(const char*, int)) {}

}  // namespace anycl::os
