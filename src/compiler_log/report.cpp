#include "compiler_log/report.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "compiler_log/hints.hpp"
#include "text/strings.hpp"

namespace anycl::compiler_log {
namespace {

/// Generated source starts each part, such as a user's operation, with `#line 1 "<name>"`. Some
/// compilers ignore that, and count the lines of the whole.
Location within_part(const SourceFile& source, Location whole) {
    constexpr std::string_view start = "#line 1 \"<";
    Location found = whole;
    std::string_view rest = source.text;
    for (auto number = source.prelude_lines + 1; number < whole.line && !rest.empty(); ++number) {
        const auto line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        if (!text::trim(line).starts_with("#line ")) continue;
        if (!line.starts_with(start) || !line.ends_with(">\"")) return whole;
        found.file = text::unquoted(line.substr(line.find('"')));
        found.line = whole.line - number;
    }
    return found;
}

/// Looks each file up once, and indexes its lines.
class Sources {
public:
    explicit Sources(const SourceLookup& lookup) : lookup_(lookup) {}

    /// Turns a compiler's location into the user's, and returns the line there, if it is known.
    std::string_view resolve(Location& location) {
        if (location.line == 0) return {};
        if (location.file.empty() && location.line > find("").lines.size())
            location = within_part(find("").source, location);
        const File& file = find(location.file);
        if (location.line <= file.source.prelude_lines) {
            location = {"<command line>", location.line};
            return {};
        }
        location.file = file.source.name;
        location.line -= file.source.prelude_lines;
        return location.line <= file.lines.size() ? file.lines[location.line - 1] : "";
    }

private:
    struct File {
        SourceFile source;
        std::vector<std::string_view> lines;
    };

    const File& find(const std::string& name) {
        const auto [place, is_new] = files_.try_emplace(name);
        File& file = place->second;
        if (!is_new) return file;
        file.source = lookup_(name);
        for (std::string_view rest = file.source.text; !rest.empty();) {
            const auto line = rest.substr(0, rest.find('\n'));
            // From here on, the compiler's numbers are no longer the file's.
            if (text::trim(line).starts_with("#line ")) break;
            file.lines.push_back(line);
            rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        }
        return file;
    }

    const SourceLookup& lookup_;
    std::map<std::string, File> files_;
};

void add_once(std::vector<std::size_t>& builds, std::size_t build) {
    if (builds.empty() || builds.back() != build) builds.push_back(build);
}

/// Adds a note. If two notes have one location and one only extends the other, the longer stays.
void add_note(std::vector<Remark>& notes, Remark note) {
    const auto same = std::ranges::find_if(notes, [&](const Remark& old) {
        return old.location == note.location &&
               (old.text.starts_with(note.text) || note.text.starts_with(old.text));
    });
    if (same == notes.end()) {
        notes.push_back(std::move(note));
    } else if (note.text.size() > same->text.size()) {
        *same = std::move(note);
    }
}

class Analysis {
public:
    Analysis(std::string_view options, const SourceLookup& lookup)
        : options_(options), sources_(lookup) {}

    void add(const Build& build) {
        report_.devices.push_back(build.device);
        auto log = parse(build.log);
        const bool has_error =
            std::ranges::count(log.messages, Severity::error, &Message::severity) > 0;
        for (auto& message : log.messages) add_message(std::move(message));
        if (build.rejected && !has_error) add_unexplained_failure(log);
        if (!log.other_lines.empty()) add_remainder(std::move(log.other_lines));
    }

    Report finish() && { return std::move(report_); }

private:
    std::size_t current_build() const { return report_.devices.size() - 1; }

    Diagnostic& add_message(Message message) {
        const auto line = sources_.resolve(message.location);
        const auto [place, is_new] = known_.try_emplace(
            {message.location, message.severity, message.text}, report_.diagnostics.size());
        if (is_new) {
            const auto hint = hint_for_column(line, message.location.column);
            report_.diagnostics.push_back(
                {{{message.location, message.text}, message.severity, std::string(line)},
                 hint.empty() ? hint_for(message.text) : hint});
        }
        Diagnostic& diagnostic = report_.diagnostics[place->second];
        if (diagnostic.quoted_line.empty()) diagnostic.quoted_line = message.quoted_line;
        add_once(diagnostic.builds, current_build());
        for (auto& note : message.notes) {
            sources_.resolve(note.location);
            add_note(diagnostic.notes, std::move(note));
        }
        return diagnostic;
    }

    void add_unexplained_failure(ParsedLog& log) {
        auto& lines = log.other_lines;
        if (lines.empty()) {
            add_message({{{}, "the build fails, and the log gives no reason"}}).hint =
                hint_for_empty_log(options_);
        } else {
            auto& failure = add_message({{{}, "the build fails; the compiler's log follows"}});
            if (failure.hint.empty()) failure.hint = hint_for(text::join(lines, "\n"));
        }
        lines.insert(lines.end(), log.boilerplate.begin(), log.boilerplate.end());
    }

    void add_remainder(std::vector<std::string> lines) {
        auto& remainders = report_.remainders;
        auto same = std::ranges::find(remainders, lines, &Remainder::lines);
        if (same == remainders.end()) same = remainders.insert(same, {std::move(lines)});
        add_once(same->builds, current_build());
    }

    std::string_view options_;
    Sources sources_;
    std::map<std::tuple<Location, Severity, std::string>, std::size_t> known_;
    Report report_;
};

}  // namespace

Report analyse(const std::vector<Build>& builds, std::string_view options,
               const SourceLookup& lookup) {
    Analysis analysis(options, lookup);
    for (const Build& build : builds) analysis.add(build);
    return std::move(analysis).finish();
}

}  // namespace anycl::compiler_log
