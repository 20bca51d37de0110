#include "os/library_search.hpp"

#include <dlfcn.h>

#include "os/files.hpp"
#include "os/paths.hpp"

namespace anycl::os {
namespace {

std::vector<std::string> folders_of_linker() {
    void* program = dlopen(nullptr, RTLD_LAZY);
    Dl_serinfo size{};
    if (!program || dlinfo(program, RTLD_DI_SERINFOSIZE, &size) != 0) return {};
    std::vector<Dl_serinfo> storage(size.dls_size / sizeof size + 1, size);
    if (dlinfo(program, RTLD_DI_SERINFO, storage.data()) != 0) return {};
    const Dl_serpath* paths = storage[0].dls_serpath;
    std::vector<std::string> folders;
    folders.reserve(size.dls_cnt);
    for (unsigned i = 0; i < size.dls_cnt; ++i) folders.push_back(absolute_path(paths[i].dls_name));
    return folders;
}

bool is_system_folder(const std::string& folder) {
    const std::string_view rest =
        std::string_view(folder).substr(folder.starts_with("/usr/") ? 4 : 0);
    return rest == "/lib" || rest == "/lib64" || rest == "/lib32" ||
           rest == join("/lib", multiarch_name());
}

}  // namespace

std::string_view multiarch_name() { return ANYCL_MULTIARCH; }

LibrarySearch LibrarySearch::current() {
    // The linker lists its folders in order, but leaves out the cache and does not say where the
    // built-in folders start.
    auto folders = folders_of_linker();
    auto system = folders.end();
    while (system != folders.begin() && is_system_folder(system[-1])) --system;
    return {{folders.begin(), system}, "/etc/ld.so.cache", {system, folders.end()}};
}

}  // namespace anycl::os
