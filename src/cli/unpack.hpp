// `anycl unpack FOLDER`
#pragma once

#include <string>

namespace anycl::cli {

struct UnpackOptions {
    std::string folder;
};

int execute(const UnpackOptions& options);

}  // namespace anycl::cli
