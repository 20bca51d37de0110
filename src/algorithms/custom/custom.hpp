// The kernel specs of a user's elementwise kernel or reduction, and the choice among them.
#pragma once

#include <functional>
#include <string>

#include "algorithms/custom/custom_call.hpp"

namespace anycl::engine {

/// The code that runs once for each `i`.
struct ElementCode {
    /// For the compiler's messages.
    std::string_view label;
    std::string_view text;
    /// What stands before and after it, to make statements of it.
    std::string_view opening;
    std::string_view ending;
};

/// In the fast kernel spec, each array that is proven to be used only as `x[i]` is an element and
/// no pointer, so that it is loaded and stored as the built-ins' are. The others hold the code as
/// it was written.
class CustomKernelSpecs {
public:
    /// `complete` gets each kernel spec, with its parameters, and the statements for one `i`.
    /// `may_store` says whether the algorithm stores elements.
    CustomKernelSpecs(
        const Signature& signature, const BuildEnvironment& environment, const ElementCode& code,
        bool may_store,
        const std::function<void(KernelSpec&, const std::string& statements)>& complete);

    /// With a pointer for each array.
    const KernelSpec& with_pointers() const { return with_pointers_; }

    Route route_for(const BoundCall& bound) const;
    /// Makes the bindings fit the kernel spec that it gives.
    const KernelSpec& prepare(BoundCall& bound) const;

private:
    bool can_use_fast_path(const BoundCall& bound) const;

    bool writes_last_;
    KernelSpec with_pointers_;
    /// With a start and a step for `i`.
    KernelSpec strided_;
    std::optional<KernelSpec> fast_;
};

/// PyOpenCL adds to the name of a reduction or a scan, so that may be a function's too.
std::string private_kernel_name(std::string_view name);

/// Bindings that serve to build a kernel spec of pointers and values, but not to launch it.
SmallList<KernelArg, max_kernel_args> placeholders_for(const Signature& signature);

}  // namespace anycl::engine
