// What is known of a kernel's parameters, from its source and from the driver.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "layers/call.hpp"
#include "layers/sanitize/source/program_source.hpp"

namespace anycl::layers::sanitize {

struct KernelFacts {
    std::string name;
    std::vector<ParameterUse> parameters;
    bool may_test_group = false;

    /// Returns a text such as "kernel 'axpy'".
    std::string title() const;
    /// Returns the parameter's name, or its index where that is not known.
    std::string parameter_name(std::size_t index) const;
    /// Returns a text such as "argument 'x'" or "argument 2".
    std::string argument_title(std::size_t index) const;
};

/// Returns whether the parameter takes a memory object. It may lose the argument that was set.
bool takes_memory(cl_kernel kernel, cl_uint index);

/// The kernels of one program. Any thread may use it.
class ProgramFacts {
public:
    explicit ProgramFacts(std::string source = {}) : source_(std::move(source)) {}

    /// Makes the facts of a program that was linked from these.
    static std::shared_ptr<ProgramFacts> linked(
        const std::vector<std::shared_ptr<ProgramFacts>>& parts);

    /// Takes the options of a build that is about to start.
    void note_build(const char* options);
    std::shared_ptr<const KernelFacts> facts_of(cl_kernel kernel);

private:
    std::vector<std::string> names_from_copy(cl_kernel kernel, const std::string& name);

    const std::string source_;
    std::mutex mutex_;
    std::string options_;
    /// The parameters' names by kernel, from a second build.
    std::optional<std::map<std::string, std::vector<std::string>>> names_;
    std::map<std::string, std::shared_ptr<const KernelFacts>> kernels_;
};

}  // namespace anycl::layers::sanitize
