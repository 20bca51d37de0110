#include "cli/trace.hpp"

#include <algorithm>
#include <list>

#include <nlohmann/json.hpp>

#include "cli/exit_status.hpp"
#include "cli/tool_run.hpp"
#include "discovery/settings.hpp"
#include "layers/report/process_trace.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

using layers::report::Timeline;

/// Turns "trace.json" into "trace.1234.json".
std::string with_process(const std::string& path, std::string_view process) {
    const auto name = os::file_name(path);
    const auto dot = name.rfind('.');
    const auto at = path.size() - (dot == std::string::npos || dot == 0 ? 0 : name.size() - dot);
    return text::concat(path.substr(0, at), '.', process, path.substr(at));
}

class TraceListener : public Listener {
public:
    explicit TraceListener(const TraceOptions& options) : options_(options) {}

    layers::Sink& begin_process(std::int64_t id, bool is_program) override {
        Process& process =
            processes_.emplace_back(*this, is_program ? "" : text::concat('[', id, "] "));
        std::optional<Timeline> timeline;
        if (is_stream_ && has_own_timeline_) {
            totals_.notes.insert(
                "only the first process has a timeline, as that goes to no regular file");
        } else if (options_.timeline) {
            process.path = claim_path(id, is_program || is_stream_);
            process.file = open_output(process.path);
            timeline.emplace(
                [&process](std::string_view piece) { process.file << piece; }, id,
                is_program ? options_.run.program.front() : text::concat("process ", id), start_);
        }
        process.trace.emplace(totals_, std::move(timeline));
        return process;
    }

    void end_process(layers::Sink& sink, const layers::ChannelReader& channel) override {
        auto& process = static_cast<Process&>(sink);
        process.trace->finish();
        if (channel.is_damaged())
            totals_.notes.insert("the program overwrote the trace's memory, so a part is missing");
        if (!process.path.empty()) close(process.file, process.path);
        processes_.remove_if([&](const Process& other) { return &other == &process; });
    }

    void flush() override {
        // The file is valid between rounds, in case this command is killed too.
        for (Process& process : processes_) {
            if (const auto end = process.file.tellp(); !is_stream_ && process.file.is_open())
                (process.file << Timeline::ending << std::flush).seekp(end);
        }
        if (!log_.empty()) os::write_error(std::exchange(log_, {}));
    }

    /// Makes sure that the timeline's own path holds one, and returns the totals.
    const layers::report::TraceTotals& finish() {
        totals_.wall_time = layers::now() - start_;
        if (!options_.timeline) return totals_;
        if (!has_own_timeline_) adopt_first_timeline();
        if (!other_paths_.empty()) {
            totals_.notes.insert(other_paths_.size() == 1
                                     ? "another process has its timeline in " + other_paths_[0]
                                     : text::concat(other_paths_.size(),
                                                    " other processes have their timelines in ",
                                                    with_process(*options_.timeline, "PID")));
        }
        return totals_;
    }

    bool has_written_all() const { return has_written_all_; }

private:
    struct Process : layers::Sink {
        Process(TraceListener& owner, std::string label)
            : listener(owner), prefix(std::move(label)) {}

        void send(const layers::Message& message) override {
            if (const auto* logged = std::get_if<layers::message::Logged>(&message))
                listener.log_ += text::concat(prefix, text::printable(logged->line), '\n');
            trace->send(message);
        }

        TraceListener& listener;
        std::string prefix;
        std::string path;
        std::ofstream file;
        std::optional<layers::report::ProcessTrace> trace;
    };

    std::string claim_path(std::int64_t id, bool is_program) {
        if (is_program && !std::exchange(has_own_timeline_, true)) return *options_.timeline;
        // A process may replace its program, and a later one may get its id.
        auto path = with_process(*options_.timeline, std::to_string(id));
        for (int repeat = 2; std::ranges::count(other_paths_, path) > 0; ++repeat)
            path = with_process(*options_.timeline, text::concat(id, '-', repeat));
        return other_paths_.emplace_back(path);
    }

    /// A program such as a shell script leaves OpenCL to its children.
    void adopt_first_timeline() {
        auto file = open_output(*options_.timeline);
        if (other_paths_.empty()) {
            const Timeline empty([&](std::string_view piece) { file << piece; }, 0,
                                 options_.run.program.front(), start_);
            close(file, *options_.timeline);
            return;
        }
        const std::ifstream first(native_path(other_paths_.front()), std::ios::binary);
        if (!(file << first.rdbuf() << std::flush)) {
            report_unwritten(*options_.timeline);
            return;
        }
        os::remove_file(other_paths_.front());
        other_paths_.erase(other_paths_.begin());
    }

    void close(std::ofstream& file, const std::string& path) {
        if (!(file << Timeline::ending << std::flush)) report_unwritten(path);
    }

    void report_unwritten(const std::string& path) {
        print_error(text::concat("could not write all of '", path, '\''));
        has_written_all_ = false;
    }

    const TraceOptions& options_;
    bool is_stream_ =
        options_.timeline && os::exists(*options_.timeline) && !os::is_file(*options_.timeline);
    layers::Nanoseconds start_ = layers::now();
    layers::report::TraceTotals totals_;
    std::list<Process> processes_;
    std::string log_;
    bool has_own_timeline_ = false;
    bool has_written_all_ = true;
    std::vector<std::string> other_paths_;
};

}  // namespace

int execute(const TraceOptions& options) {
    auto environment = environment_for(options.run, "trace");
    environment.unset(layers::log_calls_variable);
    if (options.logs_calls) environment.set(layers::log_calls_variable, "1");
    require_writable(options.timeline);
    require_writable(options.json);
    const auto identity = [](const std::string& path) {
        return native_path(os::absolute_path(path)).lexically_normal();
    };
    if (options.json && options.timeline && identity(*options.json) == identity(*options.timeline))
        throw UsageError("--json and --output need a file each");

    TraceListener listener(options);
    const auto run =
        run_with_layer(options.run, environment, discovery::variable::trace_to, listener);
    if (run.start_status != 0) return run.start_status;
    const auto& totals = listener.finish();
    const bool is_delivered = deliver_report(
        options.json, to_json(totals), "\nanycl trace: " + to_text(totals, styled_for_errors));
    if (!run.completion.succeeded()) os::end_like(run.completion);
    return is_delivered && listener.has_written_all() ? exit_ok : exit_usage_error;
}

}  // namespace anycl::cli
