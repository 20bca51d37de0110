#include <stdexcept>

#include "binary/fixtures.hpp"
#include "fuzz/fuzzer.hpp"
#include "os/library_search.hpp"

namespace anycl::fuzz {

std::vector<std::string> seeds() {
    const auto cache = test::library_cache(
        {"/lib/libc.so.6", "/opt/libOpenCL.so.1", "/opt/glibc-hwcaps/x86-64-v2/libOpenCL.so.1"});
    const auto empty_old_table = std::string("ld.so-1.7.0") + std::string(5, 0);
    return {cache, empty_old_table + cache};
}

bool accepts(std::string_view bytes) {
    for (const auto& library : os::parse_library_cache(bytes, "libOpenCL")) {
        if (!library.name.starts_with("libOpenCL")) throw std::logic_error("the prefix is ignored");
    }
    return !os::parse_library_cache(bytes).empty();
}

}  // namespace anycl::fuzz
