#include <stdexcept>

#include "doctor/report.hpp"
#include "doctor/saved_facts.hpp"
#include "fuzz/fuzzer.hpp"
#include "support/sandbox.hpp"
#include "text/strings.hpp"

namespace anycl::fuzz {

std::vector<std::string> seeds() {
    const auto faults = test::read(ANYCL_SOURCE_DIR "/tests/doctor/fixtures/faults.json");
    const auto* checkups = R"("checkups": [{"device": 1, "milliseconds": 900, "checks": [
        {"name": "sort", "outcome": "error", "step": "x", "detail": "a\nb", "output": "c"},
        {"name": "maths", "outcome": "not-run"}]}], "alone")";
    return {faults, text::replace_all(faults, R"("program")", R"("no_program")"),
            text::replace_all(faults, R"("alone")", checkups)};
}

bool accepts(std::string_view bytes) {
    const auto facts = doctor::deserialize(bytes);
    if (!facts) return false;
    for (const auto& finding : doctor::diagnose(facts.value).findings) {
        if (finding.severity != doctor::Severity::note && finding.fix.empty())
            throw std::logic_error("no fix");
    }
    return true;
}

}  // namespace anycl::fuzz
