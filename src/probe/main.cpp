#include "os/self.hpp"
#include "probe/probe.hpp"

int main(int argc, char** argv) {
    const auto arguments = anycl::os::program_arguments(argc, argv);
    return anycl::probe::run_command_line(std::span(arguments).subspan(1));
}
