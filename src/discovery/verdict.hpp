// What came of trying drivers in a child process.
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
        /// An OpenCL call gave an error.
        call_failed,
        wrong_result,
        /// A signal, or the driver ended the process.
        crashed,
        hung,
    };

    Kind kind = Kind::crashed;
    Stage stage = Stage::load;
    /// The linker's message, the failed call, "SIGSEGV", "exit status 3", "20 s".
    std::string detail;
    /// The OpenCL error code of a failed call.
    int code = 0;
};

std::string_view name_of(Stage stage);
std::string_view name_of(Fault::Kind kind);

/// "crashed (SIGSEGV) while listing its devices".
std::string describe(const Fault& fault);

/// A file or device node that a driver failed to open or make.
struct FailedFile {
    std::string path;
    /// "Permission denied".
    std::string error;

    bool is_absent() const {
        return error == "No such file or directory" || error == "Not a directory";
    }
};

struct Verdict {
    /// False if no helper could start. `output` then says why.
    bool probed = false;
    /// The first thing that went wrong before the exit.
    std::optional<Fault> fault;
    std::optional<Fault> exit_fault;
    /// The platforms of all the drivers that were tried.
    Listing listing;
    /// Errors that the drivers gave when asked for platforms or devices, other than "none".
    std::vector<std::string> listing_errors;
    std::string build_log;
    /// The end of what the drivers printed.
    std::string output;
    /// The variables that they read and the libraries that they loaded: what else decides a
    /// verdict.
    std::vector<std::string> variables;
    std::vector<std::string> modules;
    /// The signals whose handlers they replaced.
    std::vector<std::string> signals;
    /// From creating the context to checking the result.
    int milliseconds = 0;
    /// How many devices passed the test kernel, of those that were tried in turn.
    std::size_t devices_passed = 0;
    /// Noted only for the doctor.
    std::vector<FailedFile> failed_files;

    bool has_passed() const { return probed && !fault; }
    bool has_hung() const { return fault && fault->kind == Fault::Kind::hung; }
};

/// How the line starts that a probe prints when anycl has named the processor for a driver.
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
/// The completion record. A driver can fake an exit status, and a host can swallow one.
inline constexpr const char* done = "done";
}  // namespace record

Record to_record(const Fault& fault);
std::vector<Record> to_records(const Listing& listing);

/// The helper's records, followed by those that say how it ended.
std::vector<Record> transcript_of(const os::Completion& completion, os::Seconds timeout);
Verdict verdict_of(const std::vector<Record>& transcript);

}  // namespace anycl::discovery
