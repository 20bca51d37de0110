#include "discovery/log.hpp"

#include "discovery/settings.hpp"
#include "os/self.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {

bool is_logging() {
    static const bool logging = !os::is_privileged() && Settings(os::current_environment()).log;
    return logging;
}

void log(std::string_view message) {
    if (is_logging()) os::write_error(text::concat("anycl: ", text::printable(message), '\n'));
}

}  // namespace anycl::discovery
