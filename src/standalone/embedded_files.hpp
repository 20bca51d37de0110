#pragma once

#include <vector>

#include "cli/own_files.hpp"

namespace anycl::standalone {

/// Returns the loader, its probe helper, the layer library and, on Linux, the loader's alias.
std::vector<cli::EmbeddedFile> embedded_files();

}  // namespace anycl::standalone
