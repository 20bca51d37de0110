// The attributes and parameters of a program's kernels, as the driver reports them after a build
// from source. A program from a binary need not report them, so the cache keeps them beside it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <anycl/program.hpp>

#include "discovery/records.hpp"

namespace anycl::runtime {

class KernelMetadata {
public:
    KernelMetadata() = default;
    explicit KernelMetadata(const Program& program);
    static KernelMetadata decode(std::string_view text);
    std::string encode() const;

    /// Returns whether `program` has the same kernels, each with as many parameters.
    bool fit(const Program& program) const;

    /// Returns the result of CL_KERNEL_ATTRIBUTES, or of a query about the parameter at `index`.
    /// Returns nothing if the driver gave no result.
    std::optional<detail::Value> answer(const std::string& kernel, cl_uint query,
                                        cl_uint index) const;

private:
    /// Maps a kernel's name to its attributes, followed by the results for each of its parameters.
    std::map<std::string, discovery::Record> kernels_;
};

}  // namespace anycl::runtime
