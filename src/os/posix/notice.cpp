#include "os/notice.hpp"

#include "os/posix/blocked_signals.hpp"
#include "os/self.hpp"

namespace anycl::os {

bool has_terminal_for_notices() { return is_terminal(Stream::error); }

void write_notice(std::string_view text) {
    // Under `stty tostop`, a terminal lets the write pass if SIGTTOU is blocked.
    const BlockedSignals blocked(SIGTTOU);
    write_error(text);
}

}  // namespace anycl::os
