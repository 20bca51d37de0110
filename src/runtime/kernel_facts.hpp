// What the kernels of a program tell of themselves when it is built from source. A program from a
// binary need not tell these, so the cache keeps them beside it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <anycl/program.hpp>

#include "discovery/records.hpp"

namespace anycl::runtime {

class KernelFacts {
public:
    KernelFacts() = default;
    explicit KernelFacts(const Program& program);
    static KernelFacts decode(std::string_view text);
    std::string encode() const;

    /// Whether `program` has the same kernels, each with as many parameters.
    bool fit(const Program& program) const;

    /// The answer to CL_KERNEL_ATTRIBUTES, or to a query about the parameter at `index`.
    /// Nothing if the driver gave none.
    std::optional<detail::Value> answer(const std::string& kernel, cl_uint query,
                                        cl_uint index) const;

private:
    /// By the kernel's name: its attributes, and then the answers about each of its parameters.
    std::map<std::string, discovery::Record> kernels_;
};

}  // namespace anycl::runtime
