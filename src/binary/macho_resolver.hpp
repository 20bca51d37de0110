// Simulates macOS's dynamic linker, dyld. Other modules reach it through binary.hpp:
//
//     resolve(program, {.environment = ..., .root = ...})
//     resolve(driver, {.host = program, .machine = "x86-64"})   // dlopen; the host is optional
//
// A module's name is the install name that its user gives, so Apple's OpenCL is the module
// /System/Library/Frameworks/OpenCL.framework/Versions/A/OpenCL, found by `shared_cache`. A file
// without the process's architecture is an `unusable_library`, and its defect reads "is for
// aarch64, not x86-64". Symbols keep their leading underscore in a Graph, as in dyld's messages,
// and lose it in an Interface. On a host that is no Mac, absolute paths need Process::root.
#pragma once

#include "binary/file_system.hpp"

namespace anycl::binary {

/// Resolves `target`, which is a path or, with `by_name`, what the host passes to dlopen. Throws
/// BadFile.
Graph resolve_macho(const std::string& target, bool by_name, const Process& process);

}  // namespace anycl::binary
