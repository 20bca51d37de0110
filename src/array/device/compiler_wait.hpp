// Tells a user at a terminal why a first run is slow.
#pragma once

#include <functional>

namespace anycl::engine {

/// Runs `work`, which waits for the driver's compiler, through BindingHooks::run_slow. If standard
/// error is a terminal, one line there says so once such waits in close succession have grown long.
void wait_for_compiler(const std::function<void()>& work);

}  // namespace anycl::engine
