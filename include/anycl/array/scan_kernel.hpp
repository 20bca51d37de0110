// Scans with code of your own. They use the same kernel generator as cumsum().
#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>

#include <anycl/array/custom.hpp>

namespace anycl {

/// All the snippets see the kernel's parameters and the number of elements `N`.
struct CustomScan {
    /// This is an expression of `i`, such as "x[i] > 0". It sees the arrays as they were before any
    /// output. It is evaluated once for each `i`, unless it is proven to have no side effects.
    std::string input;
    /// This is an associative expression of the earlier `a` and the later `b`.
    std::string combine;
    /// Leave this empty if the operator has no neutral element. The first `prev_item` is then zero.
    std::string neutral;
    /// These are statements, such as "y[i] = item". They see the result for `i` as `item`, the one
    /// before it as `prev_item`, and that for the last element as `last_item`.
    std::string output;
    DType dtype;
    /// This names the result's type in OpenCL C, if that is not a plain number.
    std::string type = {};
    /// This is an expression of `i` and its input `a`. Where it is true, a new segment starts and
    /// the scan restarts, unless `combine` handles that itself by using `across_seg_boundary`.
    std::string starts_segment = {};
    /// These declarations are visible to `input` and `starts_segment`.
    std::string before_input = {};
    /// This is the type of `i` and `N`.
    DType index = DType::int64;
    /// If this is set, one work-item takes the elements in order, which helps debugging.
    bool is_sequential = false;
};

/// Scans over each `i` below the size of the first array. Arrays are indexed as in an
/// ElementwiseKernel.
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

    engine::CodePath code_path_for(std::span<const CustomArgument> arguments,
                                   const CustomCall& call = {}) const;
    /// Builds the program that scans without look-back. Its three kernels store the outputs, reduce
    /// each part of the input, and scan the totals of those parts.
    std::shared_ptr<const engine::CompiledProgram> program(const Placement& placement) const;

private:
    class Implementation;
    std::shared_ptr<const Implementation> implementation_;
};

}  // namespace anycl
