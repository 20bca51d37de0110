// What the files and the Mac imply about a process: its program, and the release of macOS.
#include "binary/macho_resolver.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::binary {
namespace {

std::string macos_version_text(std::uint32_t packed) {
    auto release = text::concat(packed >> 16, '.', packed >> 8 & 0xFF);
    return (packed & 0xFF) == 0 ? release : text::concat(release, '.', packed & 0xFF);
}

/// Returns the release of the Mac that is examined, or an empty string.
std::string installed_macos(const FileSystem& file_system) {
    const auto path = file_system.below_root("/System/Library/CoreServices/SystemVersion.plist");
    const auto list = os::read_file(file_system.real_path(path), 65'536).value;
    constexpr std::string_view tag = "<string>";
    const auto start = list.find(tag, list.find("<key>ProductVersion</key>"));
    if (start == std::string::npos) return {};
    const auto rest = list.substr(start + tag.size());
    const auto release = rest.substr(0, rest.find('<'));
    // Every later system gives this number to a process that asks to be deceived.
    return release == "10.16" ? "" : release;
}

}  // namespace

std::optional<std::string> parse_macos_machine(std::string_view name) {
    if (name == "arm64" || name == "aarch64") return "aarch64";
    if (name == "x86_64" || name == "x86-64") return "x86-64";
    if (text::has_word("arm64e i386 ppc ppc64", name)) return std::string(name);
    return std::nullopt;
}

std::optional<std::uint32_t> parse_macos_version(std::string_view release) {
    auto parts = text::split(release, ".");
    if (parts.empty() || parts.size() > 3) return std::nullopt;
    parts.resize(3, "0");
    std::uint32_t packed = 0;
    for (const auto& part : parts) {
        const auto number = text::parse<std::uint8_t>(part);
        if (!number) return std::nullopt;
        packed = packed << 8 | *number;
    }
    return packed;
}

std::string host_of_macho_library(const std::string& path, const Process& process) {
    const FileSystem file_system(process.root);
    MachoFileCache file_cache(file_system);
    const auto is_program = [&](const std::string& candidate) {
        const auto& file = file_cache.get(candidate, Detail::headers, process.machine);
        return file && file.value.type == MachoFile::Type::program;
    };
    if (is_program(path)) return {};
    for (auto folder = os::parent(path); folder != os::parent(folder);
         folder = os::parent(folder)) {
        const auto name = os::file_name(folder);
        if (name.starts_with("python")) {
            auto python = os::join(os::parent(os::parent(folder)), "bin/" + name);
            if (is_program(python) && file_cache.get(path, Detail::symbols, process.machine)
                                          .value.is_python_extension()) {
                return python;
            }
        } else if (name.ends_with(".app")) {
            auto program = os::join(folder, "Contents/MacOS/" + name.substr(0, name.rfind('.')));
            if (is_program(program)) return program;
        }
    }
    return {};
}

void check_macos_versions(MachoImage& image, const Process& process) {
    const auto& given = process.system_version;
    const auto system =
        parse_macos_version(given.empty() ? installed_macos(FileSystem(process.root)) : given);
    for (std::size_t module = 0; module < image.files.size(); ++module) {
        const MachoFile* file = image.files[module];
        if (!file || file->minimum_macos == 0) continue;
        const auto minimum = macos_version_text(file->minimum_macos);
        image.graph.modules[module].minimum_system = minimum;
        // dyld loads such a file, and fails only if a library or symbol turns out to be missing.
        if (system && *system < file->minimum_macos) {
            image.graph.problems.push_back(
                {Problem::Kind::newer_system, Problem::Effect::none, module, module, "", minimum});
        }
    }
}

}  // namespace anycl::binary
