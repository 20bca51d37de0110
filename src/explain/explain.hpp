// Says what a pasted error means. It works on the text alone, and touches no driver or file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/errors.hpp"

namespace anycl::explain {

inline constexpr std::size_t largest_text = 4 << 20;

/// One answer. Its excerpt and details hold the user's bytes, which a renderer must escape.
struct Match {
    /// The part of the text that was recognised.
    std::string excerpt;
    /// The OpenCL error code, or null if the excerpt is not one.
    const api::ErrorCode* code = nullptr;
    std::string meaning;
    std::vector<std::string> details;
    /// The ids of the likely findings, the likeliest first.
    std::vector<std::string> findings;
    /// The command to run next.
    std::string next;
};

/// Returns the answers for a text, the most specific first, or none if the text is unknown. `bytes`
/// may be UTF-8 or UTF-16, and must not be longer than `largest_text`.
std::vector<Match> recognise(std::string_view bytes);

}  // namespace anycl::explain
