#include "array/device/compiler_wait.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>

#include "array/binding_hooks.hpp"
#include "discovery/host.hpp"
#include "discovery/settings.hpp"
#include "os/notice.hpp"
#include "runtime/unfinished_work.hpp"

namespace anycl::engine {
namespace {

/// Times one wait on a thread of its own, because the waiting thread is inside the driver.
class CompilerNotice {
public:
    CompilerNotice() {
        if (has_spoken || !os::has_terminal_for_notices() ||
            discovery::Settings(discovery::obeyed_environment()).quiet) {
            return;
        }
        if (start_ - last_end.load() > long_wait) waited = Clock::duration::zero();
        try {
            timer_ = std::thread([this] { speak_at(start_ + long_wait - waited.load()); });
        } catch (const std::system_error&) {
            // The build matters more than the notice.
            return;
        }
    }
    CompilerNotice(const CompilerNotice&) = delete;
    CompilerNotice& operator=(const CompilerNotice&) = delete;

    ~CompilerNotice() {
        if (!timer_.joinable()) return;
        {
            const std::scoped_lock lock(mutex_);
            is_over_ = true;
        }
        ended_.notify_one();
        timer_.join();
        const Clock::time_point end = Clock::now();
        waited = waited.load() + (end - start_);
        last_end = end;
    }

private:
    using Clock = std::chrono::steady_clock;

    /// Waits add up until they reach this time, unless a pause of this time comes between them.
    static constexpr std::chrono::seconds long_wait{1};
    static inline std::atomic<bool> has_spoken = false;
    static inline std::atomic<Clock::duration> waited{Clock::duration::zero()};
    static inline std::atomic<Clock::time_point> last_end{Clock::time_point()};

    void speak_at(Clock::time_point time) {
        std::unique_lock lock(mutex_);
        if (ended_.wait_until(lock, time, [this] { return is_over_; })) return;
        if (has_spoken.exchange(true)) return;
        os::write_notice(
            "anycl: compiling kernels, which takes longest on a first run (ANYCL_QUIET=1 hides "
            "this line)\n");
    }

    const Clock::time_point start_ = Clock::now();
    std::mutex mutex_;
    std::condition_variable ended_;
    bool is_over_ = false;
    std::thread timer_;
};

}  // namespace

void wait_for_compiler(const std::function<void()>& work) {
    const CompilerNotice notice;
    // The binding may stop this thread for good once the work is done.
    auto build = std::make_unique<runtime::BuildInProgress>();
    binding_hooks.run_slow([&] {
        const auto in_progress = std::move(build);
        work();
    });
}

}  // namespace anycl::engine
