// A plain OpenCL program that times itself. tools_bench.py runs it with and without each tool.
//
//     tools_bench          prints how many rounds make a kernel take 100 µs, and the time measured
//     tools_bench ROUNDS   prints each workload's microseconds for one call or launch
//     tools_bench ROUNDS profiled   does so with the profiled events that any tracer needs
#define CL_TARGET_OPENCL_VERSION 120

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <CL/cl.h>

namespace {

constexpr const char* source = R"(
kernel void empty() {}
kernel void mix_in(global const uint* a, global const uint* b, global uint* c, int rounds) {
    uint x = a[get_global_id(0)], y = b[get_global_id(0)];
    for (int i = 0; i < rounds; ++i) x = (x ^ x >> 7) * 2654435761u + y;
    c[get_global_id(0)] = x;
}
kernel void mix_back(global uint* a, global const uint* b, global const uint* c, int rounds) {
    uint x = c[get_global_id(0)], y = b[get_global_id(0)];
    for (int i = 0; i < rounds; ++i) x = (x ^ x >> 9) * 2246822519u + y;
    a[get_global_id(0)] = x;
})";
constexpr std::size_t items = 2048, group_size = 64;
constexpr double wanted_microseconds = 100;

void check(cl_int error) {
    if (error == CL_SUCCESS) return;
    std::fprintf(stderr, "tools_bench: OpenCL error %d\n", error);
    std::exit(1);
}

double median_of(int samples, auto measure) {
    std::vector<double> values(samples);
    std::ranges::generate(values, measure);
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// A batch is long enough to hold its share of any work that a tool does only now and then.
void report(const char* name, int count, auto step) {
    const auto batch = [&] {
        const auto start = std::chrono::steady_clock::now();
        for (int i = 1; i <= count; ++i) step(i);
        const auto time = std::chrono::steady_clock::now() - start;
        return std::chrono::duration<double, std::micro>(time).count() / count;
    };
    batch();
    std::printf("%s %.4f\n", name, median_of(3, batch));
}

class Bench {
public:
    explicit Bench(cl_command_queue_properties properties) : is_profiled_(properties != 0) {
        cl_platform_id platform = nullptr;
        cl_device_id device = nullptr;
        cl_int error = CL_SUCCESS;
        check(clGetPlatformIDs(1, &platform, nullptr));
        check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
        cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &error);
        check(error);
        queue_ = clCreateCommandQueue(context, device, properties, &error);
        check(error);
        const char* text = source;
        cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
        check(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
        empty_ = clCreateKernel(program, "empty", nullptr);
        mixers_[0] = clCreateKernel(program, "mix_in", nullptr);
        mixers_[1] = clCreateKernel(program, "mix_back", nullptr);
        std::vector<cl_uint> ones(items, 1);
        for (cl_uint index = 0; index < 3; ++index) {
            cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, items * sizeof(cl_uint),
                                           ones.data(), &error);
            check(error);
            for (cl_kernel mixer : mixers_)
                check(clSetKernelArg(mixer, index, sizeof buffer, &buffer));
        }
    }

    void calibrate() {
        cl_int rounds = 16;
        for (int attempt = 0; attempt < 6; ++attempt) {
            const double factor = wanted_microseconds / kernel_microseconds(rounds);
            rounds =
                std::max(1, static_cast<cl_int>(std::lround(rounds * std::min(factor, 100.0))));
        }
        std::printf("rounds %d\nkernel %.1f\n", rounds, kernel_microseconds(rounds));
    }

    void time_workloads(cl_int rounds) {
        report("call", 50'000, [&](int i) { check(clSetKernelArg(mixers_[0], 3, sizeof i, &i)); });
        report("launch", 2000, [&](int i) {
            launch(empty_, group_size);
            if (i % 100 == 0) check(clFinish(queue_));
        });
        set_rounds(rounds);
        for (const int launches_for_each_wait : {100, 1}) {
            report(launches_for_each_wait == 1 ? "waiting" : "batched", 600, [&](int i) {
                launch(mixers_[i % 2], items);
                if (i % launches_for_each_wait == 0) check(clFinish(queue_));
            });
        }
    }

private:
    void set_rounds(cl_int rounds) {
        for (cl_kernel mixer : mixers_) check(clSetKernelArg(mixer, 3, sizeof rounds, &rounds));
    }

    void launch(cl_kernel kernel, std::size_t size, cl_event* event = nullptr) {
        cl_event unread = nullptr;
        if (is_profiled_ && !event) event = &unread;
        check(clEnqueueNDRangeKernel(queue_, kernel, 1, nullptr, &size, &group_size, 0, nullptr,
                                     event));
        if (unread) check(clReleaseEvent(unread));
    }

    double kernel_microseconds(cl_int rounds) {
        set_rounds(rounds);
        return median_of(51, [&] {
            // The first kernel after a wait also pays for waking the device.
            for (int i = 0; i < 10; ++i) launch(mixers_[i % 2], items);
            cl_event event = nullptr;
            launch(mixers_[0], items, &event);
            check(clFinish(queue_));
            cl_ulong start = 0;
            cl_ulong end = 0;
            check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, 8, &start, nullptr));
            check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 8, &end, nullptr));
            check(clReleaseEvent(event));
            return static_cast<double>(end - start) / 1000;
        });
    }

    bool is_profiled_;
    cl_command_queue queue_ = nullptr;
    cl_kernel empty_ = nullptr;
    cl_kernel mixers_[2]{};
};

}  // namespace

int main(int count, char** words) {
    if (count == 1) {
        Bench(CL_QUEUE_PROFILING_ENABLE).calibrate();
    } else {
        Bench(count > 2 ? CL_QUEUE_PROFILING_ENABLE : 0)
            .time_workloads(static_cast<cl_int>(std::strtol(words[1], nullptr, 10)));
    }
}
