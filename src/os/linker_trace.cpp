#include "os/linker_trace.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

/// Returns the text after "  1234:<tab>", which starts each of the linker's lines.
std::optional<std::string_view> traced_text(std::string_view line) {
    const auto colon = line.find(":\t");
    if (colon != 10 || !text::parse<int>(text::trim(line.substr(0, colon)))) return std::nullopt;
    return line.substr(colon + 2);
}

std::string between(std::string_view line, std::string_view start, std::string_view end) {
    const auto from = line.find(start);
    if (from == std::string_view::npos) return {};
    const auto rest = line.substr(from + start.size());
    return std::string(rest.substr(0, rest.rfind(end)));
}

/// A request is "file=NAME [0];  dynamically loaded by PATH [0]", or the same with "needed by".
/// If the file is found, the next line makes its link map or opens it again.
class TraceReader {
public:
    void read(std::string_view line) {
        if (text::trim(line).empty()) return;
        if (constexpr std::string_view start = "calling init: /"; line.starts_with(start))
            loaded_.emplace_back(line.substr(start.size() - 1));
        const auto name = between(line, "file=", " [0];");
        if (text::contains(line, "generating link map") || line.starts_with("opening file="))
            pending_.reset();
        settle();
        if (auto opener = between(line, "dynamically loaded by ", " ["); !opener.empty()) {
            pending_ = requests_[file_name(name)] = {opener, {name}};
        } else if (const auto user = between(line, "needed by ", " ["); !user.empty()) {
            auto request = requests_[file_name(user)];
            request.chain.push_back(name);
            pending_ = requests_[file_name(name)] = request;
        }
    }

    LinkerTrace finish() {
        settle();
        return {std::move(loaded_), std::move(failed_)};
    }

private:
    void settle() {
        if (pending_ && !pending_->requester.empty() &&
            std::ranges::count(failed_, pending_->chain, &FailedOpen::chain) == 0) {
            failed_.push_back(*pending_);
        }
        pending_.reset();
    }

    std::map<std::string, FailedOpen> requests_;
    std::optional<FailedOpen> pending_;
    std::vector<FailedOpen> failed_;
    std::vector<std::string> loaded_;
};

}  // namespace

void trace_linker(Environment& environment) {
    environment.set("LD_DEBUG", "files").unset("LD_DEBUG_OUTPUT");
}

LinkerTrace take_linker_trace(std::string& errors) {
    TraceReader reader;
    std::string others;
    for (const auto& line : text::split(errors, "\n")) {
        if (const auto traced = traced_text(line)) {
            reader.read(*traced);
        } else {
            others += line + '\n';
        }
    }
    errors = std::move(others);
    return reader.finish();
}

}  // namespace anycl::os
