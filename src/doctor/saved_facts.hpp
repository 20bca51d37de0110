// Facts as a file. docs/doctor.md describes the format.
#pragma once

#include <string>
#include <string_view>

#include "doctor/facts.hpp"
#include "os/files.hpp"

namespace anycl::doctor {

inline constexpr int facts_format = 1;
inline constexpr std::size_t largest_facts = 16 << 20;

std::string serialize(const Facts& facts);

/// Accepts any encoding that an editor may have saved. The error follows the file's name.
os::Outcome<Facts> deserialize(std::string_view bytes);

/// What tells who the user is.
struct PersonalNames {
    Strings homes;
    Strings users;
};

/// With each home turned into /home/USER or C:\Users\USER, and each user's name into USER.
Facts masked(Facts facts, const PersonalNames& names);

}  // namespace anycl::doctor
