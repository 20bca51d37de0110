#include "binary/binary.hpp"

#include <algorithm>

#include "binary/elf_resolver.hpp"
#include "binary/macho_resolver.hpp"
#include "binary/macos_folders.hpp"
#include "binary/pe_resolver.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::binary {
namespace {

os::Outcome<Format> format_of(const std::string& path) {
    const auto start = os::InputFile(path).read(0, 256);
    if (!start) return {.error = start.error};
    const std::string_view bytes = start.value;
    if (bytes.starts_with("\177ELF")) return {Format::elf};
    if (bytes.starts_with("MZ")) return {Format::pe};
    if (has_macho_magic(bytes)) return {Format::macho};
    if (is_java_class(bytes)) return {.error = "is a Java class file"};
    if (bytes.empty()) return {.error = "is empty"};
    if (bytes.starts_with("#!")) {
        const auto program = text::trim(bytes.substr(2, bytes.find('\n') - 2));
        return {.error = text::concat("is a script, run by ", program)};
    }
    if (bytes.starts_with("!<arch>")) return {.error = "is an archive, which is never loaded"};
    return {.error = "is not an ELF, PE or Mach-O file"};
}

Interface interface_of(const ElfFile& file) {
    Interface result{Format::elf,
                     file.machine,
                     file.abi.bits,
                     file.is_program,
                     file.soname,
                     file.needs,
                     {file.versions.begin(), file.versions.end()}};
    for (const auto& [name, found] : file.exports) {
        // The linker adds a symbol for each version, named after it.
        if (name == found.version) continue;
        result.exports.push_back({std::string(name), std::string(found.version)});
    }
    for (const auto& import : file.imports) result.imports.emplace_back(import.name);
    return result;
}

Interface interface_of(const PeFile& file) {
    Interface result{Format::pe, file.machine, file.bits, file.is_program, file.own_name};
    for (const auto& dependency : file.dependencies) {
        result.needs.push_back(dependency.name);
        result.imports.insert(result.imports.end(), dependency.symbols.begin(),
                              dependency.symbols.end());
    }
    for (const auto& [name, forward] : file.exports) {
        if (!name.starts_with('#')) result.exports.push_back({name});
    }
    return result;
}

Interface interface_of(const MachoFile& file) {
    Interface result{Format::macho, file.machine, file.bits, file.type == MachoFile::Type::program,
                     file.install_name};
    for (const auto& library : file.libraries) result.needs.push_back(library.name);
    for (const auto& [name, origin] : file.exports) {
        result.exports.push_back({std::string(without_underscore(name))});
    }
    for (const auto& [import, binding] : file.imports) {
        result.imports.emplace_back(without_underscore(import.name));
    }
    // A symbol that is bound in two ways comes twice, and the map has put the two side by side.
    result.imports.erase(std::ranges::unique(result.imports).begin(), result.imports.end());
    result.slices = file.slices;
    return result;
}

Interface interface_of(Input& input, Format format, const std::string& machine) {
    if (format == Format::elf) return interface_of(read_elf(input, Detail::symbols));
    if (format == Format::pe) return interface_of(read_pe(input, Detail::symbols));
    return interface_of(read_macho(input, Detail::symbols, machine));
}

/// Returns PREFIX/bin/python3.N for an extension module below PREFIX/lib/python3.N.
std::string python_of_elf_module(const std::string& path, const FileSystem& file_system) {
    ElfFileCache file_cache(file_system);
    for (auto folder = os::parent(path); folder != os::parent(folder);
         folder = os::parent(folder)) {
        if (!os::file_name(folder).starts_with("python")) continue;
        auto python = os::join(os::parent(os::parent(folder)), "bin/" + os::file_name(folder));
        const auto& host = file_cache.get(python, Detail::headers);
        if (!host) continue;
        const auto& module = file_cache.get(path, Detail::symbols).value;
        const auto is_entry = [](const auto& entry) { return entry.first.starts_with("PyInit_"); };
        if (host.value.machine == module.machine && !module.is_program &&
            std::ranges::any_of(module.exports, is_entry)) {
            return python;
        }
    }
    return {};
}

os::Outcome<Graph> resolve_target(const std::string& target, bool by_name, Process process) {
    const FileSystem file_system(process.root);
    if (!process.host.empty()) process.host = os::absolute_path(process.host);
    const auto& first = by_name ? process.host : target;
    const auto format = format_of(file_system.real_path(first));
    if (!format && is_known_macos_library(first) && !os::exists(first)) {
        return {.error = first + " has no file to read: macOS keeps it in its shared cache"};
    }
    if (!format) return {.error = text::concat(first, ' ', format.error)};
    if (!process.host.empty()) {
        const auto host = format_of(file_system.real_path(process.host));
        if (!host) return {.error = text::concat(process.host, ' ', host.error)};
        if (host.value != format.value) {
            const bool has_pe = host.value == Format::pe || format.value == Format::pe;
            return {.error = text::concat(process.host, " cannot load ", target, ": one is for ",
                                          has_pe ? "Windows" : "macOS", ", and the other is not")};
        }
    }
    try {
        if (format.value == Format::pe) return {resolve_pe(target, by_name, process)};
        if (format.value == Format::macho) {
            if (process.host.empty()) process.host = host_of_macho_library(target, process);
            return {resolve_macho(target, by_name, process)};
        }
        if (process.host.empty()) process.host = python_of_elf_module(target, file_system);
        return {resolve_elf(target, by_name, process)};
    } catch (const BadFile& fault) {
        return {.error = text::concat(target, ' ', fault.what())};
    }
}

}  // namespace

os::Outcome<Interface> read_interface(const std::string& path, const std::string& machine) {
    const auto format = format_of(path);
    if (!format) return {.error = format.error};
    try {
        const os::InputFile file(path);
        Input input(file);
        auto result = interface_of(input, format.value, machine);
        std::ranges::sort(result.exports);
        return {std::move(result)};
    } catch (const BadFile& fault) {
        return {.error = fault.what()};
    }
}

os::Outcome<Graph> resolve(const std::string& path, const Process& process) {
    return resolve_target(os::absolute_path(path), false, process);
}

os::Outcome<Graph> resolve_name(const std::string& name, const Process& process) {
    if (process.host.empty()) return {.error = text::concat("no program is given to open ", name)};
    return resolve_target(name, true, process);
}

}  // namespace anycl::binary
