// Makes the kernel specs of a user's elementwise kernel or reduction, and chooses one for each
// call.
#pragma once

#include <functional>
#include <string>

#include "algorithms/custom/custom_call.hpp"

namespace anycl::engine {

/// This is the user's code that runs once for each `i`.
struct ElementCode {
    /// The compiler's messages show this as the file name.
    std::string_view label;
    std::string_view text;
    /// These go before and after the text, to make statements of it.
    std::string_view opening;
    std::string_view ending;
};

/// In the fast kernel spec, each array that is proven to be used only as `x[i]` is an element
/// parameter and not a pointer, so it gets the vector loads and stores of the built-in operations.
/// The other kernel specs hold the code as it was written.
class CustomKernelSpecs {
public:
    /// `complete` gets each kernel spec, with its parameters, and the statements for one `i`.
    /// `may_store` says whether the algorithm stores elements.
    CustomKernelSpecs(
        const Signature& signature, const BuildEnvironment& environment, const ElementCode& code,
        bool may_store,
        const std::function<void(KernelSpec&, const std::string& statements)>& complete);

    /// Returns the kernel spec that has a pointer for each array.
    const KernelSpec& with_pointers() const { return with_pointers_; }

    CodePath code_path_for(const BoundCall& bound) const;
    /// Returns the kernel spec for this call, and adapts the call's arguments to it.
    const KernelSpec& prepare(BoundCall& bound) const;

private:
    bool can_use_fast_path(const BoundCall& bound) const;

    bool writes_last_;
    KernelSpec with_pointers_;
    /// This kernel spec also takes a start and a step for `i`.
    KernelSpec strided_;
    std::optional<KernelSpec> fast_;
};

/// Returns the name with a prefix. PyOpenCL also decorates the name of a reduction or a scan, so a
/// function in the preamble may have the same one.
std::string private_kernel_name(std::string_view name);

/// Returns dummy arguments, with which a kernel spec of pointers and values can be built but not
/// launched.
SmallList<KernelArg, max_kernel_args> placeholders_for(const Signature& signature);

}  // namespace anycl::engine
