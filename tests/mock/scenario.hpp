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
/// The last value of a key, or `otherwise`.
std::string setting(std::string_view key, const std::string& otherwise = "");
inline bool has(std::string_view key) { return !settings(key).empty(); }

/// Crashes, hangs or the like if the scenario says so. True if the call is to give an error.
bool misbehave(std::string_view stage, const std::string& device = "");

}  // namespace anycl::mock
