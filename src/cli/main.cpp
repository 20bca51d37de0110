#include "cli/arguments.hpp"
#include "os/self.hpp"

int main(int argc, char** argv) {
    return anycl::cli::run_command_line(anycl::os::program_arguments(argc, argv));
}
