// A verdict is the result of a probe, which tries drivers in a child process.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "discovery/listing.hpp"
#include "discovery/records.hpp"
#include "os/process.hpp"

namespace anycl::discovery {

enum class Stage { load, list, context, build, run, verify, exit };

struct Fault {
    enum class Kind {
        load_failed,
        not_a_driver,
        nonsense,
        /// An OpenCL call returned an error.
        call_failed,
        wrong_result,
        /// The process died of a signal, or the driver ended it.
        crashed,
        hung,
        /// The library only hands on the platforms of drivers.
        is_loader,
    };

    Kind kind = Kind::crashed;
    Stage stage = Stage::load;
    /// The dynamic linker's message, the failed call, or a text such as "SIGSEGV" or "20 s".
    std::string detail;
    /// The OpenCL error code of a failed call.
    int code = 0;
};

std::string_view name_of(Stage stage);
std::string_view name_of(Fault::Kind kind);

/// Returns a phrase such as "crashes (SIGSEGV) while listing its devices".
std::string describe(const Fault& fault);

/// A file or device node that a driver failed to open or create.
struct FailedFile {
    std::string path;
    /// The text of errno, such as "Permission denied".
    std::string error;

    bool is_absent() const {
        return error == "No such file or directory" || error == "Not a directory";
    }
};

struct Verdict {
    /// This is false if the helper could not start. `output` then says why.
    bool probed = false;
    /// The first thing that went wrong before the exit.
    std::optional<Fault> fault;
    std::optional<Fault> exit_fault;
    /// The platforms of all the drivers that were tried.
    Listing listing;
    /// The errors, other than "not found", that the drivers gave when asked for platforms or
    /// devices.
    std::vector<std::string> listing_errors;
    std::string build_log;
    /// The end of what the drivers printed.
    std::string output;
    /// The variables that the drivers read and the libraries that they loaded. A cached verdict
    /// holds only while these stay the same.
    std::vector<std::string> variables;
    std::vector<std::string> modules;
    /// The signals whose handlers the drivers replaced.
    std::vector<std::string> signals;
    /// The time from creating the context to checking the result.
    int milliseconds = 0;
    /// How many devices passed the test kernel, of those that were tried in turn.
    std::size_t devices_passed = 0;
    /// The helper collects these only when the doctor asks for them.
    std::vector<FailedFile> failed_files;

    bool has_passed() const { return probed && !fault; }
    bool has_hung() const { return fault && fault->kind == Fault::Kind::hung; }
};

/// The start of the line that a probe prints when anycl has chosen the target processor for PoCL.
inline constexpr std::string_view processor_repair =
    "the driver's LLVM does not know this processor, so anycl has it compile for ";

/// The kinds of record in a probe's transcript.
namespace record {
inline constexpr const char* stage = "stage";
inline constexpr const char* fault = "fault";
inline constexpr const char* listing_error = "listing-error";
inline constexpr const char* build_log = "build-log";
inline constexpr const char* output = "output";
inline constexpr const char* variable = "variable";
inline constexpr const char* module = "module";
inline constexpr const char* signal = "signal";
inline constexpr const char* milliseconds = "milliseconds";
inline constexpr const char* failed_file = "failed-file";
/// The record that marks completion. The exit status cannot, since a driver can fake one and a host
/// program can swallow one.
inline constexpr const char* done = "done";
}  // namespace record

Record to_record(const Fault& fault);
std::vector<Record> to_records(const Listing& listing);

/// Returns the helper's records, followed by records that say how it ended.
std::vector<Record> transcript_of(const os::Completion& completion, os::Seconds timeout);
Verdict verdict_of(const std::vector<Record>& transcript);

}  // namespace anycl::discovery
