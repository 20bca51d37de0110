#include "dispatch/lost_gpu_notice.hpp"

#include <atomic>

#include "discovery/lost_gpus.hpp"
#include "discovery/settings.hpp"
#include "os/notice.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::dispatch {
namespace {

constinit std::atomic<bool> notice_is_taken{false};
constinit std::atomic<bool> notice_is_left_to_caller{false};

}  // namespace

std::string take_lost_gpu_notice(const Startup& state) {
    if (state.selects_devices || state.platforms.empty() || notice_is_taken.exchange(true))
        return {};
    auto notice = discovery::describe_lost_gpus(state.candidates);
    if (notice.empty() && !state.gpu_set_aside.empty())
        notice = "a GPU is left out: " + text::printable(state.gpu_set_aside);
    if (notice.empty() || discovery::Settings(state.host.environment).quiet) return {};
    // Another copy of anycl in this process may have told the user.
    return os::claim_once("lost-gpu") ? notice : std::string();
}

void print_lost_gpu_notice(const Startup& state) {
    if (notice_is_left_to_caller || !os::has_terminal_for_notices()) return;
    const auto notice = take_lost_gpu_notice(state);
    if (!notice.empty()) os::write_notice(text::concat("anycl: ", notice, '\n'));
}

void leave_lost_gpu_notice_to_caller() { notice_is_left_to_caller = true; }

}  // namespace anycl::dispatch
