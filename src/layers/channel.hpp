// Carries one process's messages to the command, through a ring in a shared file.
//
// The ring has a fixed size, and a writer waits while it is full. No signal handler and no work at
// exit is needed: whatever ends the program, the command reads all that was sent.
#pragma once

#include <array>
#include <functional>
#include <mutex>
#include <span>

#include "layers/messages.hpp"
#include "os/shared_file.hpp"

namespace anycl::layers {

/// The 64 bytes that the sanitizer's check leaves after a kernel. The ticket comes first.
using Receipt = std::array<std::uint32_t, 16>;
inline constexpr std::size_t receipt_count = 2048;

/// Tells the trace layer to log each call. The other variables are in discovery/settings.hpp.
inline constexpr const char* log_calls_variable = "ANYCL_TRACE_CALLS";
/// Tells the sanitizer to add no guard zones. With `exact_overruns`, the driver is Oclgrind, whose
/// reports replace them.
inline constexpr const char* overruns_variable = "ANYCL_SANITIZE_OVERRUNS";
inline constexpr const char* exact_overruns = "exact";

struct ChannelMemory;

class ChannelWriter : public Sink {
public:
    /// Makes a channel in `folder`. If that fails, messages are dropped.
    explicit ChannelWriter(const std::string& folder);

    bool is_open() const { return memory_ != nullptr; }
    void send(const Message& message) override;
    /// Returns memory that the command can still read after a crash. The channel must be open.
    std::span<Receipt> receipts();
    /// Records that the process ends in an orderly way. It takes no lock.
    void mark_exit();

private:
    bool wait_for_room(std::size_t size);

    std::string path_;
    os::SharedFile file_;
    ChannelMemory* memory_;
    std::mutex mutex_;
    std::string encoded_;
    bool has_reader_ = true;
};

class ChannelReader {
public:
    explicit ChannelReader(const std::string& path);

    /// Returns the process of the channel with that file name, or nothing for another file.
    static std::optional<std::int64_t> process_of(std::string_view file_name);

    /// A channel cannot be opened while its writer is still making it.
    bool is_open() const { return memory_ != nullptr; }
    /// Hands over the messages that have arrived, and returns how full the ring was, up to 1.
    double drain(Sink& sink);
    bool is_abandoned() const { return file_.is_abandoned(); }
    bool has_exited() const;
    /// Returns whether the program has overwritten the channel, so that messages were lost.
    bool is_damaged() const { return is_damaged_; }
    std::span<const Receipt> receipts() const;

private:
    os::SharedFile file_;
    ChannelMemory* memory_;
    std::uint32_t position_ = 0;
    bool is_damaged_ = false;
};

}  // namespace anycl::layers
