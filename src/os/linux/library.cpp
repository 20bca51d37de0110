#include "os/library.hpp"

#include <link.h>

#include "os/paths.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

/// Returns the file that the kernel has mapped at `address`. The linker's name for it may be
/// relative to a working directory that the program has left.
std::string mapped_file(const void* address) {
    const auto wanted = reinterpret_cast<std::uintptr_t>(address);
    for (const auto& line : text::split(read_file("/proc/self/maps", 64 << 20).value, "\n")) {
        const auto range = text::split(line.substr(0, line.find(' ')), "-");
        if (range.size() == 2 && text::contains(line, "/") &&
            text::parse<std::uintptr_t>(range[0], 16) <= wanted &&
            text::parse<std::uintptr_t>(range[1], 16) > wanted) {
            return line.substr(line.find('/'));
        }
    }
    return {};
}

}  // namespace

std::vector<Module> loaded_modules() {
    const auto add = [](dl_phdr_info* info, std::size_t, void* list) {
        Module module{.path = info->dlpi_name ? info->dlpi_name : "", .base = info->dlpi_addr};
        for (int i = 0; i < info->dlpi_phnum; ++i) {
            const auto& header = info->dlpi_phdr[i];
            if (header.p_type != PT_LOAD) continue;
            const auto begin = info->dlpi_addr + header.p_vaddr;
            module.segments.push_back(
                {begin, begin + header.p_memsz, (header.p_flags & PF_X) != 0});
        }
        static_cast<std::vector<Module>*>(list)->push_back(std::move(module));
        return 0;
    };
    std::vector<Module> modules;
    dl_iterate_phdr(add, &modules);
    return modules;
}

std::string own_module_path() {
    const auto* here = reinterpret_cast<const void*>(&mapped_file);
    const auto modules = loaded_modules();
    const Module* own = module_of(modules, here);
    if (own && is_absolute(own->path)) return real_path(own->path);
    if (auto mapped = mapped_file(here); !mapped.empty()) return mapped;
    return real_path(own && !own->path.empty() ? own->path : program_path());
}

}  // namespace anycl::os
