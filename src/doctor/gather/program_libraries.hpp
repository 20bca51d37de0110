// Probes drivers with a program's own libraries preloaded, without running the program.
#pragma once

#include "binary/binary.hpp"
#include "discovery/host.hpp"
#include "doctor/gather.hpp"

namespace anycl::doctor {

/// Returns `host` with those libraries of `graph` that the probe helper can preload, except any ICD
/// loader.
discovery::Host with_libraries_of(const binary::Graph& graph, discovery::Host host);

/// Probes the drivers again on such a host, and replaces each that does better there. A driver may
/// rely on a program's C++ runtime, or need the newer one that the program brings.
void retry_with_program(Facts& facts, const discovery::Host& host, const Progress& progress);

}  // namespace anycl::doctor
