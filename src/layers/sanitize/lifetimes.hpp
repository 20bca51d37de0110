// Counts the program's references, and finds the use of an object that is gone.
#pragma once

#include "layers/sanitize/buffers.hpp"
#include "layers/sanitize/state.hpp"

namespace anycl::layers::sanitize {

class Lifetimes {
public:
    Lifetimes(State& state, Buffers& buffers) : state_(state), buffers_(buffers) {}

    /// The objects that a call names.
    struct Operands {
        bool are_all_known = true;
        bool is_any_gone = false;
    };

    /// This must come before the call, which the driver may not survive.
    Operands check_operands(const Call& call);
    /// With a kernel, the object is that argument of it.
    void report_released(const Call& call, const Object& object, const Kernel* kernel,
                         std::size_t argument);

    /// Forwards a retain or a release.
    void count_reference(Call& call);
    /// Forwards clSetEventCallback.
    void set_callback(Call& call);
    void set_destructor_callback(Call& call);

private:
    void dispose(const Objects& gone);

    State& state_;
    Buffers& buffers_;
};

}  // namespace anycl::layers::sanitize
