// The standalone command, which is a single file. It is its own probe helper, and embeds the files
// of lib/anycl.
#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/own_files.hpp"
#include "discovery/installation.hpp"
#include "os/self.hpp"
#include "probe/probe.hpp"
#include "standalone/embedded_files.hpp"

int main(int argc, char** argv) {
    using namespace anycl;
    cli::use_embedded_files(standalone::embedded_files());
    const auto arguments = os::program_arguments(argc, argv);
    if (arguments.size() > 1 && arguments[1] == discovery::helper_option)
        return probe::run_command_line(std::span(arguments).subspan(2));
    return cli::run_command_line(arguments);
}
