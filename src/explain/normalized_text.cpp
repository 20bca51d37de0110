#include "explain/normalized_text.hpp"

#include <algorithm>

#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl::explain {
namespace {

enum class Kind { punctuation, digit, lower, upper, foreign };

struct Character {
    Kind kind = Kind::punctuation;
    std::size_t length = 1;
};

/// Returns true for no-break spaces, curly quotes, arrows, box drawing, and the punctuation of
/// Chinese and Japanese.
bool is_foreign_punctuation(std::string_view character) {
    return character < "\u00c0" || (character >= "\u2000" && character < "\u3040") ||
           (character >= "\ufe00" && character < "\uff21");
}

Character first_character(std::string_view text) {
    const char byte = text.empty() ? ' ' : text.front();
    if (byte >= 'a' && byte <= 'z') return {Kind::lower};
    if (byte >= 'A' && byte <= 'Z') return {Kind::upper};
    if (byte >= '0' && byte <= '9') return {Kind::digit};
    const auto length = text::character_length(text);
    if (length < 2) return {};
    return {is_foreign_punctuation(text.substr(0, length)) ? Kind::punctuation : Kind::foreign,
            length};
}

bool starts_word(Kind previous, Kind kind, std::string_view rest) {
    // The last capital of a run starts the next word, as in OpenCLError.
    if (previous == Kind::upper && kind == Kind::upper)
        return first_character(rest).kind == Kind::lower;
    if (previous == Kind::upper && kind == Kind::lower) return false;
    return kind != previous || kind == Kind::foreign;
}

/// Returns the length of the terminal escape sequence that `text` starts with, or 0.
std::size_t escape_length(std::string_view text) {
    constexpr std::size_t longest = 256;
    text = text.substr(0, longest);
    if (text.starts_with("\x1b]")) {
        const auto end = text.find_first_of("\a\x1b\n", 2);
        return end == std::string_view::npos ? 2 : end;
    }
    if (text.starts_with("\x1b(B")) return 3;
    const bool has_escape = text.starts_with("\x1b[");
    if (!has_escape && !text.starts_with('[')) return 0;
    const std::size_t start = has_escape ? 2 : 1;
    const auto last = text.find_first_not_of("0123456789;?", start);
    if (last == std::string_view::npos) return 0;
    // A colour sequence often loses its escape character on the way through a clipboard.
    return has_escape || (last > start && text[last] == 'm') ? last + 1 : 0;
}

std::string without_decoration(std::string_view text) {
    std::string plain;
    bool at_margin = true;
    while (!text.empty()) {
        const char byte = text.front();
        auto skipped = byte == '\x1b' || byte == '[' ? escape_length(text) : 0;
        if (byte == '\0') skipped = 1;
        if (at_margin && byte == '>') skipped = text.starts_with("> ") ? 2 : 1;
        if (skipped == 0) {
            plain += byte;
            at_margin = byte == '\n' || (at_margin && byte == ' ');
        }
        text.remove_prefix(std::max<std::size_t>(skipped, 1));
    }
    return plain;
}

std::size_t count_below(const std::vector<std::uint32_t>& sorted, std::size_t value) {
    return std::ranges::lower_bound(sorted, value) - sorted.begin();
}

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace

std::string letters_of(std::string_view text) {
    std::string letters;
    while (!text.empty()) {
        const auto [kind, length] = first_character(text);
        if (kind != Kind::punctuation) letters += text.substr(0, length);
        text.remove_prefix(length);
    }
    return text::lower(letters);
}

NormalizedText::NormalizedText(std::string_view bytes)
    : text_(without_decoration(text::with_unix_line_ends(text::decode(bytes).text))) {
    // Web pages and word processors turn a hyphen into a minus sign or a dash.
    for (const char* dash : {"\u2010", "\u2011", "\u2012", "\u2013", "\u2212", "\uff0d"})
        text_ = text::replace_all(text_, dash, "-");
    find_letters();
    find_lines();
}

void NormalizedText::find_letters() {
    const auto add = [this](char letter, std::size_t offset, bool is_first) {
        if (is_first) words_.push_back(static_cast<std::uint32_t>(letters_.size()));
        letters_ += letter;
        offsets_.push_back(static_cast<std::uint32_t>(offset));
    };
    add('^', 0, true);
    auto previous = Kind::punctuation;
    for (auto rest = text(); !rest.empty();) {
        const auto offset = text_.size() - rest.size();
        const auto [kind, length] = first_character(rest);
        rest.remove_prefix(length);
        for (std::size_t i = 0; kind != Kind::punctuation && i < length; ++i)
            add(text_[offset + i], offset + i, i == 0 && starts_word(previous, kind, rest));
        previous = kind;
    }
    // ^ and $ take the offsets of their neighbours, so that leading and trailing blank lines do not
    // count.
    if (offsets_.size() > 1) offsets_[0] = offsets_[1];
    add('$', offsets_.back(), true);
    words_.push_back(static_cast<std::uint32_t>(letters_.size()));
    letters_ = text::lower(letters_);
}

void NormalizedText::find_lines() {
    std::size_t width = 0;
    for (std::size_t start = 0; start <= text_.size();) {
        const auto end = std::min(text_.find('\n', start), text_.size());
        line_ends_.push_back(static_cast<std::uint32_t>(end));
        width = std::max(width, end - start);
        start = end + 1;
    }
    // A line was wrapped only if the next word would have made it the longest. Beyond ASCII, bytes
    // are not a measure of columns, so there is some slack.
    std::size_t start = 0;
    for (const auto end : line_ends_) {
        const auto next = text().substr(std::min<std::size_t>(end + 1, text_.size()));
        const auto word = std::min(next.find_first_of(" \n"), next.size());
        if (end == start || end - start + word + width / 8 < width) hard_line_ends_.push_back(end);
        start = end + 1;
    }
}

std::string_view NormalizedText::source(Span span) const {
    const auto first = offsets_[span.begin];
    return text().substr(first, offsets_[span.end - 1] + 1 - first);
}

Span NormalizedText::span_of(std::string_view part) const {
    const auto start = static_cast<std::size_t>(part.data() - text_.data());
    const auto last = letters_.size() - 1;
    const auto begin = std::clamp<std::size_t>(count_below(offsets_, start), 1, last);
    return {begin, std::max(begin + 1, std::min(count_below(offsets_, start + part.size()), last))};
}

std::string_view NormalizedText::before(Span span) const {
    return text().substr(0, offsets_[span.begin]);
}

std::string_view NormalizedText::after(Span span) const {
    return text().substr(before(span).size() + source(span).size());
}

std::size_t NormalizedText::line_of(std::size_t letter) const {
    return count_below(line_ends_, offsets_[letter]);
}

bool NormalizedText::on_one_line(std::size_t first, std::size_t last) const {
    return count_below(hard_line_ends_, offsets_[first]) ==
           count_below(hard_line_ends_, offsets_[last]);
}

std::string NormalizedText::excerpt(Span span) const {
    constexpr std::size_t margin = 120;
    const auto first = before(span).size();
    const auto last = first + source(span).size();
    const auto line = line_of(span.begin);
    std::size_t begin = line == 0 ? 0 : line_ends_[line - 1] + 1;
    begin = std::max(begin, first - std::min(first, margin));
    auto end = std::min<std::size_t>(
        {line_ends_[line_of(span.end - 1)], last + margin, first + 4 * margin});
    while (begin < first && continues_character(text_[begin])) ++begin;
    while (end > first && continues_character(text_[end])) --end;
    return text::join(text::split(text().substr(begin, end - begin), " \t\n"), " ");
}

}  // namespace anycl::explain
