// What the scenarios share: one context, one small program, and short forms of the usual calls.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include <cstddef>
#include <deque>
#include <source_location>
#include <vector>

#include <CL/cl.h>

namespace subject {

using Values = std::vector<cl_int>;

/// A buffer has this many elements unless a scenario says otherwise.
constexpr std::size_t length = 1024;
constexpr std::size_t bytes = length * sizeof(cl_int);
constexpr std::size_t group_size = 16;
/// The size of the launches' groups, which is less if the device needs that.
inline std::size_t local_size = group_size;

/// Thrown by a scenario that the driver cannot run.
struct Unsupported {
    const char* what;
};

// Each of these ends the program with status 3 unless all is well.
void expect(bool holds, std::source_location where = std::source_location::current());
void check(cl_int error, std::source_location where = std::source_location::current());

void require(bool is_there, const char* what);
/// `bug` is a program of tests/driver_bugs, as scripts/drivers.py lists them for each driver.
void require_driver_without(const char* bug);

/// A command's wait list, and where its event goes.
struct Order {
    std::vector<cl_event> after;
    cl_event* done = nullptr;

    cl_uint count() const { return static_cast<cl_uint>(after.size()); }
    const cl_event* list() const { return after.empty() ? nullptr : after.data(); }
};

/// In elements.
struct Range {
    std::size_t start = 0;
    std::size_t count = length;

    std::size_t offset() const { return start * sizeof(cl_int); }
    std::size_t size() const { return count * sizeof(cl_int); }
};

void finish(cl_command_queue queue);
void launch(cl_command_queue queue, cl_kernel kernel, const Order& order = {}, Range range = {});
/// Neither of these two blocks.
void write(cl_command_queue queue, cl_mem buffer, const cl_int* from, const Order& order = {},
           Range range = {});
void read(cl_command_queue queue, cl_mem buffer, cl_int* to, const Order& order = {},
          Range range = {});
void fill(cl_command_queue queue, cl_mem buffer, cl_int value, const Order& order = {},
          Range range = {});
cl_int* map(cl_command_queue queue, cl_mem buffer, cl_map_flags flags, Range range = {});
void unmap(cl_command_queue queue, cl_mem buffer, cl_int* mapped);
Values download(cl_command_queue queue, cl_mem buffer, const Order& order = {}, Range range = {});
void expect_all(const Values& values, cl_int value,
                std::source_location where = std::source_location::current());

template <typename Answer, typename Handle>
Answer ask(auto get_info, Handle handle, cl_uint query) {
    Answer answer{};
    check(get_info(handle, query, sizeof answer, &answer, nullptr));
    return answer;
}

cl_program build(cl_context context, const char* source, const char* options = nullptr);

/// Owns what its functions make, until the scenario ends.
class Rig {
public:
    Rig();
    Rig(const Rig&) = delete;
    Rig& operator=(const Rig&) = delete;
    ~Rig();

    /// Finishes every queue, and releases the scenario's objects.
    void end_scenario();

    cl_command_queue queue(cl_command_queue_properties properties = 0);
    cl_command_queue out_of_order_queue() { return queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE); }
    cl_mem unwritten_buffer(cl_mem_flags flags = CL_MEM_READ_WRITE, std::size_t count = length);
    cl_mem buffer(cl_int value = 0, std::size_t count = length);
    cl_mem sub_buffer(cl_mem parent, Range range, cl_mem_flags flags = 0);
    cl_mem own(cl_mem memory);
    /// Room for a command's event.
    cl_event* event();
    cl_event user_event();

    /// rig.cpp has the kernels' source.
    template <typename... Arguments>
    cl_kernel kernel(const char* name, const Arguments&... arguments) {
        cl_kernel made = bare_kernel(name);
        [[maybe_unused]] cl_uint index = 0;
        (check(clSetKernelArg(made, index++, sizeof arguments, &arguments)), ...);
        return made;
    }
    cl_program program();
    bool is_on(const char* platform_name) const;
    bool has_extension(const char* name) const;

    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    cl_context context = nullptr;
    /// A scenario with a planted fault then runs its sound twin.
    bool is_sound = false;
    /// What follows `=` in the scenario's name on the command line.
    int number = 0;
    const char* own_path = nullptr;

private:
    cl_kernel bare_kernel(const char* name);

    cl_program program_ = nullptr;
    std::vector<cl_command_queue> queues_;
    std::vector<cl_mem> memory_;
    std::vector<cl_kernel> kernels_;
    std::deque<cl_event> events_;
};

struct Scenario {
    const char* name;
    void (*run)(Rig&);
};
using Scenarios = std::vector<Scenario>;

Scenarios faults();
Scenarios ordering();
Scenarios sharing();
Scenarios objects();
Scenarios extensions();
Scenarios workloads();
Scenarios random_programs();

}  // namespace subject
