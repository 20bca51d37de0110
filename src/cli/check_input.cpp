#include "cli/check_input.hpp"

#include <algorithm>
#include <map>

#include "cli/exit_status.hpp"
#include "cli/input.hpp"
#include "os/paths.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

constexpr std::size_t largest_total = 4 * runtime::largest_source;

std::string read_text(const std::string& path) {
    auto source = runtime::as_source(read_named_input(path, runtime::largest_source));
    if (source.find('\0') != std::string::npos)
        throw UsageError(input_name(path) + " holds a zero byte, so it is not OpenCL C source");
    return source;
}

std::string without_dot(const std::string& path) {
    return path.starts_with("./") || path.starts_with(os::join(".", "")) ? path.substr(2) : path;
}

bool is_plain_utf8(const std::string& path) {
    return text::decode(os::InputFile(path).read(0, 4).value).encoding == text::Encoding::utf8;
}

bool is_one_word(const std::string& path) {
    return !needs_quotes(os::is_windows() ? text::replace_all(path, "\\", "/") : path);
}

/// Quotes a path for #include, which has no escapes. Returns "" if the path cannot be quoted.
std::string header_name(const std::string& path) {
    if (path.find_first_of("\"\n") == std::string::npos) return '"' + path + '"';
    if (path.find_first_of(">\n") == std::string::npos) return '<' + path + '>';
    return {};
}

}  // namespace

CheckInput::CheckInput(const std::string& path, const CompilerOptions& options)
    : files_{{path == standard_input ? "<stdin>" : path, read_text(path)}},
      prelude_lines_(std::ranges::count(options.prelude, '\n')) {
    auto folders = options.include_folders;
    folders.push_back(os::parent(path));
    const bool complete = gather_headers(folders);
    // An #include of a macro may reach the original of a copied header, and #pragma once would
    // treat the two as different files.
    const bool needs_copies = std::any_of(files_.begin() + 1, files_.end(), [](const File& file) {
        return !is_plain_utf8(file.path);
    });
    const bool copying = !scratch_.path().empty() && (complete || needs_copies);
    if (copying) copy_headers();

    auto words = options.plain;
    if (!complete || (!copying && files_.size() > 1)) {
        for (const auto& folder : folders) words.push_back(folder_option(folder));
    }
    helper_arguments_ = {"--options", text::join(words, " ")};
    // To OpenCL, a length of zero means a null-terminated string, so even an empty kernel gets a
    // line.
    pass_source(options.prelude + redirected(files_.front()) + '\n');
}

bool CheckInput::gather_headers(const std::vector<std::string>& folders) {
    bool complete = true;
    std::size_t total = 0;
    std::map<std::string, std::size_t> indexes;
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
    for (std::size_t i = 0; i < files_.size(); ++i) {
        File& file = files_[i];
        const auto includes = runtime::find_includes(file.text);
        complete = complete && includes.complete;
        for (const auto& include : includes.named) {
            auto search_path = folders;
            if (!include.angled) search_path.insert(search_path.begin(), os::parent(file.path));
            // A missing header may be inside a false #if, or be one of the compiler's own.
            const auto found = runtime::find_header(include.name, search_path);
            if (found.empty()) continue;
            const auto [known, is_new] = indexes.emplace(os::real_path(found[0]), files_.size());
            file.includes.emplace_back(include, known->second);
            if (!is_new) continue;
            files_.push_back(
                {without_dot(found[0]), read_text(found[0]), os::absolute_path(found[0])});
            total += files_.back().text.size();
            if (files_.size() - 1 > runtime::most_headers || total > largest_total) {
                throw UsageError(text::concat(files_[0].path, " includes more than ",
                                              runtime::most_headers, " files or ",
                                              largest_total >> 20, " MiB"));
            }
        }
    }
    return complete;
}

void CheckInput::copy_headers() {
    for (std::size_t i = 1; i < files_.size(); ++i)
        files_[i].given_path = os::join(scratch_.path(), text::concat("header-", i, ".h"));
    for (std::size_t i = 1; i < files_.size(); ++i) {
        if (os::write_file(files_[i].given_path, redirected(files_[i])).empty()) continue;
        for (File& file : files_) file.given_path = os::absolute_path(file.path);
        return;
    }
}

std::string CheckInput::redirected(const File& file) const {
    std::string result;
    std::size_t done = 0;
    for (const auto& [include, target] : file.includes) {
        const auto name = header_name(files_[target].given_path);
        if (name.empty()) continue;
        const auto old_name = file.text.substr(include.offset, include.length);
        result += file.text.substr(done, include.offset - done) + name;
        result.append(std::ranges::count(old_name, '\n'), '\n');
        done = include.offset + include.length;
    }
    return result + file.text.substr(done);
}

std::string CheckInput::folder_option(const std::string& folder) {
    // Windows' compilers take backslashes literally, but a trailing one could act as an escape.
    if (os::is_windows() && folder.ends_with('\\')) return folder_option(folder + '.');
    if (is_one_word(folder)) return "-I " + folder;
    if (!scratch_.path().empty() && is_one_word(scratch_.path())) {
        const auto link = os::join(scratch_.path(), text::concat("folder-", links_.size()));
        os::make_link(link, os::absolute_path(folder));
        links_.push_back({link, folder});
        if (os::is_folder(link)) return "-I " + link;
    }
    return "-I \"" + folder + '"';
}

void CheckInput::pass_source(const std::string& source) {
    const auto path = os::join(scratch_.path(), "source");
    if (!scratch_.path().empty() && os::write_file(path, source).empty()) {
        helper_arguments_.insert(helper_arguments_.end(), {"--source-file", path});
        return;
    }
    constexpr std::size_t longest_argument = 100'000;
    for (std::size_t at = 0; at < source.size(); at += longest_argument) {
        helper_arguments_.insert(helper_arguments_.end(),
                                 {"--source", source.substr(at, longest_argument)});
    }
}

compiler_log::SourceFile CheckInput::find(const std::string& name) const {
    if (name.empty()) return {files_[0].path, files_[0].text, prelude_lines_};
    for (const File& file : files_) {
        // A compiler may spell a path differently, as Windows accepts both kinds of slash.
        if (name == file.given_path || os::is_same_file(name, file.given_path) ||
            os::is_same_file(name, file.path))
            return {file.path, file.text};
    }
    auto path = name;
    for (const Link& link : links_) {
        if (os::is_within(name, link.path)) path = link.folder + name.substr(link.path.size());
    }
    return {without_dot(path), runtime::read_source(path).value};
}

}  // namespace anycl::cli
