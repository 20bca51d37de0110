// Writes the helper's transcript. Each record is sent at once, as the next step may crash.
#pragma once

#include "discovery/verdict.hpp"

namespace anycl::probe {

void report(const discovery::Record& record);
void report(discovery::Stage stage);

}  // namespace anycl::probe
