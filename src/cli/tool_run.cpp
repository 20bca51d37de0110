#include "cli/tool_run.hpp"

#include <map>
#include <set>

#include <nlohmann/json.hpp>

#include "cli/exit_status.hpp"
#include "cli/own_files.hpp"
#include "discovery/installation.hpp"
#include "discovery/settings.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/scratch_folder.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

/// The channels in the folder, which appear as processes first use OpenCL.
class Channels {
public:
    Channels(std::string folder, Listener& listener)
        : folder_(std::move(folder)), listener_(listener) {}

    /// Reads what has arrived, and returns how long the next round can wait.
    os::Seconds read(std::int64_t program, bool is_last) {
        open_new(program);
        double fullest = 0;
        std::erase_if(open_, [&](const auto& entry) {
            const auto& [name, channel] = entry;
            // A writer that has gone has written all, so this is asked first.
            const bool has_ended = is_last || channel.reader->is_abandoned();
            fullest = std::max(fullest, channel.reader->drain(*channel.sink));
            if (!has_ended) return false;
            listener_.end_process(*channel.sink, *channel.reader);
            ended_.insert(name);
            os::remove_file(os::join(folder_, name));
            return true;
        });
        listener_.flush();
        // Each round takes a core from a CPU device for a moment.
        if (fullest > 0.5) return {};
        return os::Seconds(fullest > 0.05 ? 0.002 : 0.02);
    }

private:
    struct Channel {
        std::unique_ptr<layers::ChannelReader> reader;
        layers::Sink* sink = nullptr;
    };

    void open_new(std::int64_t program) {
        for (const auto& name : os::list_folder(folder_).value) {
            const auto process = layers::ChannelReader::process_of(name);
            if (!process || open_.contains(name) || ended_.contains(name)) continue;
            auto reader = std::make_unique<layers::ChannelReader>(os::join(folder_, name));
            if (reader->is_open())
                open_[name] = {std::move(reader),
                               &listener_.begin_process(*process, *process == program)};
        }
    }

    std::string folder_;
    Listener& listener_;
    std::map<std::string, Channel> open_;
    std::set<std::string> ended_;
};

/// The last layer sees each call first, and so sees the program's own calls.
void add_own_layer(os::Environment& environment) {
    const auto layer = os::join(loader_folder(environment), discovery::layers_file);
    if (!os::is_file(layer))
        throw std::runtime_error(
            text::concat(discovery::layers_file, " is missing; install anycl again"));
    auto layers = os::native_paths.split_list(environment.get(discovery::variable::layers));
    std::erase_if(layers,
                  [](const auto& path) { return os::file_name(path) == discovery::layers_file; });
    layers.push_back(layer);
    environment.set(discovery::variable::layers, text::join(layers, os::list_separator));
}

}  // namespace

ToolRun run_with_layer(const RunOptions& options, os::Environment environment,
                       const char* folder_variable, Listener& listener) {
    const os::ScratchFolder folder;
    if (folder.path().empty())
        throw std::runtime_error("there is no folder for temporary files; set TMPDIR to one");
    add_own_layer(environment);
    // Of two commands that run each other, the inner one gets the calls.
    environment.unset(discovery::variable::trace_to).unset(discovery::variable::sanitize_to);
    environment.set(folder_variable, folder.path());

    Channels channels(folder.path(), listener);
    os::Attendance attendance;
    const int status = start_on_loader(
        options, environment, [&](const auto& arguments, const auto& variables, const auto& dll) {
            attendance = os::run_attended(arguments, variables, dll, [&](std::int64_t program) {
                return channels.read(program, false);
            });
            return attendance.failure;
        });
    channels.read(attendance.process, true);
    return {status, attendance.completion};
}

std::filesystem::path native_path(const std::string& path) {
    return std::u8string(path.begin(), path.end());
}

void require_writable(const std::optional<std::string>& path) {
    const auto facts = path ? os::status(*path) : std::nullopt;
    // Opening a FIFO would end the input of whoever reads it.
    if (!path || (facts && facts->kind == os::FileKind::fifo)) return;
    if (!std::ofstream(native_path(*path), std::ios::app))
        throw UsageError(
            text::concat("cannot write '", *path, "': ", std::generic_category().message(errno)));
    if (!facts) os::remove_file(os::real_path(*path));
}

std::ofstream open_output(const std::string& path) {
    return std::ofstream(native_path(path), std::ios::binary);
}

bool deliver_report(const std::optional<std::string>& json_path, const Json& json,
                    const std::string& text) {
    const bool is_written = !json_path || open_output(*json_path) << json_text(json) << std::flush;
    os::write_error(text);
    if (!is_written) print_error(text::concat("could not write '", *json_path, '\''));
    return is_written;
}

}  // namespace anycl::cli
