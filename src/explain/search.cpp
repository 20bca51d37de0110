#include "explain/search.hpp"

#include <algorithm>

namespace anycl::explain {
namespace {

/// The most letters that a gap in a pattern may span. It leaves room for a long path.
constexpr std::size_t widest_gap = 160;

void merge_into(Spans& spans, const Spans& more) {
    if (more.empty()) return;
    const auto added = spans.insert(spans.end(), more.begin(), more.end());
    std::ranges::inplace_merge(spans, added, {}, &Span::end);
}

bool is_optional(const Step& step) { return std::ranges::count(step.phrases, "") != 0; }

}  // namespace

Search::Search(const NormalizedText& input, const Phrases& vocabulary)
    : input_(input), vocabulary_(vocabulary), occurrences_(vocabulary.size()) {
    const auto& words = input.words();
    for (std::size_t first = 0; first < words.size(); ++first) {
        auto phrase = vocabulary.begin();
        // Words are added for as long as some phrase starts with them.
        for (auto last = first + 1; last < words.size(); ++last) {
            const Span span{words[first], words[last]};
            const auto letters = input.letters().substr(span.begin, span.end - span.begin);
            phrase = std::lower_bound(phrase, vocabulary.end(), letters);
            if (phrase == vocabulary.end() || !phrase->starts_with(letters)) break;
            if (*phrase == letters) occurrences_[phrase - vocabulary.begin()].push_back(span);
        }
    }
}

const Spans& Search::occurrences_of(const std::string& phrase) const {
    return occurrences_.at(std::ranges::lower_bound(vocabulary_, phrase) - vocabulary_.begin());
}

Spans Search::find(const Phrases& phrases) const {
    Spans spans;
    for (const auto& phrase : phrases) merge_into(spans, occurrences_of(phrase));
    return spans;
}

bool Search::contains(const Phrases& phrases) const {
    return std::ranges::any_of(
        phrases, [this](const auto& phrase) { return !occurrences_of(phrase).empty(); });
}

std::optional<Span> Search::leading_to(const Spans& spans, Gap gap, Span next) const {
    const auto later = std::ranges::upper_bound(spans, next.begin, {}, &Span::end);
    if (later == spans.begin()) return std::nullopt;
    const Span span = *(later - 1);
    const auto between = input_.letters().substr(span.end, next.begin - span.end);
    if (between.empty()) return span;
    if (gap == Gap::nothing || between.size() > widest_gap) return std::nullopt;
    const bool fits = gap == Gap::digits
                          ? between.find_first_not_of("0123456789") == std::string_view::npos
                          : input_.on_one_line(span.end - 1, next.begin);
    return fits ? std::optional(span) : std::nullopt;
}

Spans Search::find(const Sequence& steps) const {
    const auto is_possible = [this](const Step& step) {
        return contains(step.phrases) || is_optional(step);
    };
    if (!std::ranges::all_of(steps, is_possible)) return {};

    auto matches = find(steps.front().phrases);
    for (auto step = steps.begin() + 1; step != steps.end() && !matches.empty(); ++step) {
        Spans longer;
        for (const Span next : find(step->phrases)) {
            if (const auto match = leading_to(matches, step->gap, next))
                longer.push_back({match->begin, next.end});
        }
        if (is_optional(*step)) merge_into(longer, matches);
        matches = std::move(longer);
    }
    return matches;
}

bool Search::contains(const Sequence& steps) const {
    return steps.size() == 1 ? contains(steps.front().phrases) : !find(steps).empty();
}

std::optional<Span> Search::find(const Pattern& pattern) const {
    const auto is_there = [this](const Sequence& steps) { return contains(steps); };
    const auto matches = find(pattern.message);
    if (matches.empty() || !std::ranges::all_of(pattern.required, is_there) ||
        std::ranges::any_of(pattern.forbidden, is_there))
        return std::nullopt;
    return matches.front();
}

}  // namespace anycl::explain
