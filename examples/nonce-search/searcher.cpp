#include "searcher.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "sha256.hpp"

namespace nonce_search {
namespace {

constexpr const char* source =
#include "search.cl.inc"
    ;

/// A GPU draws nothing while it runs a kernel, so a batch lasts about one frame.
constexpr Seconds batch_time(1.0 / 60);
/// Offsets must stay clear of `no_hit`.
constexpr std::size_t largest_batch = 1 << 30;
constexpr cl_uint no_hit = CL_UINT_MAX;
constexpr std::size_t usual_work_size = 256;

/// The kernel's Job.
std::vector<cl_uint> job_for(const Header& header) {
    const auto midstate = sha256::state_after(header.bytes().first(sha256::block_size));
    std::vector<cl_uint> words(midstate.begin(), midstate.end());
    for (std::size_t i = 16; i < 19; ++i) words.push_back(sha256::word_at(header.bytes(), i));
    for (std::size_t i = 0; i < 8; ++i) words.push_back(sha256::word_at(header.target(), i));
    return words;
}

std::size_t choose_work_size(const anycl::Kernel& kernel, const anycl::Device& device,
                             std::optional<std::uint64_t> wanted) {
    const std::size_t limit = std::min(kernel.work_group_info<CL_KERNEL_WORK_GROUP_SIZE>(device),
                                       device.info<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0));
    if (!wanted) return std::min(limit, usual_work_size);
    if (*wanted <= limit) return static_cast<std::size_t>(*wanted);
    throw std::invalid_argument("-w " + std::to_string(*wanted) + " is too large: " +
                                device.name() + " allows at most " + std::to_string(limit));
}

}  // namespace

Searcher::Searcher(const anycl::Device& device, const Header& header,
                   std::optional<std::uint64_t> work_size, bool vectors)
    : queue_(device),
      kernel_(anycl::Program::build_cached(queue_.context(), source, vectors ? "-D VECTORS" : "")
                  .kernel("search")),
      job_(queue_.context(), job_for(header), CL_MEM_READ_ONLY),
      hit_(queue_.context(), sizeof(cl_uint)),
      work_size_(choose_work_size(kernel_, device, work_size)),
      nonces_in_group_(work_size_ * (vectors ? 2 : 1)) {
    // Some drivers finish compiling at the first launch, which must not count as searching.
    launch(0, 1);
}

std::optional<std::uint32_t> Searcher::launch(std::uint32_t first, std::uint32_t count) const {
    const std::size_t groups = (count + nonces_in_group_ - 1) / nonces_in_group_;
    queue_.write(hit_, {&no_hit, sizeof no_hit});
    kernel_(queue_, anycl::Range(groups * work_size_).local(work_size_), job_, first, count, hit_);
    const cl_uint offset = queue_.read<cl_uint>(hit_).front();
    return offset == no_hit ? std::nullopt : std::optional(first + offset);
}

void Searcher::resize_batch(Seconds time) {
    // Where even an empty launch takes a frame, smaller batches would only waste the device.
    shortest_time_ = std::min(shortest_time_, time);
    const Seconds aim = std::max(batch_time, 4 * shortest_time_);
    // Bounded steps keep one odd time from misleading.
    const double step = time > aim / 4 ? std::max(aim / time, 0.25) : 4;
    groups_ = std::min(static_cast<std::size_t>(std::ceil(static_cast<double>(groups_) * step)),
                       largest_batch / nonces_in_group_);
}

Searcher::Batch Searcher::search(std::uint32_t first, std::uint64_t count) {
    const auto size =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(count, groups_ * nonces_in_group_));
    const auto start = std::chrono::steady_clock::now();
    auto nonce = launch(first, size);
    resize_batch(std::chrono::steady_clock::now() - start);

    while (nonce && *nonce != first) {
        const auto lower = launch(first, *nonce - first);
        if (!lower) break;
        nonce = lower;
    }
    return {size, nonce};
}

}  // namespace nonce_search
