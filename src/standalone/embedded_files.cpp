// The assembler reads the files, since a compiler takes minutes over a literal of that size.
#include "standalone/embedded_files.hpp"

// ELF, PE and Mach-O all know .data. The assembler labels are explicit, as 32-bit Windows and macOS
// would put an underscore in front.
#define ANYCL_FILE(label, name, path)                                                           \
    __asm__(".data\n.globl " #label "_begin, " #label "_end\n" #label "_begin: .incbin \"" path \
            "\"\n" #label "_end:\n.text");                                                      \
    extern const char label##_begin[] __asm__(#label "_begin");                                 \
    extern const char label##_end[] __asm__(#label "_end");
#include "embedded_files.inc"
#undef ANYCL_FILE

namespace anycl::standalone {

std::vector<cli::EmbeddedFile> embedded_files() {
    return {
#define ANYCL_FILE(label, name, path) {name, {label##_begin, label##_end}},
#include "embedded_files.inc"
#undef ANYCL_FILE
    };
}

}  // namespace anycl::standalone
