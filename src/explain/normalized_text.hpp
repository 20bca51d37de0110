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

/// A range of indexes into NormalizedText::letters().
struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// Returns the letters and digits of `text`, with ASCII in lower case.
std::string letters_of(std::string_view text);

class NormalizedText {
public:
    explicit NormalizedText(std::string_view bytes);

    /// Returns the text in UTF-8 with LF line ends, and without colours or mail's quotation
    /// markers.
    std::string_view text() const { return text_; }
    /// Returns the letters and digits of text(), between a ^ and a $.
    std::string_view letters() const { return letters_; }
    /// Returns the index in letters() at which each word starts, followed by the end of the last.
    /// The parts of snake_case and camelCase names are words, and so is each character beyond
    /// ASCII, as Chinese has no spaces.
    const std::vector<std::uint32_t>& words() const { return words_; }

    /// Returns the part of text() that the span's letters come from.
    std::string_view source(Span span) const;
    /// Returns the span of the letters that come from a part of text().
    Span span_of(std::string_view part) const;
    /// These two return the parts of text() before and after the span.
    std::string_view before(Span span) const;
    std::string_view after(Span span) const;

    /// Returns the number of the line that a letter is on.
    std::size_t line_of(std::size_t letter) const;
    /// Returns whether two letters are on one line, or may have been before it was wrapped.
    bool on_one_line(std::size_t first, std::size_t last) const;
    /// Returns the lines that hold the span, truncated if they are long.
    std::string excerpt(Span span) const;

private:
    void find_letters();
    void find_lines();

    std::string text_;
    std::string letters_;
    /// For each letter, its offset in the text.
    std::vector<std::uint32_t> offsets_;
    std::vector<std::uint32_t> words_;
    /// The offsets of all line ends, and of those that wrapping cannot have made.
    std::vector<std::uint32_t> line_ends_;
    std::vector<std::uint32_t> hard_line_ends_;
};

}  // namespace anycl::explain
