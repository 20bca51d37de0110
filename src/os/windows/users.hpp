// Windows' security identifiers, as the numbers that user_id() and FileStatus::owner hold.
#pragma once

#include <cstdint>

#include "os/windows/win32.hpp"

namespace anycl::os {

/// `file` was opened with READ_CONTROL. A volume without owners, such as FAT, is this user's.
std::uint32_t owner_of(HANDLE file);

/// Who owns a file whose owner cannot be read.
inline constexpr std::uint32_t unknown_owner = UINT32_MAX;

}  // namespace anycl::os
