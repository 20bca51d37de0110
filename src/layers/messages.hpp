// What the layers tell the command that makes the report. The command outlives the program, so a
// crash loses nothing that was sent. Each message lists its members in fields(), for the channel.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "layers/signature.hpp"
#include "text/reports.hpp"

namespace anycl::layers {

/// A time on the steady clock, which all processes share, or a span of it.
using Nanoseconds = std::int64_t;

inline Nanoseconds now() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// The number of a place in the host program. Zero stands for an unknown one.
using PlaceId = std::uint32_t;

enum class FindingId {
#define ANYCL_FINDING(enumerator, name) enumerator,
#include "layers/findings.def"
};

using text::Severity;

std::string_view name_of(FindingId id);

namespace message {

#define ANYCL_FIELDS(...)                           \
    auto fields() { return std::tie(__VA_ARGS__); } \
    auto fields() const { return std::tie(__VA_ARGS__); }

/// A call has returned.
struct Called {
    std::uint32_t slot = 0;
    cl_int error = CL_SUCCESS;
    std::uint32_t thread = 0;
    bool blocks = false;
    Nanoseconds begin = 0;
    Nanoseconds end = 0;
    /// A loop that polls an event sends one message for this many calls, which counts as a wait.
    std::uint64_t polls = 0;
    ANYCL_FIELDS(slot, error, thread, blocks, begin, end, polls)
};

/// A call has enqueued a command that does some work.
struct Enqueued {
    Called call;
    std::uint64_t command = 0;
    std::uint32_t queue = 0;
    std::uint64_t bytes = 0;
    std::string kernel;
    ANYCL_FIELDS(call, command, queue, bytes, kernel)
};

/// That command has ended. Both times are zero if they are not known.
struct Completed {
    std::uint64_t command = 0;
    Nanoseconds begin = 0;
    Nanoseconds end = 0;
    ANYCL_FIELDS(command, begin, end)
};

enum class Clock { device, host_without_profiling, host_without_timer };

/// A queue is about to get its first command.
struct QueueUsed {
    std::uint32_t queue = 0;
    std::string device;
    bool is_in_order = true;
    Clock clock = Clock::device;
    ANYCL_FIELDS(queue, device, is_in_order, clock)
};

/// A call has built a program. Equal fingerprints mean equal source, options and devices.
struct Built {
    Called call;
    std::string fingerprint;
    std::string kernels;
    ANYCL_FIELDS(call, fingerprint, kernels)
};

/// The device memory that the program holds has changed.
struct MemoryInUse {
    Nanoseconds time = 0;
    std::uint64_t bytes = 0;
    ANYCL_FIELDS(time, bytes)
};

/// One line for `--calls`.
struct Logged {
    std::string line;
    ANYCL_FIELDS(line)
};

/// From now on, the program may make objects or run commands that the layer does not see.
struct SightLost {
    /// This completes a sentence that starts with "the program has".
    std::string cause;
    ANYCL_FIELDS(cause)
};

struct Frame {
    std::string module;
    std::uint64_t offset = 0;
    ANYCL_FIELDS(module, offset)
};

/// A place is used for the first time. It has either a line of a script, or the callers.
struct PlaceFound {
    PlaceId place = 0;
    std::string script_line;
    std::vector<Frame> frames;
    ANYCL_FIELDS(place, script_line, frames)
};

/// The report adds the place to the text, where it knows it.
struct Evidence {
    std::string text;
    PlaceId place = 0;
    ANYCL_FIELDS(text, place)
};

/// The sanitizer has found a fault. The place of the first evidence is the fault's own.
struct Found {
    FindingId id{};
    Severity severity = Severity::error;
    std::string summary;
    std::vector<Evidence> evidence;
    std::string fix;
    std::string kernel;
    std::string argument;
    std::optional<std::int64_t> offset;
    /// Faults that agree in this, and in id, kernel, argument and place, are repeats of one.
    std::string variety;
    ANYCL_FIELDS(id, severity, summary, evidence, fix, kernel, argument, offset, variety)
};

/// The launch that had just failed at this place has now succeeded there, as in a search for sizes.
struct Retried {
    PlaceId place = 0;
    ANYCL_FIELDS(place)
};

/// A sentence on something that the sanitizer cannot check.
struct Unchecked {
    std::string sentence;
    ANYCL_FIELDS(sentence)
};

/// A kernel was enqueued.
struct Launched {
    std::uint32_t ticket = 0;
    std::uint32_t queue = 0;
    std::string kernel;
    PlaceId place = 0;
    bool is_on_cpu = false;
    bool is_in_order = true;
    /// The device writes the ticket into this receipt of the channel when the kernel has ended.
    std::optional<std::uint32_t> receipt;
    ANYCL_FIELDS(ticket, queue, kernel, place, is_on_cpu, is_in_order, receipt)
};

/// That kernel is known to have ended.
struct Finished {
    std::uint32_t ticket = 0;
    ANYCL_FIELDS(ticket)
};

/// The program has made an object, or released its last reference to one.
struct Counted {
    ObjectKind kind{};
    PlaceId created = 0;
    std::int64_t objects = 0;
    std::int64_t bytes = 0;
    ANYCL_FIELDS(kind, created, objects, bytes)
};

#undef ANYCL_FIELDS

}  // namespace message

using Message =
    std::variant<message::Called, message::Enqueued, message::Completed, message::QueueUsed,
                 message::Built, message::MemoryInUse, message::Logged, message::SightLost,
                 message::PlaceFound, message::Found, message::Retried, message::Unchecked,
                 message::Launched, message::Finished, message::Counted>;

/// Takes messages, from any thread.
class Sink {
public:
    virtual ~Sink() = default;
    virtual void send(const Message& message) = 0;
};

/// Appends the message to `bytes`, in a form that only the same build of anycl reads.
void encode(const Message& message, std::string& bytes);
/// Removes one message from the front of `bytes`. Returns nothing if they do not start with one.
std::optional<Message> decode(std::string_view& bytes);

}  // namespace anycl::layers
