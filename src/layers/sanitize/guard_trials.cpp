// OpenCL defines neither an overrun nor what it hits, and drivers treat sub-buffers carelessly. So
// each context first shows that guard zones see an overrun, and that they change no result.
#include <algorithm>
#include <numeric>
#include <utility>

#include "layers/queries.hpp"
#include "layers/sanitize/guard_zones.hpp"
#include "text/strings.hpp"

namespace anycl::layers::sanitize {
namespace {

/// Releases a trial's buffer.
class TrialBuffer {
public:
    explicit TrialBuffer(std::optional<GuardedBuffer> made)
        : buffer_(made.value_or(GuardedBuffer{})) {}
    TrialBuffer(const TrialBuffer&) = delete;
    TrialBuffer& operator=(const TrialBuffer&) = delete;
    ~TrialBuffer() {
        if (!buffer_.middle) return;
        below().clReleaseMemObject(buffer_.middle);
        buffer_.release_whole();
    }

    const GuardedBuffer& get() const { return buffer_; }
    cl_mem middle() const { return buffer_.middle; }

private:
    GuardedBuffer buffer_;
};

}  // namespace

std::string GuardZones::choose_by_trial() {
    const cl_device_id device = device_of(own_queue_);
    const auto on_device = text::concat("on '", name_of(device), "', where ");
    // PoCL crashes in a rectangular copy of a sub-buffer, also behind a driver of another name, so
    // a CPU tries aliases first. A simulator calls itself a GPU too, and would report their
    // overrun.
    const auto type = info<cl_device_type>(below().clGetDeviceInfo, device, CL_DEVICE_TYPE);
    needs_aliases_ = is_cpu(device) && (type & CL_DEVICE_TYPE_GPU) == 0;
    if (needs_aliases_ && copies_rightly() && sees_overrun()) {
        write_receipts_in_place();
        return {};
    }
    needs_aliases_ = false;
    if (platform_name_of(device) == "Portable Computing Language" || !copies_rightly())
        return on_device + "guard zones would change the results of copies";
    return sees_overrun() ? "" : on_device + "a deliberate one was not seen";
}

/// A device that uses host memory as it is needs no read after each check.
void GuardZones::write_receipts_in_place() {
    const cl_mem in_place = below().clCreateBuffer(
        context_, CL_MEM_USE_HOST_PTR, receipts_.size_bytes(), receipts_.data(), nullptr);
    if (!in_place) return;
    below().clReleaseMemObject(std::exchange(device_receipts_, in_place));
    writes_to_host_ = true;
}

/// The bytes go from a buffer through a rectangular copy and an image to another buffer.
bool GuardZones::copies_rightly() {
    const auto& cl = below();
    constexpr std::size_t side = 4;
    std::array<cl_uint, side * side> sent{};
    std::iota(sent.begin(), sent.end(), 1U);
    auto received = decltype(sent){};
    const TrialBuffer first(create(0, sizeof sent, sent.data()));
    const TrialBuffer second(create(0, sizeof sent, received.data()));
    const TrialBuffer third(create(0, sizeof sent, received.data()));
    if (!first.middle() || !second.middle() || !third.middle()) return false;

    const std::size_t origin[] = {0, 0, 0};
    const std::size_t rows[] = {side * sizeof(cl_uint), side, 1};
    const std::size_t pixels[] = {side, side, 1};
    cl.clEnqueueCopyBufferRect(own_queue_, first.middle(), second.middle(), origin, origin, rows, 0,
                               0, 0, 0, 0, nullptr, nullptr);
    const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
    const bool has_images =
        info<cl_bool>(cl.clGetDeviceInfo, device_of(own_queue_), CL_DEVICE_IMAGE_SUPPORT);
    const cl_mem image = has_images ? cl.clCreateImage2D(context_, CL_MEM_READ_WRITE, &format, side,
                                                         side, 0, nullptr, nullptr)
                                    : nullptr;
    if (image) {
        cl.clEnqueueCopyBufferToImage(own_queue_, second.middle(), image, 0, origin, pixels, 0,
                                      nullptr, nullptr);
        cl.clEnqueueCopyImageToBuffer(own_queue_, image, third.middle(), origin, pixels, 0, 0,
                                      nullptr, nullptr);
    }
    cl.clEnqueueReadBuffer(own_queue_, (image ? third : second).middle(), CL_TRUE, 0,
                           sizeof received, received.data(), 0, nullptr, nullptr);
    if (image) cl.clReleaseMemObject(image);
    return received == sent;
}

bool GuardZones::sees_overrun() {
    const auto& cl = below();
    constexpr cl_int count = 5;
    const TrialBuffer buffer(create(CL_MEM_READ_WRITE, count * sizeof(cl_int), nullptr));
    const cl_kernel overrun =
        buffer.middle() ? cl.clCreateKernel(program_, "anycl_overrun", nullptr) : nullptr;
    if (!overrun) return false;
    const std::size_t one = 1;
    cl.clSetKernelArg(overrun, 0, sizeof(cl_mem), &buffer.get().middle);
    cl.clSetKernelArg(overrun, 1, sizeof count, &count);
    cl.clEnqueueNDRangeKernel(own_queue_, overrun, 1, nullptr, &one, &one, 0, nullptr, nullptr);

    // All contexts of the CPU share that receipt.
    static std::mutex one_at_a_time;
    const std::scoped_lock lock(one_at_a_time);
    // The second check must find the zones repaired.
    std::array<Receipt, 2> receipts{};
    bool has_run = true;
    for (std::uint32_t ticket = 1; ticket <= receipts.size(); ++ticket) {
        const cl_event done = check(own_queue_, nullptr, {&buffer.get(), 1}, trial_receipt, ticket);
        has_run = done && cl.clWaitForEvents(1, &done) == CL_SUCCESS && has_run &&
                  receipt(trial_receipt)[0] == ticket;
        receipts[ticket - 1] = receipt(trial_receipt);
        if (done) cl.clReleaseEvent(done);
    }
    cl.clReleaseKernel(overrun);
    const auto damage = damage_in(receipts[0], 0, buffer.get());
    return has_run && damage.size() == 2 && damage[0].begin == -4 &&
           damage[1].end == 4 * (count + 1) && damage_in(receipts[1], 0, buffer.get()).empty();
}

}  // namespace anycl::layers::sanitize
