#include "binary/elf_platform.hpp"

#include <algorithm>

#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::binary {
namespace {

/// The levels of the x86-64 psABI, by Linux's names for their features. Each includes the last.
constexpr std::pair<std::string_view, std::string_view> x86_levels[] = {
    {"x86-64-v2", "cx16 lahf_lm popcnt pni sse4_1 sse4_2 ssse3"},
    {"x86-64-v3", "avx avx2 bmi1 bmi2 f16c fma abm movbe xsave"},
    {"x86-64-v4", "avx512f avx512bw avx512cd avx512dq avx512vl"},
};

struct Processor {
    /// The glibc-hwcaps folders whose code the processor can run, best first.
    std::vector<std::string> levels;
    std::string platform;
    /// The parts of the hwcap folder names that glibc tried until 2.36, highest priority first.
    std::vector<std::string> legacy_parts{"tls"};
};

Processor x86_64_processor() {
    const auto facts =
        text::replace_all(os::InputFile("/proc/cpuinfo").read(0, 8192).value, "\n", " ");
    Processor processor;
    for (const auto& [level, features] : x86_levels) {
        const auto is_present = [&](const auto& feature) { return text::has_word(facts, feature); };
        if (!std::ranges::all_of(text::split(features, " "), is_present)) break;
        processor.levels.insert(processor.levels.begin(), text::concat("glibc-hwcaps/", level));
    }
    // glibc has finer names for Intel's processors alone.
    const auto intel_levels = text::has_word(facts, "GenuineIntel") ? processor.levels.size() : 0;
    processor.platform = intel_levels >= 2 ? "haswell" : "x86_64";
    processor.legacy_parts.push_back(processor.platform);
    if (intel_levels >= 3) processor.legacy_parts.emplace_back("avx512_1");
    processor.legacy_parts.emplace_back("x86_64");
    return processor;
}

Processor processor_for(const ElfFile& file) {
    if (file.machine == "x86-64") return x86_64_processor();
    const auto platform = file.machine == "i386" ? "i686" : file.machine;
    return {.platform = platform, .legacy_parts = {"tls", platform}};
}

/// The strings in the dynamic linker's file tell which kinds of subfolder it searches.
std::vector<std::string> subfolders_for(const Processor& processor, std::string_view linker) {
    const bool knows_levels = linker.empty() || text::contains(linker, "glibc-hwcaps");
    auto folders = knows_levels ? processor.levels : std::vector<std::string>{};
    if (!knows_levels || text::contains(linker, "Legacy HWCAP")) {
        const auto& parts = processor.legacy_parts;
        for (auto chosen = (1U << parts.size()) - 1; chosen > 0; --chosen) {
            std::string folder;
            for (std::size_t i = 0; i < parts.size(); ++i) {
                if (chosen >> (parts.size() - 1 - i) & 1) folder = os::join(folder, parts[i]);
            }
            folders.push_back(folder);
        }
    }
    folders.emplace_back();
    return folders;
}

/// Returns Debian's multiarch folder, Fedora's lib64, a biarch lib32, or Arch's plain lib.
std::string lib_folder(const Machine& abi, FileSystem& file_system) {
    for (const auto& lib : {text::concat("lib/", abi.multiarch), text::concat("lib", abi.bits)}) {
        for (const std::string prefix : {"/usr/", "/"}) {
            const auto folder = file_system.below_root(prefix + lib);
            if (file_system.is_folder(folder) &&
                !file_system.is_same_file(folder, file_system.below_root(prefix + "lib"))) {
                return lib;
            }
        }
    }
    return "lib";
}

}  // namespace

ElfPlatform ElfPlatform::of(const ElfFile& first, FileSystem& file_system) {
    constexpr std::size_t largest_linker = 8 << 20;
    const std::string interpreter(first.interpreter.empty() ? first.abi.interpreter
                                                            : first.interpreter);
    const auto linker = file_system.real_path(file_system.below_root(interpreter));
    const auto processor = processor_for(first);
    ElfPlatform platform{
        .lib = lib_folder(first.abi, file_system),
        .name = processor.platform,
        .subfolders = subfolders_for(processor, os::read_file(linker, largest_linker).value)};

    // A glibc with a prefix of its own, as in Nix and Guix, knows nothing of the system's folders.
    const auto is_in = [&](std::string_view start) {
        return linker.starts_with(file_system.below_root(start));
    };
    if (os::is_file(linker) && !is_in("/lib") && !is_in("/usr/lib")) {
        platform.system_folders = {os::parent(linker)};
        return platform;
    }
    platform.cache_file = file_system.below_root("/etc/ld.so.cache");
    platform.system_folders = {file_system.below_root("/" + platform.lib),
                               file_system.below_root("/usr/" + platform.lib)};
    if (platform.lib.starts_with("lib/")) {
        platform.system_folders.push_back(file_system.below_root("/lib"));
        platform.system_folders.push_back(file_system.below_root("/usr/lib"));
    }
    return platform;
}

}  // namespace anycl::binary
