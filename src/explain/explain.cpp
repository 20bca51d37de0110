#include "explain/explain.hpp"

#include <algorithm>

#include "explain/readers.hpp"

namespace anycl::explain {
namespace {

/// The later failures in a log are mostly consequences of the first few.
constexpr std::size_t most_matches = 4;

/// Returns the fewest letters that can match a pattern. A longer pattern is taken to be more
/// specific.
std::size_t weight_of(const Pattern& pattern) {
    std::size_t weight = 0;
    for (const auto& step : pattern.message)
        weight += std::ranges::min(step.phrases, {}, &std::string::size).size();
    return weight;
}

SymptomMatches read_messages(const Search& search) {
    SymptomMatches hits;
    for (const auto& topic : table().topics) {
        for (const auto& symptom : topic.symptoms) {
            for (const auto& pattern : symptom.patterns) {
                if (const auto span = search.find(pattern))
                    hits.push_back({&symptom, *span, {}, nullptr, weight_of(pattern)});
            }
        }
    }
    return hits;
}

bool is_more_specific(const SymptomMatch& left, const SymptomMatch& right) {
    if (left.symptom->rank != right.symptom->rank) return left.symptom->rank < right.symptom->rank;
    return left.weight > right.weight;
}

/// Returns whether `other` only repeats, less exactly, what `best` says.
bool repeats(const SymptomMatch& other, const SymptomMatch& best, const NormalizedText& input) {
    // An error code adds its name and definition, unless the driver misuses it.
    if (other.code) return other.code->name == best.symptom->overrules;
    if (other.symptom == best.symptom) return true;
    if (other.symptom->rank == Rank::fallback && best.symptom->rank < Rank::fallback) return true;
    // Several patterns often match one message, so each line is explained once.
    return input.line_of(other.span.begin) <= input.line_of(best.span.end - 1) &&
           input.line_of(best.span.begin) <= input.line_of(other.span.end - 1);
}

}  // namespace

std::vector<Match> recognise(std::string_view bytes) {
    const NormalizedText input(bytes);
    const Search search(input, table().vocabulary);

    SymptomMatches hits;
    for (const auto read : {read_codes, read_clinfo, read_build_log, read_messages})
        std::ranges::move(read(search), std::back_inserter(hits));
    std::ranges::stable_sort(hits, is_more_specific);

    SymptomMatches chosen;
    std::vector<Match> matches;
    for (const auto& hit : hits) {
        const auto is_repeated = [&](const auto& best) { return repeats(hit, best, input); };
        if (matches.size() == most_matches || std::ranges::any_of(chosen, is_repeated)) continue;
        chosen.push_back(hit);
        const Symptom& symptom = *hit.symptom;
        matches.push_back({input.excerpt(hit.span), hit.code, symptom.meaning, hit.details,
                           symptom.findings, symptom.next});
    }
    return matches;
}

}  // namespace anycl::explain
