#include "layers/sanitize/guard_zones.hpp"

#include <algorithm>

#include "api/errors.hpp"
#include "layers/queries.hpp"
#include "text/strings.hpp"

namespace anycl::layers::sanitize {
namespace {

constexpr std::size_t least_front_size = 4096;
/// A receipt has 16 bits for a position in a zone.
constexpr std::size_t largest_front_size = 32768;

/// Returns a buffer in host memory that NVIDIA's GPU writes directly, or null. That saves a read
/// after each check, which would cost more than the check does.
cl_mem create_on_host(cl_context context, cl_device_id device, std::size_t size) {
    const auto& cl = below();
    if (!text::has_word(info_text(cl.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS),
                        "cl_nv_create_buffer"))
        return nullptr;
    using Create =
        cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, cl_bitfield, size_t, void*, cl_int*);
    constexpr cl_bitfield location_host = 1;
    const auto platform = info<cl_platform_id>(cl.clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    const auto create = reinterpret_cast<Create>(
        cl.clGetExtensionFunctionAddressForPlatform(platform, "clCreateBufferNV"));
    return create ? create(context, CL_MEM_READ_WRITE, location_host, size, nullptr, nullptr)
                  : nullptr;
}

}  // namespace

GuardZones::~GuardZones() {
    const auto& cl = below();
    if (pinned_receipts_) {
        cl.clEnqueueUnmapMemObject(own_queue_, pinned_receipts_, receipts_.data(), 0, nullptr,
                                   nullptr);
        cl.clFinish(own_queue_);
        cl.clReleaseMemObject(pinned_receipts_);
    }
    for (const cl_kernel kernel : idle_kernels_) cl.clReleaseKernel(kernel);
    if (device_receipts_) cl.clReleaseMemObject(device_receipts_);
    if (program_) cl.clReleaseProgram(program_);
    if (own_queue_) cl.clReleaseCommandQueue(own_queue_);
}

bool GuardZones::are_usable() {
    const std::scoped_lock lock(start_mutex_);
    if (!are_usable_) {
        auto obstacle = start();
        if (obstacle.empty()) obstacle = choose_by_trial();
        if (!obstacle.empty()) reporter_.leave_unchecked("overruns " + obstacle);
        are_usable_ = obstacle.empty();
    }
    return *are_usable_;
}

std::string GuardZones::start() {
    const auto& cl = below();
    const auto devices = info_list<cl_device_id>(cl.clGetContextInfo, context_, CL_CONTEXT_DEVICES);
    // Devices that work on separate sub-buffers would overwrite each other's copies of the whole.
    if (devices.size() != 1) return "in a context of several devices";
    const cl_device_id device = devices.front();
    const auto failure = [&](std::string_view what, cl_int error) {
        return text::concat("on '", name_of(device), "', where the check ", what, " (",
                            api::error_name(error), ')');
    };
    const auto alignment =
        info<cl_uint>(cl.clGetDeviceInfo, device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    front_size_ = std::clamp<std::size_t>(alignment, least_front_size, largest_front_size);
    largest_buffer_ = std::min<std::uint64_t>(
        info<cl_ulong>(cl.clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        std::uint64_t{word_size} << 32);

    cl_int error = CL_SUCCESS;
    const char* source =
#include "guard_zones.cl.inc"
        ;
    const auto options = text::concat("-DFRONT=", front_size_ / word_size, " -DBACK=", back_words);
    program_ = cl.clCreateProgramWithSource(context_, 1, &source, nullptr, &error);
    if (program_)
        error = cl.clBuildProgram(program_, 0, nullptr, options.c_str(), nullptr, nullptr);
    const cl_kernel kernel = error == CL_SUCCESS ? borrow_kernel() : nullptr;
    if (!kernel) return failure("does not build", error);
    idle_kernels_.push_back(kernel);

    own_queue_ = cl.clCreateCommandQueue(context_, device, 0, &error);
    if (!own_queue_) return failure("gets no queue", error);
    const std::size_t size = receipts_.size_bytes();
    device_receipts_ = create_on_host(context_, device, size);
    writes_to_host_ = device_receipts_ != nullptr;
    if (!writes_to_host_)
        device_receipts_ = cl.clCreateBuffer(context_, CL_MEM_READ_WRITE, size, nullptr, &error);
    if (!device_receipts_) return failure("gets no memory", error);
    if (is_cpu(device)) return {};

    group_size_ = std::clamp<std::size_t>(
        info<std::size_t>(cl.clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE),
        1, 256);
    // A GPU's read into ordinary memory makes the host wait, even if it is not blocking.
    if (writes_to_host_) cl.clRetainMemObject(device_receipts_);
    const cl_mem pinned =
        writes_to_host_ ? device_receipts_
                        : cl.clCreateBuffer(context_, CL_MEM_ALLOC_HOST_PTR, size, nullptr, &error);
    if (!pinned) return failure("gets no memory", error);
    void* mapped = cl.clEnqueueMapBuffer(own_queue_, pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                         size, 0, nullptr, nullptr, &error);
    if (!mapped) {
        cl.clReleaseMemObject(pinned);
        return failure("gets no memory", error);
    }
    pinned_receipts_ = pinned;
    receipts_ = {static_cast<Receipt*>(mapped), receipts_.size()};
    return {};
}

std::optional<GuardedBuffer> GuardZones::create(cl_mem_flags flags, std::size_t size,
                                                const void* contents) {
    const GuardedBuffer::Request request{context_, flags, front_size_, size, contents};
    if (size > largest_buffer_ || largest_buffer_ - size < front_size_ + back_words * word_size)
        return std::nullopt;
    return needs_aliases_ ? GuardedBuffer::as_alias(request)
                          : GuardedBuffer::as_sub_buffer(request, own_queue_);
}

cl_event GuardZones::check(cl_command_queue queue, cl_event after,
                           std::span<const GuardedBuffer> buffers, std::uint32_t receipt,
                           std::uint32_t ticket) {
    const auto& cl = below();
    const cl_kernel kernel = borrow_kernel();
    if (!kernel) return nullptr;
    const std::array<cl_uint, 4> job{receipt, ticket, static_cast<cl_uint>(buffers.size())};
    cl.clSetKernelArg(kernel, 0, sizeof(cl_mem), &device_receipts_);
    cl.clSetKernelArg(kernel, 1, sizeof job, &job);
    for (cl_uint k = 0; k < buffers_per_check; ++k) {
        const auto buffer = k < buffers.size() ? buffers[k] : GuardedBuffer{device_receipts_};
        const std::size_t end = buffer.offset + buffer.size;
        const std::array<cl_uint, 4> zones{static_cast<cl_uint>(end / word_size),
                                           static_cast<cl_uint>(end % word_size), buffer.pattern};
        cl.clSetKernelArg(kernel, 2 + 2 * k, sizeof(cl_mem), &buffer.whole);
        cl.clSetKernelArg(kernel, 3 + 2 * k, sizeof zones, &zones);
    }

    const cl_uint waits = after ? 1 : 0;
    cl_event checked = nullptr;
    cl_event arrived = nullptr;
    const cl_int error = cl.clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &group_size_,
                                                   &group_size_, waits, after ? &after : nullptr,
                                                   after || writes_to_host_ ? &checked : nullptr);
    if (writes_to_host_) {
        arrived = std::exchange(checked, nullptr);
    } else if (error == CL_SUCCESS) {
        cl.clEnqueueReadBuffer(queue, device_receipts_, CL_FALSE, receipt * sizeof(Receipt),
                               sizeof(Receipt), &receipts_[receipt], waits,
                               after ? &checked : nullptr, &arrived);
    }
    if (checked) cl.clReleaseEvent(checked);
    const std::scoped_lock lock(kernels_mutex_);
    idle_kernels_.push_back(kernel);
    return arrived;
}

std::vector<Damage> GuardZones::damage_in(const Receipt& receipt, std::size_t position,
                                          const GuardedBuffer& buffer) {
    std::vector<Damage> damage;
    if (const std::uint32_t front = receipt[2 + 2 * position]) {
        const auto start = -static_cast<std::int64_t>(buffer.offset);
        damage.push_back({start + (front >> 16), start + (front & 0xFFFF), front >> 16 == 0});
    }
    if (const std::uint32_t back = receipt[3 + 2 * position]) {
        const auto start = static_cast<std::int64_t>(buffer.size);
        damage.push_back(
            {start + (back >> 16), start + (back & 0xFFFF), (back & 0xFFFF) == buffer.back_size()});
    }
    return damage;
}

cl_kernel GuardZones::borrow_kernel() {
    std::unique_lock lock(kernels_mutex_);
    if (idle_kernels_.empty()) {
        lock.unlock();
        return below().clCreateKernel(program_, "anycl_check_guard_zones", nullptr);
    }
    const cl_kernel kernel = idle_kernels_.back();
    idle_kernels_.pop_back();
    return kernel;
}

}  // namespace anycl::layers::sanitize
