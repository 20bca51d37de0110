// A context on one driver, and the objects that a test makes in it.
#pragma once

#include <array>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "dispatch/calls.hpp"
#include "dispatch/emulation/emulation.hpp"

#define EXPECT_OK(call) EXPECT_EQ(call, CL_SUCCESS)
#define ASSERT_OK(call) ASSERT_EQ(call, CL_SUCCESS)

namespace anycl::test {

inline const api::Table& cl = dispatch::calls;

using Bytes = std::vector<unsigned char>;
using Extent = std::array<std::size_t, 3>;
using Kind = dispatch::emulation::Support::Kind;

class Random {
public:
    /// Returns a random number from `low` to `high`, both included.
    std::size_t between(std::size_t low, std::size_t high) {
        return low + engine_() % (high - low + 1);
    }
    bool one_in(std::size_t count) { return between(1, count) == 1; }
    Bytes bytes(std::size_t size);

private:
    std::mt19937_64 engine_{2024};
};

template <typename Value, typename Query, typename Handle>
Value ask(Query query, Handle handle, cl_uint name) {
    Value value{};
    EXPECT_OK(query(handle, name, sizeof value, &value, nullptr)) << "query " << name;
    return value;
}

cl_command_type command_type(cl_event event);
cl_int status(cl_event event);

class Rig {
public:
    /// `driver` is "pocl", "clover", "rusticl", or a platform of the shim such as "1.0". The queue
    /// has profiling enabled.
    explicit Rig(const std::string& driver, bool out_of_order = false);
    ~Rig();
    Rig(const Rig&) = delete;
    Rig& operator=(const Rig&) = delete;

    const dispatch::Route& route() const { return *dispatch::route_of(context); }
    Kind support(const char* function) const;

    /// The rig releases what it keeps, and what the functions below it make.
    cl_mem keep(cl_mem memory) { return keep(memory, cl.clReleaseMemObject); }
    cl_event keep(cl_event event) { return keep(event, cl.clReleaseEvent); }
    cl_kernel keep(cl_kernel kernel) { return keep(kernel, cl.clReleaseKernel); }
    cl_sampler keep(cl_sampler sampler) { return keep(sampler, cl.clReleaseSampler); }
    cl_command_queue keep(cl_command_queue other) { return keep(other, cl.clReleaseCommandQueue); }

    cl_mem buffer(Bytes contents, cl_mem_flags flags = 0);
    /// Creates an image, which is 3D if the depth is above 1.
    cl_mem image(cl_image_format format, Extent size, Bytes contents);
    cl_event user_event();
    /// `store(global int* out, int value, local int* scratch)` sets out[id] to value + id.
    cl_kernel store_kernel();

    /// These functions finish the queue first.
    Bytes read(cl_mem buffer) const;
    Bytes read_image(cl_mem image, Extent size) const;
    /// Runs one work-item, and returns what it left in `out`.
    cl_int run(cl_kernel kernel, cl_mem out) const;

    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    cl_context context = nullptr;
    cl_command_queue queue = nullptr;

private:
    template <typename Handle>
    Handle keep(Handle handle, cl_int (*release)(Handle)) {
        if (handle) releases_.emplace_back([=] { return release(handle); });
        return handle;
    }

    std::vector<std::function<cl_int()>> releases_;
};

/// Names the tests of a suite whose parameter is a driver.
std::string driver_label(const testing::TestParamInfo<const char*>& info);

}  // namespace anycl::test
