// Finds patterns in normalised text. One pass indexes the occurrences of each known phrase, and a
// pattern is then a join of those lists. Nothing backtracks, so no text can make the search slow.
#pragma once

#include <optional>
#include <vector>

#include "explain/normalized_text.hpp"
#include "explain/pattern.hpp"

namespace anycl::explain {

/// Spans are kept in the order of their ends.
using Spans = std::vector<Span>;

class Search {
public:
    /// `vocabulary` must be sorted, and hold every phrase that will be searched for. Both arguments
    /// must outlive the search.
    Search(const NormalizedText& input, const Phrases& vocabulary);

    const NormalizedText& input() const { return input_; }

    /// Returns the occurrences of any of the phrases, as whole words.
    Spans find(const Phrases& phrases) const;
    /// Returns the pattern's first match.
    std::optional<Span> find(const Pattern& pattern) const;
    bool contains(const Phrases& phrases) const;

    /// Returns the last of `spans` that ends before `next`, if the text between them is allowed by
    /// `gap`.
    std::optional<Span> leading_to(const Spans& spans, Gap gap, Span next) const;

private:
    const Spans& occurrences_of(const std::string& phrase) const;
    Spans find(const Sequence& steps) const;
    bool contains(const Sequence& steps) const;

    const NormalizedText& input_;
    const Phrases& vocabulary_;
    /// The occurrences of each phrase of the vocabulary.
    std::vector<Spans> occurrences_;
};

}  // namespace anycl::explain
