// anycl.profile(): the trace layer inside this module, with its messages kept in memory.
#include <mutex>

#include <nlohmann/json.hpp>

#include "array/device/state.hpp"
#include "bindings.hpp"
#include "dispatch/layers.hpp"
#include "layers/report/process_trace.hpp"
#include "layers/trace/tracer.hpp"
#include "os/self.hpp"
#include "waiting.hpp"

namespace anycl::python {
namespace {

namespace report = layers::report;

/// Hands each message to the recordings that run, which may nest or overlap.
class Recorder : public layers::Sink {
public:
    /// The layer stays once it is added, since it must go on hiding the profiling of its queues.
    static Recorder& instance() {
        static auto& recorder = *new Recorder;
        [[maybe_unused]] static const bool is_added = [] {
            dispatch::add_layer([](const api::Table& below) -> const api::Table& {
                return layers::install(recorder.tracer_, below);
            });
            return true;
        }();
        return recorder;
    }

    void add(layers::Sink& recording) {
        const std::scoped_lock changing(change_mutex_);
        const std::scoped_lock lock(mutex_);
        for (const auto& [number, queue] : queues_) recording.send(queue);
        recordings_.push_back(&recording);
        tracer_.resume();
    }

    /// Returns whether all commands have ended.
    bool collect(std::chrono::milliseconds patience) { return tracer_.collect(patience); }

    void remove(layers::Sink& recording) {
        tracer_.collect();
        const std::scoped_lock changing(change_mutex_);
        std::unique_lock lock(mutex_);
        std::erase(recordings_, &recording);
        if (!recordings_.empty()) return;
        queues_.clear();
        lock.unlock();
        tracer_.pause();
    }

    void send(const layers::Message& message) override {
        const std::scoped_lock lock(mutex_);
        if (const auto* queue = std::get_if<layers::message::QueueUsed>(&message))
            queues_[queue->queue] = *queue;
        for (layers::Sink* recording : recordings_) recording->send(message);
    }

private:
    layers::trace::Tracer tracer_{*this};
    std::mutex change_mutex_;
    std::mutex mutex_;
    std::vector<layers::Sink*> recordings_;
    /// A recording that starts during another needs these too.
    std::map<std::uint32_t, layers::message::QueueUsed> queues_;
};

class Recording {
public:
    Recording() = default;
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording() {
        if (trace_) Recorder::instance().remove(*trace_);
    }

    void start() {
        start_ = layers::now();
        trace_.emplace(totals_, report::Timeline([this](std::string_view piece) { keep(piece); },
                                                 os::process_id(), "Python", start_));
        Recorder::instance().add(*trace_);
    }

    void stop() {
        Recorder::instance().remove(*trace_);
        trace_->finish();
        trace_.reset();
        totals_.wall_time = layers::now() - start_;
    }

    const report::TraceTotals& totals() const { return totals_; }
    std::string timeline() const { return timeline_ + std::string(report::Timeline::ending); }

private:
    void keep(std::string_view piece) {
        constexpr std::size_t largest_timeline = 64 << 20;
        if (timeline_.size() < largest_timeline) {
            timeline_ += piece;
        } else if (!std::exchange(is_cut_, true)) {
            totals_.notes.insert(
                "the timeline ends after 64 MiB; anycl trace -o writes any length");
        }
    }

    report::TraceTotals totals_{.is_part_of_run = true};
    std::optional<report::ProcessTrace> trace_;
    std::string timeline_;
    bool is_cut_ = false;
    layers::Nanoseconds start_ = 0;
};

}  // namespace

void bind_profiling(nb::module_& module) {
    module.def("flush_arrays", [] { without_gil(engine::flush_all_streams); });
    module.def("await_commands", [](int milliseconds) {
        return without_gil(
            [&] { return Recorder::instance().collect(std::chrono::milliseconds(milliseconds)); });
    });
    nb::class_<Recording>(module, "Recording")
        .def(nb::init<>())
        .def("start", [](Recording& self) { without_gil([&] { self.start(); }); })
        .def("stop", [](Recording& self) { without_gil([&] { self.stop(); }); })
        .def("table",
             [](const Recording& self) { return to_str(to_text(self.totals(), text::uncoloured)); })
        .def("report_json",
             [](const Recording& self) {
                 return to_str(to_json(self.totals())
                                   .dump(-1, ' ', true, report::Json::error_handler_t::replace));
             })
        .def("timeline_json", [](const Recording& self) { return to_str(self.timeline()); });
}

}  // namespace anycl::python
