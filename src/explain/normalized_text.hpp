// Pasted text, reduced to what survives terminals, mail and editors.
//
// A message is recognised by its letters and digits alone. Case, punctuation and white space are
// left out, so a line that was wrapped, even within a word, reads as it did before.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace anycl::explain {

/// A range of a transcript's letters.
struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// The letters and digits of `text`, with ASCII in lower case.
std::string letters_of(std::string_view text);

class NormalizedText {
public:
    explicit NormalizedText(std::string_view bytes);

    /// In UTF-8 with LF line ends, and without colours or the marks of quotation in mail.
    std::string_view text() const { return text_; }
    /// The letters of text(), between a ^ and a $.
    std::string_view letters() const { return letters_; }
    /// Where each word starts in letters(), and at last where they end. The parts of snake_case and
    /// camelCase names are words, and so is each character beyond ASCII, as Chinese has no spaces.
    const std::vector<std::uint32_t>& words() const { return words_; }

    /// The part of text() that these letters come from.
    std::string_view source(Span span) const;
    /// The letters that come from a part of text().
    Span span_of(std::string_view part) const;
    /// What stands in text() before the span, and after it.
    std::string_view before(Span span) const;
    std::string_view after(Span span) const;

    /// The number of the line that a letter is on.
    std::size_t line_of(std::size_t letter) const;
    /// Whether two letters are on one line, or may have been before it was wrapped.
    bool on_one_line(std::size_t first, std::size_t last) const;
    /// The lines that hold the span, cut short if they are long.
    std::string excerpt(Span span) const;

private:
    void find_letters();
    void find_lines();

    std::string text_;
    std::string letters_;
    /// For each letter, its place in the text.
    std::vector<std::uint32_t> offsets_;
    std::vector<std::uint32_t> words_;
    /// The places of all line ends, and of those that wrapping cannot have made.
    std::vector<std::uint32_t> line_ends_;
    std::vector<std::uint32_t> hard_line_ends_;
};

}  // namespace anycl::explain
