#include "runtime/no_device.hpp"

#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::runtime {
namespace {

std::string headline_and_evidence(const dispatch::Startup& startup) {
    if (!startup.selection_error.empty()) return startup.selection_error;
    if (startup.candidates.empty()) return "no OpenCL device: no driver was found";

    std::string lines = "no OpenCL device: no driver offers one";
    for (const discovery::Candidate& candidate : startup.candidates) {
        lines += "\n  " + text::printable(
                              text::concat(candidate.label(), ": ", why_no_device_from(candidate)));
    }
    return lines;
}

}  // namespace

std::string why_no_device_from(const discovery::Candidate& candidate) {
    return candidate.is_kept() ? "it loads, but finds no device" : candidate.reason;
}

std::string explain_no_device(const dispatch::Startup& startup, const std::string& command) {
    return text::concat(headline_and_evidence(startup), "\n  run `", command,
                        " doctor` for the cause and a remedy");
}

}  // namespace anycl::runtime
