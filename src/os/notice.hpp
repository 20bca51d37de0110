// Tells the user something from inside a program that merely loads anycl.
#pragma once

#include <string_view>

namespace anycl::os {

/// Returns true for the first call with this name in a process, whichever copy of anycl makes it:
/// the loader, the C++ library and the Python module share no variable. A forked child inherits
/// claims.
bool claim_once(std::string_view name);

/// Returns whether standard error is a terminal. Unlike is_terminal(), it changes no console's
/// mode.
bool has_terminal_for_notices();

/// Writes to standard error, without the signal that would stop a background job for it.
void write_notice(std::string_view text);

}  // namespace anycl::os
