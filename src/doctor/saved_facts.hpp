// Saves and loads facts as JSON. docs/doctor.md describes the format.
#pragma once

#include <string>
#include <string_view>

#include "doctor/facts.hpp"
#include "os/files.hpp"

namespace anycl::doctor {

inline constexpr int newest_facts_format = 2;
inline constexpr std::size_t largest_facts = 16 << 20;

std::string serialize(const Facts& facts);

/// Accepts any encoding that an editor may have saved. An error message is worded to follow the
/// file's name.
os::Outcome<Facts> deserialize(std::string_view bytes);

/// The home folders and user names that identify the user.
struct PersonalNames {
    Strings homes;
    Strings users;
};

/// Returns the facts with each home turned into /home/USER, /Users/USER or C:\Users\USER, and each
/// user name into USER.
Facts masked(Facts facts, const PersonalNames& names);

}  // namespace anycl::doctor
