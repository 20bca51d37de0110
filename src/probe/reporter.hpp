// The helper's side of the transcript. Each record leaves at once, as the next step may be the
// last.
#pragma once

#include "discovery/verdict.hpp"

namespace anycl::probe {

void report(const discovery::Record& record);
void report(discovery::Stage stage);

}  // namespace anycl::probe
