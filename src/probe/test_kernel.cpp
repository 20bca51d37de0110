#include "probe/test_kernel.hpp"

#include <memory>
#include <vector>

#include "api/build_options.hpp"
#include "discovery/known_drivers.hpp"
#include "dispatch/calls.hpp"
#include "os/files.hpp"
#include "os/self.hpp"
#include "probe/reporter.hpp"
#include "probe/test_values.hpp"
#include "text/strings.hpp"

namespace anycl::probe {
namespace {

using discovery::Fault;
using discovery::Stage;
using dispatch::calls;

constexpr const char* test_source =
#include "test_kernel.cl.inc"
    ;

constexpr std::size_t longest_log = 4 << 20;

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int(CL_API_CALL*)(Handle)>;

class Session {
public:
    Session(cl_platform_id platform, cl_device_id device) : device_(device) {
        enter(Stage::context);
        const cl_context_properties properties[] = {
            CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
        context_ = create("clCreateContext", calls.clCreateContext, calls.clReleaseContext,
                          properties, 1U, &device_, nullptr, nullptr);
        queue_ = create("clCreateCommandQueue", calls.clCreateCommandQueue,
                        calls.clReleaseCommandQueue, context_.get(), device_, 0U);
    }

    Owned<cl_program> build(const char* source, const char* options) {
        enter(Stage::build);
        auto program = create("clCreateProgramWithSource", calls.clCreateProgramWithSource,
                              calls.clReleaseProgram, context_.get(), 1U, &source, nullptr);
        const cl_int code = calls.clBuildProgram(
            program.get(), 1, &device_, api::single_spaced(options).c_str(), nullptr, nullptr);
        report({discovery::record::build_log, log_of(program.get())});
        check("clBuildProgram", code);
        return program;
    }

    void run_and_verify(cl_program program) {
        const auto kernel =
            create("clCreateKernel", calls.clCreateKernel, calls.clReleaseKernel, program, "check");
        enter(Stage::run);
        auto input = test_input();
        // The output starts as a copy of the input, so a kernel that does nothing is caught.
        auto output = input;
        const Owned<cl_mem> buffers[] = {buffer(input), buffer(output)};
        for (cl_uint i = 0; i < 2; ++i) {
            cl_mem handle = buffers[i].get();
            check("clSetKernelArg", calls.clSetKernelArg(kernel.get(), i, sizeof handle, &handle));
        }
        check("clEnqueueNDRangeKernel",
              calls.clEnqueueNDRangeKernel(queue_.get(), kernel.get(), 1, nullptr, &test_work_items,
                                           nullptr, 0, nullptr, nullptr));
        check("clEnqueueReadBuffer",
              calls.clEnqueueReadBuffer(queue_.get(), buffers[1].get(), CL_TRUE, 0,
                                        output.size() * sizeof(cl_uint), output.data(), 0, nullptr,
                                        nullptr));
        check("clFinish", calls.clFinish(queue_.get()));
        verify(input, output);
    }

private:
    void enter(Stage stage) {
        stage_ = stage;
        report(stage);
    }

    void check(const char* call, cl_int code) const {
        if (code != CL_SUCCESS) throw Fault{Fault::Kind::call_failed, stage_, call, code};
    }

    template <typename Make, typename Handle, typename... Arguments>
    Owned<Handle> create(const char* call, Make make, cl_int(CL_API_CALL* release)(Handle),
                         Arguments... arguments) const {
        cl_int code = CL_SUCCESS;
        Handle handle = make(arguments..., &code);
        check(call, code);
        if (!handle)
            throw Fault{Fault::Kind::nonsense, stage_,
                        text::concat(call, " gives null and no error")};
        return {handle, release};
    }

    Owned<cl_mem> buffer(std::vector<cl_uint>& values) const {
        return create("clCreateBuffer", calls.clCreateBuffer, calls.clReleaseMemObject,
                      context_.get(), cl_mem_flags{CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR},
                      values.size() * sizeof(cl_uint), values.data());
    }

    std::string log_of(cl_program program) const {
        std::size_t size = 0;
        calls.clGetProgramBuildInfo(program, device_, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
        std::string log(std::min(size, 16 * longest_log), '\0');
        calls.clGetProgramBuildInfo(program, device_, CL_PROGRAM_BUILD_LOG, log.size(), log.data(),
                                    nullptr);
        return log.substr(0, std::min(log.find('\0'), longest_log));
    }

    void verify(const std::vector<cl_uint>& input, const std::vector<cl_uint>& output) {
        enter(Stage::verify);
        if (const auto wrong = first_wrong_value(input, output); !wrong.empty())
            throw Fault{Fault::Kind::wrong_result, stage_, wrong};
    }

    Stage stage_ = Stage::context;
    cl_device_id device_;
    Owned<cl_context> context_{nullptr, nullptr};
    Owned<cl_command_queue> queue_{nullptr, nullptr};
};

/// A kernel from the driver's cache would hide a compiler that has broken since. This option
/// changes with the boot, the installed libraries, the `ld` that PoCL runs, and `cache_salt`.
std::string option_against_stale_builds(const std::string& cache_salt) {
    auto state = os::boot_id() + cache_salt;
    const auto linker = discovery::find_kernel_linker(os::current_environment());
    for (const auto& path : {linker, std::string("/etc/ld.so.cache")}) {
        const auto file = os::status(path).value_or(os::FileStatus{});
        state += text::concat(' ', file.id.inode, ' ', file.modified_ns);
    }
    return "-DMACHINE_" + text::checksum(state);
}

/// Reports a fault before the objects are released, which is where a broken driver dies next.
template <typename Work>
bool in_session(cl_platform_id platform, cl_device_id device, Work work) {
    std::optional<Session> session;
    try {
        work(session.emplace(platform, device));
    } catch (const Fault& fault) {
        report(to_record(fault));
        return false;
    }
    return true;
}

}  // namespace

bool test_device(cl_platform_id platform, cl_device_id device, const std::string& cache_salt) {
    const auto option = option_against_stale_builds(cache_salt);
    return in_session(platform, device, [&option](Session& session) {
        session.run_and_verify(session.build(test_source, option.c_str()).get());
    });
}

void build_on_device(cl_platform_id platform, cl_device_id device, const std::string& source,
                     const std::string& options) {
    in_session(platform, device,
               [&](Session& session) { session.build(source.c_str(), options.c_str()); });
}

}  // namespace anycl::probe
