#include "runtime/background.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>

#include "runtime/call.hpp"
#include "runtime/unfinished_work.hpp"

namespace anycl::runtime {
namespace {

/// The thread exists only while it has jobs.
struct BackgroundThread {
    std::mutex mutex;
    std::condition_variable has_ended;
    std::deque<std::function<void()>> jobs;
    bool is_running = false;
    bool is_stopped = false;

    /// It is never destroyed, as the thread may outlast the wait at exit.
    static BackgroundThread& instance() {
        static auto& thread = *new BackgroundThread;
        return thread;
    }

    void run_jobs() {
        std::unique_lock lock(mutex);
        while (!jobs.empty() && !is_stopped) {
            std::function<void()> job = std::move(jobs.front());
            jobs.pop_front();
            lock.unlock();
            job();
            job = nullptr;
            lock.lock();
        }
        is_running = false;
        has_ended.notify_all();
    }
};

}  // namespace

bool run_in_background(std::function<void()> job) {
    refuse_after_fork("clBuildProgram");
    // Windows, for one, ends other threads before a DLL can wait for them, and a thread that dies
    // inside a driver may leave it locked.
    if (!wait_for_unfinished_work_at_exit()) return false;
    BackgroundThread& thread = BackgroundThread::instance();
    const std::scoped_lock lock(thread.mutex);
    if (thread.is_stopped) return false;
    if (!thread.is_running) {
        try {
            std::thread(&BackgroundThread::run_jobs, &thread).detach();
        } catch (const std::system_error&) {
            return false;
        }
        thread.is_running = true;
    }
    thread.jobs.push_back(std::move(job));
    return true;
}

void stop_background_thread(std::chrono::steady_clock::time_point deadline) {
    BackgroundThread& thread = BackgroundThread::instance();
    std::unique_lock lock(thread.mutex);
    thread.is_stopped = true;
    thread.has_ended.wait_until(lock, deadline, [&] { return !thread.is_running; });
}

}  // namespace anycl::runtime
