// What user-defined kernels have in common.
#pragma once

#include <functional>
#include <string>

#include <anycl/array/custom.hpp>

#include "array/elementwise.hpp"

namespace anycl::engine {

/// A user's code as up to three recipes. In the fast one, each array that the code only uses as
/// `x[i]` is an element and no pointer, so that it is loaded and stored as the built-ins' are.
class Custom {
public:
    /// `complete` gets each recipe, with its parameters, and the code for one `i`.
    /// `other_code` is whatever else the recipe will hold that can name a parameter.
    Custom(KernelParameters parameters, std::string_view code, std::string_view other_code,
           const KernelOptions& options,
           const std::function<void(Recipe&, const std::string& code)>& complete);

    /// With a pointer for each array.
    const Recipe& plain() const { return plain_; }

    /// One call's arguments, checked and ready for for_each() or reduce().
    class Call {
    public:
        Call(const Custom& custom, std::span<const CustomArgument> arguments,
             const CustomCall& call);

        /// Writes back the arrays that had gaps, and so were passed as copies. Gives the last, or
        /// null.
        const Array* write_back() const;

        Home home;
        const Recipe* recipe = nullptr;
        std::int64_t count = 0;
        SmallList<Binding, most_arguments> bindings;

    private:
        void bind_array(const KernelParameter& parameter, const Array& array);
        void bind_number(const KernelParameter& parameter, const Scalar& number);
        bool may_go_fast() const;
        void flatten_elements();

        const Custom& custom_;
        SmallList<Scalar, most_arguments> numbers_;
        std::vector<Array> views_;
        /// Each given array with its dense copy.
        std::vector<std::pair<const Array*, const Array*>> copies_;
    };

private:
    KernelParameters parameters_;
    Recipe plain_;
    /// With a start and a step for `i`.
    Recipe ranged_;
    std::optional<Recipe> fast_;
    bool is_one_assignment_ = false;
};

}  // namespace anycl::engine
