#pragma once

#include <memory>

#include "direct/numbers.hpp"

namespace anycl::test::direct {

/// A program's callback, which gets the object's number.
template <Handle Kind, typename... Status>
struct Callback {
    using Function = void(CL_CALLBACK*)(Kind, Status..., void*);

    /// Returns the function and the data that the ICD gets in their place.
    static std::pair<Function, void*> wrap(Function function, void* data) {
        if (!function) return {nullptr, data};
        return {&run, new Callback{function, data}};
    }

    static void CL_CALLBACK run(Kind object, Status... status, void* state) {
        const std::unique_ptr<Callback> own(static_cast<Callback*>(state));
        own->function(number_of(object), status..., own->data);
    }

    Function function;
    void* data;
};

}  // namespace anycl::test::direct
