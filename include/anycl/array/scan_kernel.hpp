// Scans with code of your own. They share the generator of cumsum().
#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>

#include <anycl/array/custom.hpp>

namespace anycl {

/// All of its code sees the parameters and the number of elements `N`.
struct CustomScan {
    /// An expression of `i`, such as "x[i] > 0". Every input is read as it was before any output.
    /// It is evaluated once, unless it is proven to have no effects.
    std::string input;
    /// An associative expression of the earlier `a` and the later `b`.
    std::string combine;
    /// Empty if there is none. Then the first `prev_item` is zero.
    std::string neutral;
    /// Statements, such as "y[i] = item". They see the result for `i` as `item`, the one before it
    /// as `prev_item`, and that for the last element as `last_item`.
    std::string output;
    DType dtype;
    /// Its name in OpenCL C, if it is no plain number.
    std::string type = {};
    /// An expression of `i` and its input `a`. Where it is true, the scan starts afresh, unless
    /// `combine` sees to that itself by using `across_seg_boundary`.
    std::string starts_segment = {};
    /// Declarations for `input` and `starts_segment`.
    std::string before_input = {};
    /// The type of `i` and `N`.
    DType index = DType::int64;
    /// For debugging: one work-item takes the elements in order.
    bool is_sequential = false;
};

/// Over each `i` below the size of the first array. Arrays are seen as by an ElementwiseKernel.
class ScanKernel {
public:
    ScanKernel(const KernelParameters& parameters, const CustomScan& scan,
               const KernelOptions& options = {});

    template <typename... Arguments>
    Event operator()(const Arguments&... arguments) const {
        return run(std::array<CustomArgument, sizeof...(Arguments)>{arguments...});
    }
    /// A range must start at 0 and step by 1.
    Event run(std::span<const CustomArgument> arguments, const CustomCall& call = {}) const;

    engine::Route route_for(std::span<const CustomArgument> arguments,
                            const CustomCall& call = {}) const;
    /// Builds the kernels of a short scan: the outputs, the totals of its parts, and their scan.
    std::shared_ptr<const engine::CompiledProgram> program(const Placement& placement) const;

private:
    class Implementation;
    std::shared_ptr<const Implementation> implementation_;
};

}  // namespace anycl
