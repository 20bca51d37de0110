#include <cstdint>
#include <cstdio>

#include "fuzz/fuzzer.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

using namespace anycl;

/// Puts the seeds into the corpus, which is the first folder among the arguments.
// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer's signature
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    for (int i = 1; i < *count; ++i) {
        if (!os::is_folder((*arguments)[i])) continue;
        for (const auto& seed : fuzz::seeds()) {
            const auto path = os::join((*arguments)[i], text::checksum(seed));
            const auto error = os::write_file(path, seed);
            if (!error.empty()) std::fprintf(stderr, "%s %s\n", path.c_str(), error.c_str());
        }
        break;
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    fuzz::accepts({reinterpret_cast<const char*>(bytes), size});
    return 0;
}
