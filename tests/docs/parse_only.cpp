// Takes the arguments of `anycl`, and fails if they are wrong, without doing what they ask.
#include <exception>
#include <iostream>

#include "cli/arguments.hpp"

int main(int argc, char** argv) try {
    return anycl::cli::parse_command_line(argc, argv) ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
