#include "discovery/survey.hpp"

#include "discovery/prober.hpp"
#include "discovery/screening.hpp"
#include "discovery/search.hpp"

namespace anycl::discovery {

Survey survey(const Host& host) {
    Survey result{find_candidates(host)};
    const Prober prober(host);
    screen(result.candidates, [&](const std::vector<ProbeRequest>& requests) {
        auto verdicts = prober.probe(requests);
        for (const Verdict& verdict : verdicts) {
            if (!verdict.probed)
                result.helper_error = "the probe helper does not start: " + verdict.output;
        }
        return verdicts;
    });
    result.arrangement = arrange(result.candidates, Settings(host.environment));
    return result;
}

}  // namespace anycl::discovery
