// anycl-probe, the probe helper, tries drivers in a process whose crash or hang costs the program
// nothing. discovery::Prober starts it.
//
//   anycl-probe [--device N]... [--through-exit] [--watch-files] [--lift-limits] DRIVER...
//   anycl-probe --device N --options OPTIONS (--source-file FILE | --source PIECE...) DRIVER
//   anycl-probe --loader LOADER
//
// Each form takes --preload LIBRARY for the libraries of the program that it stands in for.
#pragma once

#include <span>
#include <string>

namespace anycl::probe {

/// Takes the arguments after the program's name, and returns the exit status.
int run_command_line(std::span<const std::string> arguments);

}  // namespace anycl::probe
