// The portable part of library.hpp, built on each system's own part.
#include "os/library.hpp"

#include <algorithm>

namespace anycl::os {

bool Module::holds(const void* address) const {
    const auto at = reinterpret_cast<std::uintptr_t>(address);
    return std::ranges::any_of(segments,
                               [at](auto part) { return at >= part.begin && at < part.end; });
}

bool Module::holds_code(const void* address) const {
    const auto at = reinterpret_cast<std::uintptr_t>(address);
    return std::ranges::any_of(
        segments, [at](auto part) { return part.executable && at >= part.begin && at < part.end; });
}

const Module* module_of(const std::vector<Module>& modules, const void* address) {
    const auto found = std::ranges::find_if(
        modules, [address](const Module& module) { return module.holds(address); });
    return found == modules.end() ? nullptr : &*found;
}

bool is_called_from(const std::string& path) {
    const auto modules = loaded_modules();
    return std::ranges::any_of(callers(), [&](const void* frame) {
        const Module* module = module_of(modules, frame);
        return module && is_same_file(module->path, path);
    });
}

}  // namespace anycl::os
