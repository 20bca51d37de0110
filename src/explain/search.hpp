// Finds patterns in a transcript. One pass notes where each known phrase stands, and a pattern is
// then a join of those lists. Nothing backtracks, so no text can make it slow.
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
    /// `vocabulary` is sorted, and holds every phrase that will be asked for. Both must outlive it.
    Search(const NormalizedText& input, const Phrases& vocabulary);

    const NormalizedText& input() const { return input_; }

    /// Where any of the phrases stands, as whole words.
    Spans find(const Phrases& phrases) const;
    /// The first match.
    std::optional<Span> find(const Pattern& pattern) const;
    bool contains(const Phrases& phrases) const;

    /// The last of `spans` that ends before `next`, if no more than `gap` lies between them.
    std::optional<Span> leading_to(const Spans& spans, Gap gap, Span next) const;

private:
    const Spans& occurrences_of(const std::string& phrase) const;
    Spans find(const Sequence& steps) const;
    bool contains(const Sequence& steps) const;

    const NormalizedText& input_;
    const Phrases& vocabulary_;
    /// Where each phrase of the vocabulary stands.
    std::vector<Spans> occurrences_;
};

}  // namespace anycl::explain
