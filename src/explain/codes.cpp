// Finds OpenCL error codes. Any program may print "-11" or "invalid value", so a code counts only
// if the text ties it to OpenCL, or holds nothing else.
#include <algorithm>
#include <limits>

#include "explain/readers.hpp"
#include "text/strings.hpp"

namespace anycl::explain {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_capital(char letter) { return letter >= 'A' && letter <= 'Z'; }

bool is_in_identifier(char letter) {
    return is_digit(letter) || is_capital(letter) || (letter >= 'a' && letter <= 'z') ||
           letter == '_';
}

/// A status is negative, and is also printed as an unsigned number of 32 or 64 bits.
std::optional<std::int64_t> status_of(std::string_view digits, bool has_minus) {
    const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
    if (digits.starts_with('0') && !is_hex) return std::nullopt;
    const auto value = text::parse<std::uint64_t>(digits.substr(is_hex ? 2 : 0), is_hex ? 16 : 10);
    if (!value) return std::nullopt;
    if (has_minus) return static_cast<std::int64_t>(0 - *value);
    if (*value > std::numeric_limits<std::uint32_t>::max())
        return static_cast<std::int64_t>(*value);
    return static_cast<std::int32_t>(*value);
}

const api::ErrorCode* error_numbered(std::optional<std::int64_t> status) {
    if (!status || *status >= 0) return nullptr;
    const auto errors = api::error_codes();
    const auto found = std::ranges::find(errors, *status, &api::ErrorCode::code);
    return found == errors.end() ? nullptr : &*found;
}

/// Returns whether `rest`, which follows a number, shows it to be part of a version or a date, a
/// system call's "-1 ENOENT", or OpenCV's "-5:Bad argument".
bool is_other_number(std::string_view rest) {
    if (rest.size() < 3) return rest.size() == 2 && rest[0] == '.' && is_digit(rest[1]);
    return ((rest[0] == '.' || rest[0] == '-') && is_digit(rest[1])) ||
           (rest[0] == ':' && is_capital(rest[1]) && !is_capital(rest[2])) ||
           (rest.starts_with(" E") && is_capital(rest[2]) && !rest.starts_with(" ERROR"));
}

/// Returns the rest of a number that a terminal has wrapped. Digits that start a time or a sentence
/// on the next line do not count.
std::string_view wrapped_digits(std::string_view after) {
    if (!after.starts_with('\n')) return {};
    const auto next = after.substr(1, 10);
    const auto end = std::min(next.find_first_not_of("0123456789"), next.size());
    return end == next.size() || text::contains(").,\n", next.substr(end, 1)) ? next.substr(0, end)
                                                                              : "";
}

class CodeReader {
public:
    explicit CodeReader(const Search& search) : search_(search) {}

    SymptomMatches run() && {
        for (const auto& error : api::error_codes()) read_name(error);
        read_numbers();
        std::ranges::stable_sort(found_, {}, [](const auto& code) { return code.span.begin; });
        return std::move(found_);
    }

private:
    Spans occurrences(const char* list) const { return search_.find(table().words.at(list)); }

    /// A banner's --enable-opencl says nothing about the errors around it.
    Spans without_build_switches(Spans spans) const {
        const auto switches = occurrences("build switch");
        std::erase_if(spans, [&switches](Span span) {
            return std::ranges::binary_search(switches, span.end, {}, &Span::end);
        });
        return spans;
    }

    bool follows(const Spans& spans, Gap gap, Span span) const {
        return search_.leading_to(spans, gap, span).has_value();
    }

    bool shares_line(const Spans& spans, Span span) const {
        const auto next = std::ranges::upper_bound(spans, span.end, {}, &Span::end);
        return follows(spans, Gap::anything, span) ||
               (next != spans.end() && follows({span}, Gap::anything, *next));
    }

    /// Returns whether the text holds nothing but the span and words such as "error code".
    bool stands_alone(Span span) const {
        if (span.end + 1 != input_.letters().size()) return false;
        while (const auto label = search_.leading_to(labels_, Gap::nothing, span)) span = *label;
        return span.begin == 1;
    }

    /// Returns whether the span is a whole identifier, and not the end of one such as
    /// GL_INVALID_VALUE.
    bool is_whole_name(Span span) const {
        const auto before = input_.before(span);
        const auto after = input_.after(span);
        // Source code that a message quotes may test for codes that did not occur.
        if (before.ends_with("== ") || before.ends_with("!= ")) return false;
        // A line may have been wrapped within a longer name.
        return (before.empty() || !is_in_identifier(before.back())) && !before.ends_with("_\n") &&
               (after.empty() || !is_in_identifier(after.front())) && !after.starts_with("\n_");
    }

