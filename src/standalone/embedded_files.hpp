#pragma once

#include <vector>

#include "cli/own_files.hpp"

namespace anycl::standalone {

/// The loader, its helper and, on Linux, its alias.
std::vector<cli::EmbeddedFile> embedded_files();

}  // namespace anycl::standalone
