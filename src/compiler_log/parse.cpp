#include "compiler_log/parse.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl::compiler_log {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view digits = "0123456789";

/// A pattern has at most one `*`, which stands for any text.
bool matches_any(std::string_view text, std::initializer_list<std::string_view> patterns) {
    return std::ranges::any_of(patterns, [text](std::string_view pattern) {
        const auto star = pattern.find('*');
        if (star == npos) return text == pattern;
        return text.starts_with(pattern.substr(0, star)) &&
               text.substr(star).ends_with(pattern.substr(star + 1));
    });
}

/// Returns whether `path` is a driver's name for the program's own source. Intel numbers its
/// sources, and old NVIDIA drivers give theirs no name.
bool names_own_source(std::string_view path) {
    return path.find_first_not_of(digits) == npos ||
           matches_any(path, {"<kernel>", "<source>", "<program source>", "program_source",
                              "<stdin>", "BC-src-code", "input.cl"}) ||
           matches_any(path.substr(path.find_last_of("/\\") + 1),
                       {"tempfile*.cl", "OCL*.tmp.cl", "CompileSource*", "CompileCLSource*"}) ||
           matches_any(path, {"/tmp/OCL*.cl", "/tmp/AMD_*.cl"}) ||
           text::contains(path, "\\Temp\\OCL");
}

/// Returns whether Intel's or NVIDIA's compiler prints this line for a kernel without a fault.
bool is_routine(std::string_view line) {
    if (line.starts_with("Kernel ") && text::contains(line, " was successfully vectorized"))
        return true;
    if (line.starts_with("remark: ")) return true;
    return text::contains(line, " is a kernel, so overriding noinline attribute") ||
           matches_any(line,
                       {"Device build started", "Device build done", "Done.",
                        "Options used by backend compiler:*", "Kernel * was not vectorized",
                        "Reload Program Binary Object.", "Build started", "Build succeeded."});
}

bool is_boilerplate(std::string_view line) {
    return is_routine(line) ||
           matches_any(line,
                       {"*error generated.", "*errors generated.", "*warning generated.",
                        "*warnings generated.", "Device * failed to build the program",
                        "Error(s) while linking:", "Error executing LLVM compilation action.",
                        "Error: Failed to compile *to LLVM IR).",
                        "Frontend phase failed compilation.", "error: Compiler frontend failed (*)",
                        "Compilation started", "Compilation done", "Compilation failed",
                        "Linking started", "Linking done", "Parsing SPIR-V from * source file"}) ||
           text::contains(line, " detected in the compilation of ");
}

