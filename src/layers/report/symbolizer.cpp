#include "layers/report/symbolizer.hpp"

#include <algorithm>

#include "api/constants.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/process.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::layers::report {
namespace {

bool is_module_of_anycl(const std::string& module) {
    const auto name = text::lower(os::file_name(module));
    return name.starts_with("libopencl") || name == "opencl.dll" || is_anycl_library(module);
}

bool is_library_header(std::string_view line) {
    return std::ranges::any_of(
        std::array{"/usr/include/", "/include/c++/", "/include/anycl/", "/CL/cl", "/CL/opencl"},
        [line](const char* part) { return text::contains(line, part); });
}

std::string without_working_folder(const std::string& line) {
    const auto folder = os::real_path(".") + '/';
    return line.starts_with(folder) ? line.substr(folder.size()) : line;
}

}  // namespace

bool is_anycl_library(const std::string& module) {
    const auto name = os::file_name(module);
    return name.starts_with("libanycl.") ||
           (name.starts_with("_core.") && os::file_name(os::parent(module)) == "anycl");
}

Symbolizer::Symbolizer(const std::vector<const message::PlaceFound*>& places) {
    const auto environment = os::current_environment();
    auto program = os::find_program("addr2line", environment);
    if (program.empty()) program = os::find_program("llvm-addr2line", environment);
    // An offset in a DLL is not the address that these programs expect.
    if (program.empty() || !os::is_linux()) return;

    std::map<std::string, std::set<std::uint64_t>> wanted;
    for (const auto* place : places) {
        for (const auto& [module, offset] : place->frames) {
            if (!is_module_of_anycl(module)) wanted[module].insert(offset);
        }
    }
    for (const auto& [module, offsets] : wanted) look_up(program, module, offsets);
}

void Symbolizer::look_up(const std::string& program, const std::string& module,
                         const std::set<std::uint64_t>& offsets) {
    os::Command command{{program, "--addresses", "--inlines", "--exe=" + module},
                        os::current_environment(),
                        os::Seconds(20)};
    // With this variable, they would download debug information.
    command.environment.unset("DEBUGINFOD_URLS");
    for (const std::uint64_t offset : offsets)
        command.arguments.push_back(api::hexadecimal(offset));
    std::uint64_t offset = 0;
    for (const auto& line : text::split(os::run(command).output, "\n")) {
        if (line.starts_with("0x")) {
            offset = text::parse<std::uint64_t>(line.substr(2), 16).value_or(0);
        } else if (!line.starts_with("??") && !line.ends_with(":?") && !line.ends_with(":0")) {
            lines_[{module, offset}].push_back(line.substr(0, line.find(" (discriminator")));
        }
    }
}

std::vector<std::string> Symbolizer::lines_of(const message::PlaceFound& place) const {
    if (!place.script_line.empty()) return {without_working_folder(place.script_line)};
    std::vector<std::string> lines;
    const std::string* first_module = nullptr;
    for (const auto& [module, offset] : place.frames) {
        if (is_module_of_anycl(module)) continue;
        // The script's line could not be had, and the interpreter's own would tell nothing.
        if (text::contains(os::file_name(module), "python")) break;
        const auto known = lines_.find({module, offset});
        // The caller is worth showing only if it has a line, and is not the C library's start-up.
        if (!lines.empty() && (known == lines_.end() || *first_module != module)) break;
        if (known == lines_.end())
            return {text::concat(os::file_name(module), '+', api::hexadecimal(offset))};
        first_module = &module;
        for (const auto& line : known->second) {
            if (!is_library_header(line) && lines.size() < 2)
                lines.push_back(without_working_folder(line));
        }
    }
    return lines;
}

}  // namespace anycl::layers::report
