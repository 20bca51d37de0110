// Windows' security identifiers, as the numbers that user_id() and FileStatus::owner hold.
#pragma once

#include <cstdint>

#include "os/windows/win32.hpp"

namespace anycl::os {

/// Returns the owner of `file`, which must be open with READ_CONTROL. On a volume without owners,
/// such as FAT, every file is this user's.
std::uint32_t owner_of(HANDLE file);

/// The value that owner_of() returns if a file's owner cannot be read.
inline constexpr std::uint32_t unknown_owner = UINT32_MAX;

}  // namespace anycl::os
