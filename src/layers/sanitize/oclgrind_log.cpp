// A report is a headline and indented lines, and an empty line comes before the next:
//
//   Invalid read of size 4 at global memory address 0x1000000000040
//       Kernel: add
//       Entity: Global(16,0,0) Local(0,0,0) Group(16,0,0)
//         %0 = load float, float addrspace(1)* %arrayidx
//       At line 4 (column 10) of input.cl:
//         c[i] = a[i] + b[i];
#include "layers/sanitize/oclgrind_log.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::layers::sanitize {
namespace {

using Lines = std::vector<std::string>;

/// Returns the rest of the first line that starts with `label`, or the line `later` lines on.
std::string field_in(const Lines& lines, std::string_view label, std::size_t later = 0) {
    for (std::size_t index = 0; index + later < lines.size(); ++index) {
        if (lines[index].starts_with(label))
            return std::string(
                text::trim(lines[index + later].substr(later == 0 ? label.size() : 0)));
    }
    return {};
}

/// An address has the number of its buffer in the upper bits, and a signed offset in the rest.
std::optional<std::int64_t> offset_in(const std::string& headline) {
    constexpr std::string_view label = "global memory address 0x";
    constexpr int unused_bits = 64 - (sizeof(void*) == 8 ? 48 : 24);
    const auto start = headline.find(label);
    if (start == std::string::npos) return std::nullopt;
    const auto address = text::parse<std::uint64_t>(headline.substr(start + label.size()), 16);
    if (!address) return std::nullopt;
    return static_cast<std::int64_t>(*address << unused_bits) >> unused_bits;
}

/// Oclgrind names no argument. This returns the only one that the line mentions, that the offset
/// lies outside of, and that the kernel may use in that way.
std::optional<std::size_t> argument_in(const std::string& line, const KernelFacts& kernel,
                                       const std::map<std::size_t, std::uint64_t>& sizes,
                                       std::int64_t offset, bool is_write) {
    const auto words = text::split(line, " \t()[]{}<>+-*/%&|^!~=?:;,.");
    std::optional<std::size_t> only;
    for (const auto& [index, size] : sizes) {
        const ParameterUse& parameter = kernel.parameters[index];
        const bool is_inside = offset >= 0 && static_cast<std::uint64_t>(offset) < size;
        if (is_inside || (is_write ? parameter.writes : parameter.reads) == Certainty::never ||
            std::ranges::count(words, parameter.name) == 0)
            continue;
        if (only) return std::nullopt;
        only = index;
    }
    return only;
}

}  // namespace

void OclgrindLog::begin_context() {
    const std::scoped_lock lock(mutex_);
    files_.push_back({os::join(folder_, text::concat(os::process_id(), '-', now(), ".log"))});
    os::set_variable("OCLGRIND_LOG", files_.back().path);
}

void OclgrindLog::note_launch(const Kernel& kernel, const Command& command) {
    LastLaunch launch{command};
    for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
        if (const auto& memory = kernel.arguments[index].memory)
            launch.sizes[index] = memory->extent.end;
    }
    const std::scoped_lock lock(mutex_);
    launches_[kernel.facts->name] = std::move(launch);
}

void OclgrindLog::report_news() {
    const std::scoped_lock lock(mutex_);
    for (File& file : files_) {
        const os::InputFile log(file.path);
        if (log.size() <= file.position) continue;
        const auto news =
            log.read(file.position, static_cast<std::size_t>(log.size() - file.position)).value;
        file.position += news.size();
        Lines lines;
        for (const auto& line : text::split(news, "\r\n")) {
            const bool is_headline = line.front() != '\t' && line.front() != ' ';
            if (is_headline && !lines.empty()) report(std::exchange(lines, {}));
            if (!text::trim(line).empty()) lines.emplace_back(text::trim(line));
        }
        if (!lines.empty()) report(lines);
    }
}

void OclgrindLog::report(const Lines& lines) {
    const std::string& headline = lines.front();
    const auto kernel = field_in(lines, "Kernel:");
    const auto launch = launches_.find(kernel);
    // Such lines say that Oclgrind has given up on a kernel, or on reporting.
    if (launch == launches_.end() || headline.starts_with("OCLGRIND FATAL")) {
        reporter_.leave_unchecked(
            "what Oclgrind could not simulate: " +
            text::join(
                {lines.begin(), lines.begin() + std::min<std::ptrdiff_t>(std::ssize(lines), 3)},
                "; "));
        return;
    }
    const auto& [command, sizes] = launch->second;
    const auto position = field_in(lines, "At line");
    const auto line_number = position.substr(0, position.find(' '));
    const auto source_line = field_in(lines, "At line", 1);
    const bool is_write = headline.starts_with("Invalid write");
    const bool is_access = is_write || headline.starts_with("Invalid read");

    message::Found found{
        .id = FindingId::invalid_access,
        .evidence = {{"it was launched", command.place}, {"Oclgrind: " + headline}},
        .fix = is_access ? "check the index against the buffer's length, or enlarge the buffer"
                         : "mend that line, whose result the specification leaves undefined",
        .kernel = kernel,
        .offset = is_access ? offset_in(headline) : std::nullopt,
        .variety = headline.substr(0, headline.find(" 0x")) + position};
    std::string target = "out of bounds";
    if (const auto argument =
            found.offset ? argument_in(source_line, *command.kernel, sizes, *found.offset, is_write)
                         : std::nullopt) {
        found.argument = command.kernel->parameter_name(*argument);
        target = text::concat("outside ", command.kernel->argument_title(*argument), ", at offset ",
                              *found.offset, " of ", sizes.at(*argument), " bytes");
    }
    found.summary = text::concat(
        command.title(), is_access ? (is_write ? " wrote " : " read ") + target : " has a fault",
        line_number.empty() ? "" : ", in line " + line_number);
    if (!source_line.empty())
        found.evidence.push_back({text::concat("line ", line_number, ": ", source_line)});
    if (const auto entity = field_in(lines, "Entity:"); !entity.empty())
        found.evidence.push_back({"work-item: " + entity});
    reporter_.send(found);
}

}  // namespace anycl::layers::sanitize
