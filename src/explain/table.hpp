// The parsed contents of symptoms.txt and words.txt, which feed `anycl explain` and
// docs/troubleshooting.md.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "explain/pattern.hpp"

namespace anycl::explain {

/// How specific a symptom is, the most specific first. symptoms.txt describes each rank.
enum class Rank { cause, code, failure, fallback, remark };

struct Symptom {
    Rank rank = Rank::failure;
    std::string meaning;
    /// The ids of the likely findings, the likeliest first.
    std::vector<std::string> findings;
    /// The command to run next.
    std::string next;
    /// Real messages, for docs/troubleshooting.md and the tests.
    std::vector<std::string> examples;
    /// Descriptions for that page, where there is no message to quote.
    std::vector<std::string> descriptions;
    std::vector<Pattern> patterns;
    /// The keys by which the readers of error codes, listings and build logs look the symptom up.
    std::vector<std::string> keys;
    /// The name of an error code that does not have its usual meaning beside this symptom.
    std::string overrules;
};

struct Topic {
    std::string title;
    /// Shell commands, with comments.
    std::vector<std::string> commands;
    std::vector<Symptom> symptoms;
};

struct Table {
    std::vector<Topic> topics;
    WordLists words;
    /// All the phrases of the patterns and word lists, sorted.
    Phrases vocabulary;

    /// Returns the symptom with that key, or null if there is none.
    const Symptom* find(std::string_view key) const;
};

const Table& table();

}  // namespace anycl::explain
