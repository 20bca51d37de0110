#include "explain/pattern.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "explain/normalized_text.hpp"
#include "text/strings.hpp"

namespace anycl::explain {
namespace {

/// Removes the first element from `text` and returns it: a group in brackets, a gap, or the plain
/// words up to the next of these.
std::string_view take_element(std::string_view& text) {
    auto length = std::max<std::size_t>(text.find_first_of("({*#"), 1);
    if (text.starts_with('(') || text.starts_with('{')) {
        length = text.find(text.starts_with('(') ? ')' : '}') + 1;
        if (length == 0) throw std::logic_error(text::concat("a bracket is open in: ", text));
    }
    const auto element = text.substr(0, length);
    text = text::trim(text.substr(element.size()));
    return element;
}

Sequence parse_sequence(std::string_view text, const WordLists& lists) {
    Sequence steps;
    auto gap = Gap::nothing;
    while (!text.empty()) {
        auto element = take_element(text);
        if (element == "*" || element == "#") {
            gap = element == "*" ? Gap::anything : Gap::digits;
            continue;
        }
        if (element.starts_with('(')) element = element.substr(1, element.size() - 2);
        steps.push_back({std::exchange(gap, Gap::nothing), parse_phrases(element, lists)});
    }
    return steps;
}

}  // namespace

Phrases parse_phrases(std::string_view alternatives, const WordLists& lists) {
    Phrases phrases;
    // The space keeps an empty alternative at the end.
    for (const auto& part : text::split(text::concat(alternatives, ' '), "|")) {
        const auto phrase = text::trim(part);
        if (phrase.starts_with('{')) {
            const auto list = lists.find(phrase.substr(1, phrase.size() - 2));
            if (list == lists.end()) throw std::logic_error(text::concat("no list is ", phrase));
            phrases.insert(phrases.end(), list->second.begin(), list->second.end());
        } else {
            phrases.push_back(text::concat(phrase.starts_with('^') ? "^" : "", letters_of(phrase),
                                           phrase.ends_with('$') ? "$" : ""));
        }
    }
    return phrases;
}

Pattern parse_pattern(std::string_view pattern, const WordLists& lists) {
    Pattern parsed;
    for (const auto& part : text::split(pattern, "&")) {
        const auto clause = text::trim(part);
        if (parsed.message.empty()) {
            parsed.message = parse_sequence(clause, lists);
        } else if (clause.starts_with('!')) {
            parsed.forbidden.push_back(parse_sequence(clause.substr(1), lists));
        } else {
            parsed.required.push_back(parse_sequence(clause, lists));
        }
    }
    return parsed;
}

}  // namespace anycl::explain
