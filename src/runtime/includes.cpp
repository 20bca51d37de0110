#include "runtime/includes.hpp"

#include <algorithm>

#include "os/paths.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl::runtime {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view blanks = " \t\f\v";

/// The source with continued lines joined.
class Joined {
public:
    explicit Joined(std::string_view source) {
        text.reserve(source.size());
        for (std::size_t at = 0; at < source.size(); ++at) {
            const auto end = source[at] == '\\' ? source.find_first_not_of(blanks, at + 1) : npos;
            if (end != npos && source[end] == '\n') {
                joints_.insert(joints_.end(), end - at + 1, text.size());
                at = end;
            } else {
                text += source[at];
            }
        }
    }

    std::size_t source_offset(std::size_t offset) const {
        return offset + (std::ranges::upper_bound(joints_, offset) - joints_.begin());
    }

    std::string text;

private:
    /// For each byte that was taken out, where in `text` it stood.
    std::vector<std::size_t> joints_;
};

/// Returns the position after the literal that opens at `at`. An unclosed one ends with its line.
std::size_t end_of_literal(std::string_view code, std::size_t at) {
    const char quote = code[at++];
    while (at < code.size() && code[at] != quote && code[at] != '\n')
        at += code[at] == '\\' ? 2 : 1;
    return at + 1;
}

void blank_out_comments(std::string& code) {
    for (std::size_t at = 0; (at = code.find_first_of("/\"'", at)) != npos;) {
        const bool is_block = code.compare(at, 2, "/*") == 0;
        if (is_block || code.compare(at, 2, "//") == 0) {
            const auto close = code.find(is_block ? "*/" : "\n", at + 2);
            const auto end = close == npos ? code.size() : close + (is_block ? 2 : 0);
            code.replace(at, end - at, end - at, ' ');
            at = end;
        } else {
            at = code[at] == '/' ? at + 1 : end_of_literal(code, at);
        }
    }
}

std::string_view skip_blanks(std::string_view line) {
    return line.substr(std::min(line.find_first_not_of(blanks), line.size()));
}

void read_directive(std::string_view line, const Joined& joined, Includes& includes) {
    line = skip_blanks(line);
    if (!line.starts_with('#') && !line.starts_with("%:")) return;
    line = skip_blanks(line.substr(line[0] == '#' ? 1 : 2));
    if (line.starts_with("import") || line.starts_with("embed")) includes.complete = false;
    constexpr std::string_view keyword = "include";
    if (!line.starts_with(keyword)) return;
    line = skip_blanks(line.substr(keyword.size()));
    const bool angled = line.starts_with('<');
    const auto close = angled || line.starts_with('"') ? line.find(angled ? '>' : '"', 1) : npos;
    if (close == npos) {
        includes.complete = false;
        return;
    }
    const auto open = static_cast<std::size_t>(line.data() - joined.text.data());
    const auto offset = joined.source_offset(open);
    includes.named.push_back({std::string(line.substr(1, close - 1)), angled, offset,
                              joined.source_offset(open + close) + 1 - offset});
}

}  // namespace

std::string as_source(std::string_view bytes) {
    return text::with_unix_line_ends(text::decode(bytes).text);
}

os::Outcome<std::string> read_source(const std::string& path) {
    auto file = os::read_file(path, largest_source);
    file.value = as_source(file.value);
    return file;
}

Includes find_includes(std::string_view source) {
    Includes includes;
    // The trigraphs for # and the backslash could hide a directive.
    if (text::contains(source, "?\?=") || text::contains(source, "?\?/")) includes.complete = false;
    Joined joined(source);
    blank_out_comments(joined.text);
    if (text::contains(joined.text, "__has_include")) includes.complete = false;
    for (std::string_view rest = joined.text; !rest.empty();) {
        const auto line = rest.substr(0, rest.find('\n'));
        read_directive(line, joined, includes);
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    }
    return includes;
}

std::vector<std::string> find_header(const std::string& name,
                                     const std::vector<std::string>& folders) {
    std::vector<std::string> paths;
    if (os::is_absolute(name)) {
        paths.push_back(name);
    } else {
        for (const auto& folder : folders) paths.push_back(os::join(folder, name));
    }
    std::erase_if(paths, [](const auto& path) { return !os::exists(path) || os::is_folder(path); });
    return paths;
}

}  // namespace anycl::runtime
