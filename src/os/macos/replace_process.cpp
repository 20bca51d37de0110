#include <cstdlib>
#include <utility>

#include <paths.h>
#include <unistd.h>

#include "os/posix/errors.hpp"
#include "os/posix/per_system.hpp"
#include "os/posix/string_array.hpp"
#include "os/process.hpp"

namespace anycl::os {

StartFailure replace_process(const std::vector<std::string>& arguments,
                             const Environment& environment, const std::string&) {
    const StringArray argument_array(arguments);
    const StringArray environment_array(environment.entries());
    // There is no execvpe(), which searches this process's PATH and passes other variables on.
    const char* folders = std::getenv("PATH");
    char** own = std::exchange(variables_of_process(), const_cast<char**>(environment_array.get()));
    execvP(arguments.front().c_str(), folders ? folders : _PATH_DEFPATH, argument_array.get());
    const int error = errno;
    variables_of_process() = own;
    return {error == ENOENT, error_text(error)};
}

}  // namespace anycl::os
