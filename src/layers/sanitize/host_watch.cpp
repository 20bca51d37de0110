#include "layers/sanitize/host_watch.hpp"

#include <algorithm>

#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::layers::sanitize {
namespace {

constexpr std::size_t most_under_way = 4096;
/// Of more than 16 MiB, only that much is hashed, in pieces from the first byte to the last.
constexpr std::uint64_t piece_size = 256 << 10;
constexpr std::uint64_t most_pieces = 64;

/// Returns nothing if the memory has been given back to the system.
std::optional<std::size_t> hash_of(const Extent& extent) {
    const std::uint64_t size = extent.end - extent.begin;
    const std::uint64_t pieces = size > piece_size * most_pieces ? most_pieces : 1;
    const auto length = static_cast<std::size_t>(pieces == 1 ? size : piece_size);
    std::size_t hash = 0;
    for (std::uint64_t piece = 0; piece < pieces; ++piece) {
        const auto offset = piece == 0 ? 0 : (size - length) * piece / (pieces - 1);
        const auto* bytes = from_word<const char*>(extent.begin + offset);
        if (os::readable_size(bytes, length) < length) return std::nullopt;
        hash = hash * 31 + std::hash<std::string_view>()({bytes, length});
    }
    return hash;
}

}  // namespace

void HostWatch::watch(const Use& transfer, std::shared_ptr<const Step> step) {
    if (!why_stopped_.empty()) {
        reporter_.leave_unchecked(
            "changes to host memory under a transfer, since the program has " + why_stopped_);
        return;
    }
    const Extent& extent = transfer.extent;
    const bool may_change =
        std::ranges::any_of(writers_,
                            [&](const auto& other) { return other.extent.intersects(extent); }) ||
        std::ranges::any_of(shared_,
                            [&](const auto& other) { return other.second.intersects(extent); });
    // The gaps between a rectangle's rows are the program's to change.
    if (may_change || extent.coverage != Extent::Coverage::all || watches_.size() == most_under_way)
        return;
    if (const auto hash = hash_of(extent)) watches_.push_back({transfer, std::move(step), *hash});
}

void HostWatch::check_observed(const Ordering& ordering) {
    std::erase_if(writers_,
                  [&](const Writer& writer) { return ordering.is_observed(*writer.step); });
    std::erase_if(watches_, [&](const Watch& watch) {
        const bool has_ended = watch.transfer.writes == Certainty::never
                                   ? ordering.is_observed(*watch.step)
                                   : !watch.step->is_held;
        if (has_ended) check(watch);
        return has_ended;
    });
}

void HostWatch::yield_to_command(const Extent& extent) {
    std::erase_if(watches_, [&](const Watch& watch) {
        const bool is_affected = watch.transfer.extent.intersects(extent);
        if (is_affected) check(watch);
        return is_affected;
    });
}

void HostWatch::add_writer(const Extent& extent, std::shared_ptr<const Step> step) {
    if (writers_.size() == most_under_way) stop("thousands of reads under way");
    if (why_stopped_.empty()) writers_.push_back({extent, std::move(step)});
}

void HostWatch::stop(std::string_view cause) {
    why_stopped_ = cause;
    watches_.clear();
    writers_.clear();
}

void HostWatch::check(const Watch& watch) {
    const auto hash = hash_of(watch.transfer.extent);
    if (hash == watch.hash) return;
    auto found = finding_about(
        watch.transfer, FindingId::host_memory_changed,
        text::concat("host memory was ", hash ? "changed" : "freed", " while ",
                     watch.transfer.command.title(), " was under way"),
        "make the transfer blocking, or wait for its event before the memory is changed or freed");
    found.evidence.push_back(
        {"the transfer does not block, and the program had not waited for it"});
    reporter_.send(found);
}

}  // namespace anycl::layers::sanitize
