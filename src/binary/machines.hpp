// The processors that have names here. Files for others are read too, and go by their number.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace anycl::binary {

struct Machine {
    std::string_view name;
    int bits = 0;
    bool big_endian = false;
    std::uint16_t elf_code = 0;
    std::uint16_t pe_code = 0;
    /// The type of the relocation that copies a library's variable into the program.
    std::uint32_t copy_relocation = UINT32_MAX;
    /// Debian's name for the architecture's library folders.
    std::string_view multiarch;
    /// The path of glibc's dynamic linker.
    std::string_view interpreter;
};

inline constexpr Machine machines[] = {
    {"x86-64", 64, false, 62, 0x8664, 5, "x86_64-linux-gnu", "/lib64/ld-linux-x86-64.so.2"},
    {"x32", 32, false, 62, 0, 5, "x86_64-linux-gnux32", "/libx32/ld-linux-x32.so.2"},
    {"i386", 32, false, 3, 0x14C, 5, "i386-linux-gnu", "/lib/ld-linux.so.2"},
    {"aarch64", 64, false, 183, 0xAA64, 1024, "aarch64-linux-gnu", "/lib/ld-linux-aarch64.so.1"},
    {"arm", 32, false, 40, 0x1C4, 20, "arm-linux-gnueabihf", "/lib/ld-linux-armhf.so.3"},
    {"ppc64le", 64, false, 21, 0, 19, "powerpc64le-linux-gnu", "/lib64/ld64.so.2"},
    {"ppc64", 64, true, 21, 0, 19, "powerpc64-linux-gnu", "/lib64/ld64.so.1"},
    {"ppc", 32, true, 20, 0, 19, "powerpc-linux-gnu", "/lib/ld.so.1"},
    {"s390x", 64, true, 22, 0, 9, "s390x-linux-gnu", "/lib/ld64.so.1"},
    {"riscv64", 64, false, 243, 0x5064, 4, "riscv64-linux-gnu", "/lib/ld-linux-riscv64-lp64d.so.1"},
    {"loongarch64", 64, false, 258, 0x6264, 4, "loongarch64-linux-gnu",
     "/lib64/ld-linux-loongarch-lp64d.so.1"},
    {"mips64el", 64, false, 8, 0, 126, "mips64el-linux-gnuabi64", "/lib64/ld.so.1"},
    {"mipsel", 32, false, 8, 0, 126, "mipsel-linux-gnu", "/lib/ld.so.1"},
};

/// Returns why a file cannot be loaded into a process, in words that follow its path, or an empty
/// string if it can.
inline std::string machine_mismatch(const std::string& file, const std::string& process) {
    return file == process ? "" : "is for " + file + ", not " + process;
}

}  // namespace anycl::binary
