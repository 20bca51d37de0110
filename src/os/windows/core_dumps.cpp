#include "os/core_dumps.hpp"

namespace anycl::os {

// The job in which run_all() starts a child already ends it without an error report.
void turn_off_core_dumps() {}

}  // namespace anycl::os