    /// Returns whether a name that lacks its CL_, such as INVALID_VALUE, is still meant as
    /// OpenCL's.
    bool is_name_without_prefix(Span span) const {
        if (follows(functions_, Gap::anything, span)) return true;
        const auto name = input_.source(span);
        // As plain words, many names are everyday messages, such as "error: device not found".
        if (text::contains(name, " "))
            return names_opencl_ ? follows(errors_, Gap::nothing, span)
                                 : span.begin == 1 && stands_alone(span);
        // A name of four words or more is too long to be another library's.
        return stands_alone(span) || names_opencl_ || std::ranges::count(name, '_') >= 3;
    }

    void read_name(const api::ErrorCode& error) {
        // Logs and quoted source are full of CL_SUCCESS, so it counts only if it is the whole text.
        if (error.code == CL_SUCCESS) {
            const auto letters = input_.letters();
            if (letters == "^clsuccess$" || letters == "^success$" || letters == "^0$")
                add(error, {1, letters.size() - 1});
            return;
        }
        for (const Span span : search_.find(Phrases{letters_of(error.name)})) {
            if (is_whole_name(span) && is_longest_name(span)) add(error, span);
        }
        for (const Span span : search_.find(Phrases{letters_of(error.name.substr(3))})) {
            if (is_whole_name(span) && is_longest_name(span) && is_name_without_prefix(span))
                add(error, span);
        }
    }

    /// The text "invalid device type" must not also match "invalid device".
    bool is_longest_name(Span span) const {
        auto other = std::ranges::upper_bound(names_, span.end, {}, &Span::end);
        // No name has more than a few words beyond a shorter one.
        for (int i = 0; i < 4 && other != names_.end(); ++i, ++other) {
            if (other->begin <= span.begin) return false;
        }
        return true;
    }

    bool belongs_to_another_program(Span number) const {
        const auto next = std::ranges::upper_bound(errno_texts_, number.end, {}, &Span::end);
        return follows(other_labels_, Gap::nothing, number) ||
               follows(other_labels_, Gap::nothing, {number.end, number.end}) ||
               (next != errno_texts_.end() && next->begin == number.end);
    }

    /// Returns whether the words around a number show that it is an OpenCL status.
    bool is_status(Span span) const {
        if (belongs_to_another_program(span)) return false;
        if (stands_alone(span) || follows(functions_, Gap::anything, span)) return true;
        if (names_opencl_ && follows(errors_, Gap::nothing, span)) return true;
        return shares_line(subjects_, span) && shares_line(failures_, span);
    }

    void read_number(std::string_view before, std::string_view digits, std::string_view after) {
        if (before.ends_with("-\n") && !before.ends_with("--\n")) before.remove_suffix(1);
        const bool has_minus = before.ends_with('-');
        const auto* error =
            error_numbered(status_of(text::concat(digits, wrapped_digits(after)), has_minus));
        auto span = input_.span_of(digits);
        if (error) {
            span.end += wrapped_digits(after).size();
        } else {
            error = error_numbered(status_of(digits, has_minus));
        }
        if (!error || has(*error) || is_other_number(after)) return;
        // The hyphen of "llvm-15" is not a minus sign, though that of "Err-1001" is.
        const bool is_hyphen = has_minus && before.size() > 1 &&
                               is_in_identifier(before[before.size() - 2]) &&
                               !follows(errors_, Gap::nothing, span);
        if (!is_hyphen && is_status(span)) add(*error, span);
    }

    void read_numbers() {
        const auto text = input_.text();
        for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
            for (end = start; end < text.size() && is_in_identifier(text[end]);) ++end;
            if (is_digit(text[start]))
                read_number(text.substr(0, start), text.substr(start, end - start),
                            text.substr(end));
        }
    }

    bool has(const api::ErrorCode& error) const {
        return std::ranges::count(found_, &error, &SymptomMatch::code) != 0;
    }

    void add(const api::ErrorCode& error, Span span) {
        if (has(error)) return;
        const auto* symptom = table().find(error.name);
        found_.push_back({.symptom = symptom ? symptom : table().find("other-code"),
                          .span = span,
                          .code = &error});
    }

    const Search& search_;
    const NormalizedText& input_ = search_.input();
    bool names_opencl_ = !without_build_switches(occurrences("opencl")).empty();
    Spans names_ = occurrences("code");
    Spans functions_ = occurrences("function");
    Spans subjects_ = without_build_switches(occurrences("subject of a code"));
    Spans failures_ = occurrences("failed");
    Spans errors_ = occurrences("error");
    Spans labels_ = occurrences("label of a code");
    Spans other_labels_ = occurrences("label of another number");
    Spans errno_texts_ = occurrences("text of an errno");
    SymptomMatches found_;
};

}  // namespace

SymptomMatches read_codes(const Search& search) { return CodeReader(search).run(); }

}  // namespace anycl::explain
