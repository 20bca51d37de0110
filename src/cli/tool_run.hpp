// What `anycl trace` and `anycl sanitize` share: a run of the program with the layer, during which
// the command reads the channel of each process that uses OpenCL.
#pragma once

#include <filesystem>
#include <fstream>
#include <optional>

#include "cli/run.hpp"
#include "cli/terminal.hpp"
#include "layers/channel.hpp"

namespace anycl::cli {

/// Takes the messages of all processes.
class Listener {
public:
    virtual ~Listener() = default;
    /// `is_program` tells the process that the command started from those that came of it.
    virtual layers::Sink& begin_process(std::int64_t process, bool is_program) = 0;
    /// No more messages follow for that sink.
    virtual void end_process(layers::Sink& sink, const layers::ChannelReader& channel) = 0;
    /// This follows each round of messages.
    virtual void flush() {}
};

struct ToolRun {
    /// The status of a shell that could not start the program, or 0.
    int start_status = 0;
    os::Completion completion;
};

/// `folder_variable` selects the layer. All processes have been ended for the listener on return.
ToolRun run_with_layer(const RunOptions& options, os::Environment environment,
                       const char* folder_variable, Listener& listener);

/// Throws a UsageError if the file cannot be written, so that no long run is wasted. It leaves
/// what the file holds, since the program may not start.
void require_writable(const std::optional<std::string>& path);
std::filesystem::path native_path(const std::string& path);
std::ofstream open_output(const std::string& path);

/// Writes the text to standard error, and the JSON to its file if there is one. Returns whether
/// that worked.
bool deliver_report(const std::optional<std::string>& json_path, const Json& json,
                    const std::string& text);

}  // namespace anycl::cli
