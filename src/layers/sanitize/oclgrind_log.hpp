// Turns the reports that Oclgrind writes to its log into findings, for `sanitize --exact`.
#pragma once

#include <map>
#include <mutex>

#include "layers/sanitize/objects.hpp"
#include "layers/sanitize/reporter.hpp"

namespace anycl::layers::sanitize {

class OclgrindLog {
public:
    OclgrindLog(std::string folder, Reporter& reporter)
        : folder_(std::move(folder)), reporter_(reporter) {}

    /// Each new context of Oclgrind empties the log, so each gets a file of its own.
    void begin_context();
    void note_launch(const Kernel& kernel, const Command& command);
    void report_news();

private:
    struct File {
        std::string path;
        std::uint64_t position = 0;
    };
    struct LastLaunch {
        Command command;
        /// The size of each argument that is a memory object.
        std::map<std::size_t, std::uint64_t> sizes;
    };

    void report(const std::vector<std::string>& lines);

    std::string folder_;
    Reporter& reporter_;
    std::mutex mutex_;
    std::vector<File> files_;
    std::map<std::string, LastLaunch> launches_;
};

}  // namespace anycl::layers::sanitize
