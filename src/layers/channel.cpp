#include "layers/channel.hpp"

#include <atomic>
#include <thread>

#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::layers {

struct ChannelMemory {
    static constexpr std::uint32_t capacity = 2 << 20;

    /// The numbers of bytes so far, which wrap around.
    alignas(64) std::atomic<std::uint32_t> written;
    alignas(64) std::atomic<std::uint32_t> read;
    std::atomic<bool> has_exited;
    /// A device uses these as a buffer.
    alignas(4096) std::array<Receipt, receipt_count> receipts;
    std::array<char, capacity> ring;
};

namespace {

constexpr std::string_view channel_suffix = ".channel";

/// The time keeps two programs apart that have one process id, as after execve().
std::string new_channel_path(const std::string& folder) {
    return os::join(folder, text::concat(os::process_id(), '-', now(), channel_suffix));
}

}  // namespace

ChannelWriter::ChannelWriter(const std::string& folder)
    : path_(new_channel_path(folder)),
      file_(path_, sizeof(ChannelMemory), os::SharedFile::Mode::create),
      memory_(static_cast<ChannelMemory*>(file_.data())) {}

void ChannelWriter::send(const Message& message) {
    const std::scoped_lock lock(mutex_);
    encoded_.clear();
    encode(message, encoded_);
    if (!memory_ || !wait_for_room(encoded_.size())) return;
    const auto written = memory_->written.load(std::memory_order_relaxed);
    const std::size_t start = written % ChannelMemory::capacity;
    const auto first_part = encoded_.copy(&memory_->ring[start], ChannelMemory::capacity - start);
    encoded_.copy(memory_->ring.data(), encoded_.size(), first_part);
    memory_->written.store(written + static_cast<std::uint32_t>(encoded_.size()),
                           std::memory_order_release);
}

bool ChannelWriter::wait_for_room(std::size_t size) {
    while (has_reader_ && memory_->written - memory_->read + size > ChannelMemory::capacity) {
        std::this_thread::sleep_for(std::chrono::microseconds(500));
        // The file goes when the command ends, which a daemon may outlive.
        has_reader_ = os::exists(path_);
    }
    return has_reader_;
}

std::span<Receipt> ChannelWriter::receipts() { return memory_->receipts; }

void ChannelWriter::mark_exit() {
    if (memory_) memory_->has_exited = true;
}

ChannelReader::ChannelReader(const std::string& path)
    : file_(path, sizeof(ChannelMemory), os::SharedFile::Mode::open),
      memory_(static_cast<ChannelMemory*>(file_.data())) {}

std::optional<std::int64_t> ChannelReader::process_of(std::string_view file_name) {
    if (!file_name.ends_with(channel_suffix)) return std::nullopt;
    return text::parse<std::int64_t>(file_name.substr(0, file_name.find('-')));
}

double ChannelReader::drain(Sink& sink) {
    const auto written = memory_->written.load(std::memory_order_acquire);
    const std::size_t size = std::min(written - position_, ChannelMemory::capacity);
    const std::string_view ring(memory_->ring.data(), ChannelMemory::capacity);
    std::string bytes(ring.substr(position_ % ChannelMemory::capacity, size));
    bytes += ring.substr(0, size - bytes.size());
    memory_->read = position_ = written;

    std::string_view rest = bytes;
    while (const auto message = decode(rest)) sink.send(*message);
    is_damaged_ = is_damaged_ || !rest.empty();
    return static_cast<double>(size) / ChannelMemory::capacity;
}

bool ChannelReader::has_exited() const { return memory_->has_exited; }

std::span<const Receipt> ChannelReader::receipts() const { return memory_->receipts; }

}  // namespace anycl::layers
