// A finding of the trace or the sanitizer, as the reports show it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "layers/messages.hpp"

namespace anycl::layers::report {

using Json = nlohmann::ordered_json;

/// Its text is raw: a renderer must make it printable.
struct Finding {
    FindingId id{};
    Severity severity = Severity::note;
    std::string summary;
    std::vector<std::string> evidence;
    std::string fix;
    /// These are empty where they do not apply, or are not known.
    std::string kernel;
    std::string argument;
    std::optional<std::int64_t> offset;
    std::string place;
    std::uint64_t count = 1;
};

std::string to_text(const Finding& finding, text::Painter paint);
Json to_json(const std::vector<Finding>& findings);

/// The sentence for a run in which no call reached the layer.
inline constexpr std::string_view nothing_seen =
    "no OpenCL call was seen: the program made none, or has its own loader linked in, or left "
    "OpenCL to a process with a cleared environment or to one that outlived it";

}  // namespace anycl::layers::report
