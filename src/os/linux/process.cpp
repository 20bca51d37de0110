#include "os/process.hpp"

#include <unistd.h>

#include "os/posix/errors.hpp"
#include "os/posix/string_array.hpp"

namespace anycl::os {

StartFailure replace_process(const std::vector<std::string>& arguments,
                             const Environment& environment, const std::string&) {
    const StringArray argument_array(arguments);
    const StringArray environment_array(environment.entries());
    execvpe(arguments.front().c_str(), argument_array.get(), environment_array.get());
    const int error = errno;
    return {error == ENOENT, error_text(error)};
}

}  // namespace anycl::os
