#include "dispatch/default_device.hpp"

#include <algorithm>

#include "discovery/log.hpp"
#include "discovery/prober.hpp"
#include "dispatch/startup.hpp"
#include "text/strings.hpp"

namespace anycl::dispatch {
namespace {

struct Choice {
    const Platform* platform;
    const Device* device;
};

bool works(const Choice& choice, const discovery::Prober& prober) {
    const auto fault =
        prober.probe({{{choice.platform->driver}, choice.device->index_in_driver}}).front().fault;
    // The driver did load here, so the helper's failure to load it says nothing of the device.
    if (!fault || fault->kind == discovery::Fault::Kind::load_failed) return true;
    discovery::log(text::concat(choice.device->listing.name, " is not the default device: it ",
                                describe(*fault)));
    return false;
}

cl_device_id choose(const Startup& state) {
    std::vector<Choice> choices;
    for (const Platform& platform : state.platforms) {
        for (const Device& device : platform.devices) choices.push_back({&platform, &device});
    }
    if (choices.empty()) return nullptr;
    std::ranges::stable_sort(choices, {}, [](const Choice& choice) {
        return std::pair(choice.device->term, preference(choice.device->listing));
    });
    if (choices.size() > 1) {
        const discovery::Prober prober(state.host);
        for (const Choice& choice : choices) {
            if (works(choice, prober)) return choice.device->id;
        }
    }
    // If no device works, the error of the preferred one is the most useful.
    return choices.front().device->id;
}

}  // namespace

cl_device_id default_device() {
    static const cl_device_id device = choose(startup());
    return device;
}

}  // namespace anycl::dispatch
