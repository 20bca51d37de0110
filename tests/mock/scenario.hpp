// Inside the mock driver: the scenario that MockDriver has appended to its file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace anycl::mock {

/// The file ends with key=value entries, this mark, and the entries' size in decimal.
inline constexpr char entry_end = '\x1e';
inline constexpr char scenario_end = '\x1f';

std::vector<std::string> settings(std::string_view key);
/// Returns the last value of a key, or `otherwise`.
std::string setting(std::string_view key, const std::string& otherwise = "");
inline bool has(std::string_view key) { return !settings(key).empty(); }

/// Does what drivers do before they list their devices. Returns false if one of these is not met:
/// needs-variable=NAME, needs-library=NAME, needs-file=PATH, needs-memory=MIB, yields-to=GROUP,
/// which holds unless another driver of that group has listed before. It also obeys prints=TEXT,
/// and tries-library=NAME, which it can do without.
bool finds_what_it_needs();
/// Returns whether each file that the key names opens for writing.
bool opens_files(std::string_view key);
/// Aborts, as LLVM does, if another driver with the same value for the key has come this far.
void claim_group(std::string_view key);

/// Crashes, hangs or the like if the scenario says so. Returns true if the call is to give an
/// error.
bool misbehave(std::string_view stage, const std::string& device = "");

}  // namespace anycl::mock
