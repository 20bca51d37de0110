#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <anycl/kernel.hpp>

namespace anycl {

/// How Program::build_cached() keeps programs between runs.
struct BuildCache {
    /// `where_it_pays` leaves out the drivers that have a cache of their own.
    enum class Use { where_it_pays, always, never };

    Use use = Use::where_it_pays;
    /// The cache's folder. If it is empty, anycl's default is used.
    std::string folder;
};

/// A program. Where a function takes `devices`, an empty list means all the devices of the program
/// or the context. When a build fails, the Error holds the log.
class Program : public Handle<cl_program, detail::Subject::program> {
public:
    using Binary = std::vector<std::byte>;
    /// The names that `#include` uses, each with a program that holds the source.
    using Headers = std::vector<std::pair<std::string, Program>>;

    using Handle::Handle;
    /// Creates a program from OpenCL C, which may have a byte-order mark or be UTF-16.
    Program(const Context& context, std::string_view source);
    /// Creates a program from one binary for each device. It still needs build().
    static Program from_binaries(const Context& context, const std::vector<Binary>& binaries,
                                 const std::vector<Device>& devices = {});
    /// Creates a program from SPIR-V.
    static Program from_il(const Context& context, ConstHostMemory il);

    /// Like `Program(context, source).build(options, devices)`, but reuses the binaries of an
    /// earlier run where that is safe. To change the options, call this again, and not build().
    static Program build_cached(const Context& context, const std::string& source,
                                const std::string& options = {},
                                const std::vector<Device>& devices = {},
                                const BuildCache& cache = {});

    /// Builds this program and returns it, for chaining. Where the devices allow it,
    /// -cl-kernel-arg-info is added, so that a launch can check and name its arguments. That option
    /// is left out again if the build or the link fails with it.
    Program build(std::string_view options = {}, const std::vector<Device>& devices = {}) const;
    /// Like build(), but leaves linking to link().
    Program compile(std::string_view options = {}, const Headers& headers = {},
                    const std::vector<Device>& devices = {}) const;
    static Program link(const std::vector<Program>& programs, std::string_view options = {},
                        const std::vector<Device>& devices = {});

    /// Returns a new kernel, with arguments of its own.
    Kernel kernel(std::string_view name) const;
    std::vector<Kernel> kernels() const;

    Context context() const { return {info<CL_PROGRAM_CONTEXT>(), Ownership::retain}; }
    std::vector<Device> devices() const;
    /// Returns the binaries in the order of devices(). A binary is empty if the program is not
    /// built for its device.
    std::vector<Binary> binaries() const;

    /// Returns the result of a query such as CL_PROGRAM_BUILD_LOG.
    template <cl_uint Query>
    auto build_info(const Device& device) const {
        return detail::info<detail::Subject::build, Query>({raw(), device.raw()});
    }

private:
    struct Compilation;

    /// The arguments of compile(), kept so that link() can repeat the compilation.
    mutable std::shared_ptr<const Compilation> compilation_;
};

}  // namespace anycl
