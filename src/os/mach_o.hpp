// What the loader must know of Mach-O libraries and of dyld's search. It is portable, so that it
// can be tested on any system. binary/ has the full reader, which is too large for the loader.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "os/environment.hpp"
#include "os/library.hpp"
#include "os/library_file.hpp"
#include "os/library_search.hpp"

namespace anycl::os::mach_o {

/// A header's `cputype`.
enum class Processor : std::uint32_t { x86_64 = 0x0100'0007, arm64 = 0x0100'000c };

// These read a thin file, or that part of a universal one which a program for `processor` loads.
LibraryFile inspect(const std::string& path, Processor processor);
bool mentions_symbol(const std::string& path, Processor processor, const std::string& name);

/// Returns the segments of a loaded image. `start` is its header and load commands, in their place.
Module mapped_module(std::string_view start);

/// Returns where dlopen() looks for a bare name, apart from the working directory. `start` is the
/// header and load commands of the program, and `program` is its real path.
LibrarySearch library_search(std::string_view start, const std::string& program,
                             const Environment& environment);

}  // namespace anycl::os::mach_o
