#include "os/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "os/posix/errors.hpp"
#include "os/posix/per_system.hpp"
#include "os/posix/string_array.hpp"

namespace anycl::os {

bool make_pipe(std::array<int, 2>& ends) { return pipe2(ends.data(), O_CLOEXEC) == 0; }

bool make_socket_pair(std::array<int, 2>& ends) {
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
}

void die_with_parent() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

int wait_for_sent_signal(const sigset_t& held, Seconds longest) {
    const auto nanoseconds = static_cast<long long>(longest.count() * 1e9);
    const timespec span{nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
    siginfo_t details{};
    const int number = sigtimedwait(&held, &details, &span);
    return number > 0 && details.si_code != SI_KERNEL ? number : 0;
}

StartFailure replace_process(const std::vector<std::string>& arguments,
                             const Environment& environment, const std::string&) {
    const StringArray argument_array(arguments);
    const StringArray environment_array(environment.entries());
    execvpe(arguments.front().c_str(), argument_array.get(), environment_array.get());
    const int error = errno;
    return {error == ENOENT, error_text(error)};
}

}  // namespace anycl::os
