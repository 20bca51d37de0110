#include "discovery/manifest.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

constexpr std::size_t longest_name = 4096;

bool is_blank_or_comment(std::string_view line) {
    line = text::trim(line);
    return line.empty() || line.starts_with('#') || line.starts_with(';');
}

bool is_control(char character) { return static_cast<unsigned char>(character) < 0x20; }

std::string_view bare_name(std::string_view line, std::vector<std::string>& flaws) {
    if (text::trim(line) != line) flaws.emplace_back("has spaces around the library's name");
    line = text::trim(line);
    // A folder's name may hold " #" too, so a comment counts only once the library is named.
    const auto comment = line.find('#', std::min(line.find(".so"), line.find(".dll")));
    if (comment != std::string_view::npos && text::trim(line.substr(comment - 1, 1)).empty()) {
        flaws.emplace_back("has a comment after the library's name");
        line = text::trim(line.substr(0, comment));
    }
    if (line.size() > 2 && line.front() == line.back() &&
        text::contains("\"'", line.substr(0, 1))) {
        flaws.emplace_back("has quotes around the library's name");
        line = line.substr(1, line.size() - 2);
    }
    return line;
}

}  // namespace

Manifest parse_manifest(std::string_view bytes) {
    Manifest manifest;
    auto [contents, encoding] = text::decode(bytes);
    if (encoding == text::Encoding::utf16) manifest.flaws.emplace_back("is saved as UTF-16");
    if (encoding == text::Encoding::utf8_with_bom) {
        manifest.flaws.emplace_back("starts with a byte-order mark");
    }
    // Installers written in C sometimes save the string's terminator, which does no harm.
    contents.erase(contents.find_last_not_of('\0') + 1);

    // Only what precedes the end of the name can be a flaw, as ocl-icd reads no further.
    const auto lines = text::split(contents, "\r\n");
    const auto line = std::ranges::find_if_not(lines, is_blank_or_comment);
    if (line == lines.end()) return {.error = bytes.empty() ? "is empty" : "names no library"};
    if (!contents.starts_with(*line))
        manifest.flaws.emplace_back("starts with a blank or comment line");
    if (text::contains(contents, *line + '\r')) manifest.flaws.emplace_back(crlf_flaw);

    manifest.library = bare_name(*line, manifest.flaws);
    if (manifest.library.size() > longest_name) {
        return {.error = text::concat("has a line of more than ", longest_name, " bytes")};
    }
    if (std::ranges::any_of(manifest.library, is_control)) return {.error = "is not a text file"};
    return manifest;
}

Manifest read_manifest(const std::string& path, std::string_view suffix) {
    const auto contents = os::read_file(path, largest_manifest);
    if (!contents) return {.error = contents.error};
    auto manifest = parse_manifest(contents.value);
    if (!path.ends_with(suffix)) {
        manifest.flaws.push_back(text::concat("does not end in a lower-case ", suffix));
    }
    return manifest;
}

bool has_suffix_ignoring_case(std::string_view name, std::string_view suffix) {
    return text::lower(name).ends_with(suffix);
}

}  // namespace anycl::discovery
