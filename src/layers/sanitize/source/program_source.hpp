// Tells from OpenCL C text, without a compiler, how a kernel uses its parameters.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace anycl::layers::sanitize {

/// `never` is a proof. `surely` is an access that ordinary launches execute: it stands under no
/// condition but loops and tests of a work-item's id. What is not understood is `maybe`.
enum class Certainty { never, maybe, surely };

struct ParameterUse {
    std::string name;
    Certainty reads = Certainty::maybe;
    Certainty writes = Certainty::maybe;
    /// The kernel surely loads through the pointer before any possible store through it.
    bool reads_first = false;
    /// Nonzero only if every use is `name[get_global_id(0)]`, and the element's type is built in.
    std::size_t element_size = 0;
    /// The size of the built-in type that it points to, however it is indexed, or else 0.
    std::size_t pointee_size = 0;
    /// The scalar steers an if, a loop or a ?:. Nothing is sure in a launch that passes 0 for it.
    bool is_in_condition = false;
    /// Whether it is a pointer or an image.
    Certainty takes_memory = Certainty::maybe;
};

class ProgramSource {
public:
    ProgramSource(std::string source, std::string_view build_options);

    /// Returns nothing if the kernel is not defined exactly once, if its parameter list is not
    /// plain, or if the source is too large. Any thread may call it.
    std::optional<std::vector<ParameterUse>> parameters_of(std::string_view kernel) const;

private:
    std::string source_;
    std::string build_options_;
};

}  // namespace anycl::layers::sanitize