bool take(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

/// Takes "error:" or its like off the front.
std::optional<Severity> take_severity(std::string_view& text) {
    const auto colon = text.find(':');
    if (colon == npos) return std::nullopt;
    // Some compilers number their messages: "error #20:".
    const auto word = text::lower(text::trim(text.substr(0, std::min(colon, text.find(" #")))));
    std::optional<Severity> severity;
    if (matches_any(word, {"error", "fatal", "fatal error", "catastrophic error"}))
        severity = Severity::error;
    if (word == "warning") severity = Severity::warning;
    if (word == "note" || word == "remark") severity = Severity::note;
    if (severity) text = text::trim(text.substr(colon + 1));
    return severity;
}

std::size_t take_number(std::string_view& text) {
    const auto number = text.substr(0, text.find_first_not_of(digits));
    text.remove_prefix(number.size());
    return text::parse<std::uint32_t>(number).value_or(0);
}

Location location_in(std::string_view file, std::size_t line) {
    return {names_own_source(file) ? "" : std::string(file), line};
}

/// Takes FILE:LINE[:COLUMN] off the front. The name may hold colons itself.
std::optional<Location> take_location(std::string_view& text) {
    for (auto colon = text.find(':'); colon < text.find(": "); colon = text.find(':', colon + 1)) {
        auto rest = text.substr(colon + 1);
        const auto line = take_number(rest);
        if (line == 0) continue;
        auto after_column = rest;
        const auto column = take(after_column, ":") ? take_number(after_column) : 0;
        if (column != 0) rest = after_column;
        if (!matches_any(rest, {"", ":", ">*", ": *", " <Spelling=*"})) continue;
        auto location = location_in(text.substr(0, colon), line);
        location.column = column;
        text = rest;
        return location;
    }
    return std::nullopt;
}

Message message_of(Severity severity, Location location, std::string_view text) {
    // Only some drivers name the warning's flag, which would keep equal warnings apart.
    if (text.ends_with(']')) text = text.substr(0, text.rfind(" [-W"));
    return {{std::move(location), std::string(text::trim(text))}, severity};
}

/// Parses Clang's own form: "FILE:3:5: error: TEXT".
std::optional<Message> location_first(std::string_view line) {
    auto location = take_location(line);
    if (!location || !take(line, ":")) return std::nullopt;
    const auto severity = take_severity(line);
    if (!severity) return std::nullopt;
    return message_of(*severity, std::move(*location), line);
}

/// Parses PoCL's "error: FILE:3:5 <Spelling=FILE:1:9>: TEXT", and any compiler's "error: TEXT".
std::optional<Message> severity_first(std::string_view line) {
    const auto severity = take_severity(line);
    if (!severity) return std::nullopt;
    auto rest = line;
    auto location = take_location(rest);
    const auto spelling = take(rest, " <Spelling=") ? take_location(rest) : std::nullopt;
    if (!location || !take(rest, spelling ? ">: " : ": ")) return message_of(*severity, {}, line);
    auto message = message_of(*severity, std::move(*location), rest);
    if (spelling) message.notes.push_back({*spelling, "expanded from macro"});
    return message;
}

/// Parses the form of the EDG front end in old AMD drivers: `"FILE", line 3: error: TEXT`.
std::optional<Message> edg(std::string_view line) {
    constexpr std::string_view middle = "\", line ";
    const auto end = line.find(middle);
    if (!line.starts_with('"') || end == npos) return std::nullopt;
    auto rest = line.substr(end + middle.size());
    const auto number = take_number(rest);
    const auto severity = take(rest, ":") ? take_severity(rest) : std::nullopt;
    if (!severity) return std::nullopt;
    return message_of(*severity, location_in(line.substr(1, end - 1), number), rest);
}

/// Parses messages of the stages after the front end, which know no source lines. The line numbers
/// of ptxas count lines of PTX.
std::optional<Message> back_end(std::string_view line) {
    if (matches_any(line, {"Cannot find symbol *", "[Error] *", "Invalid build option*",
                           "Build option -cl-std *"})) {
        return message_of(Severity::error, {}, line);
    }
    if (!take(line, "ptxas ")) return std::nullopt;
    if (line.starts_with("application ptx input")) line.remove_prefix(line.find(';') + 1);
    const auto severity = take_severity(line);
    if (!severity) return std::nullopt;
    return message_of(*severity, {}, text::concat("ptxas: ", line));
}

/// Returns the line without the "  18 | " that Clang 17 and later put before quoted lines.
std::string_view without_gutter(std::string_view line) {
    const auto bar = line.find_first_not_of(" 0123456789");
    if (bar == npos || bar == 0 || line[bar] != '|') return line;
    return line.substr(std::min(bar + 2, line.size()));
}

bool is_caret_line(std::string_view line) {
    line = without_gutter(line);
    return text::contains(line, "^") && line.find_first_not_of(" \t~^") == npos;
}

class Parser {
public:
    explicit Parser(std::string_view log)
        : lines_(text::split(text::with_unix_line_ends(log), "\n")) {}

    ParsedLog run() && {
        while (next_ < lines_.size()) read_line(lines_[next_++]);
        return std::move(log_);
    }

private:
    std::string_view ahead(std::size_t count) const {
        return next_ + count < lines_.size() ? lines_[next_ + count] : std::string_view();
    }

    void read_line(std::string_view whole) {
        const auto line = text::trim(whole);
        if (line.empty() || read_includer(line)) return;
        if (is_boilerplate(line)) {
            log_.boilerplate.emplace_back(line);
            return;
        }
        for (const auto form : {edg, severity_first, location_first, back_end}) {
            auto message = form(line);
            if (!message) continue;
            if (form == edg) {
                read_edg_excerpt(*message);
            } else if (message->location.line != 0) {
                read_excerpt(*message);
            }
            add(std::move(*message));
            return;
        }
        log_.other_lines.emplace_back(whole);
    }

    bool read_includer(std::string_view line) {
        if (!take(line, "In file included from ")) return false;
        auto location = take_location(line);
        if (location) includers_.push_back({std::move(*location), "included from here"});
        return location.has_value();
    }

    void read_excerpt(Message& message) {
        if (!is_caret_line(ahead(1))) return;
        message.quoted_line = without_gutter(ahead(0));
        next_ += 2;
        if (!ahead(0).starts_with(' ')) return;
        const auto suggestion = text::trim(without_gutter(lines_[next_++]));
        message.notes.push_back({{}, text::concat("the compiler suggests: ", suggestion)});
    }

    /// EDG wraps its text, indents the source by two, and gives the column only by a caret.
    void read_edg_excerpt(Message& message) {
        while (ahead(0).starts_with("          ") && !is_caret_line(ahead(1))) {
            message.text += text::concat(message.text.empty() ? "" : " ", text::trim(ahead(0)));
            ++next_;
        }
        if (!is_caret_line(ahead(1)) || !ahead(0).starts_with("  ") || !ahead(1).starts_with("  "))
            return;
        message.quoted_line = ahead(0).substr(2);
        message.location.column = ahead(1).find('^') - 1;
        next_ += 2;
    }

    void add(Message message) {
        const bool follows = message.severity == Severity::note && !log_.messages.empty();
        auto notes = std::exchange(message.notes, {});
        if (follows) {
            log_.messages.back().notes.push_back({message.location, message.text});
        } else {
            log_.messages.push_back(std::move(message));
            notes.insert(notes.end(), includers_.rbegin(), includers_.rend());
        }
        includers_.clear();
        for (auto& note : notes) log_.messages.back().notes.push_back(std::move(note));
    }

    std::vector<std::string> lines_;
    std::size_t next_ = 0;
    std::vector<Remark> includers_;
    ParsedLog log_;
};

}  // namespace

std::string_view name_of(Severity severity) {
    return std::array{"error", "warning", "note"}.at(static_cast<std::size_t>(severity));
}

ParsedLog parse(std::string_view log) { return Parser(log).run(); }

}  // namespace anycl::compiler_log
