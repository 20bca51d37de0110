// The patterns that messages are recognised by. symptoms.txt describes how they are written.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace anycl::explain {

/// Alternative phrases, each normalised by letters_of(). An empty phrase makes the step optional.
using Phrases = std::vector<std::string>;
using WordLists = std::map<std::string, Phrases, std::less<>>;

/// The kind of text that may lie between a step and the one before it.
enum class Gap { nothing, digits, anything };

struct Step {
    Gap gap = Gap::nothing;
    Phrases phrases;
};

using Sequence = std::vector<Step>;

struct Pattern {
    Sequence message;
    /// The sequences that must occur somewhere in the same text, and those that must not.
    std::vector<Sequence> required;
    std::vector<Sequence> forbidden;
};

/// Parses alternatives such as "one | another | {list}". Both functions throw std::logic_error if
/// the table has a mistake.
Phrases parse_phrases(std::string_view alternatives, const WordLists& lists);
Pattern parse_pattern(std::string_view pattern, const WordLists& lists);

}  // namespace anycl::explain
