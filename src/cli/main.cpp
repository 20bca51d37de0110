#include <vector>

#include "cli/arguments.hpp"
#include "os/self.hpp"

int main(int argc, char** argv) {
    const auto arguments = anycl::os::program_arguments(argc, argv);
    std::vector<const char*> pointers;
    for (const auto& argument : arguments) pointers.push_back(argument.c_str());
    return anycl::cli::run_command_line(static_cast<int>(pointers.size()), pointers.data());
}
