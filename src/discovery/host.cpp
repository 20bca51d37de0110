#include "discovery/host.hpp"

#include "os/self.hpp"

namespace anycl::discovery {

Host Host::current() {
    Host host{.privileged = os::is_privileged(), .library_search = os::LibrarySearch::current()};
    // The caller chooses the program's path as freely as its variables.
    if (!host.privileged) {
        host.environment = os::current_environment();
        host.program = os::program_path();
    }
    return host;
}

}  // namespace anycl::discovery
