#include "os/library.hpp"

#include <dlfcn.h>
#include <unwind.h>

namespace anycl::os {
namespace {

void* look_up(void* handle, const char* name) {
    void* address = dlsym(handle, name);
    if (!address) dlerror();  // or the host would find our error in its next dlerror()
    return address;
}

}  // namespace

Outcome<Library> Library::open(const std::string& path, Scope scope) {
    Library library;
    const int visibility = scope == Scope::global ? RTLD_GLOBAL : RTLD_LOCAL;
    library.handle_ = dlopen(path.c_str(), RTLD_LAZY | visibility);
    if (library.handle_) return {library};
    const char* error = dlerror();
    return {.error = error ? error : "the dynamic linker gave no reason"};
}

void* Library::symbol(const char* name) const { return handle_ ? look_up(handle_, name) : nullptr; }

void* global_symbol(const char* name) { return look_up(RTLD_DEFAULT, name); }

std::vector<const void*> callers(std::size_t most) {
    std::vector<const void*> frames;
    frames.reserve(most);
    const auto add = [](_Unwind_Context* context, void* list) {
        auto& addresses = *static_cast<std::vector<const void*>*>(list);
        addresses.push_back(reinterpret_cast<const void*>(_Unwind_GetIP(context)));
        return addresses.size() < addresses.capacity() ? _URC_NO_REASON : _URC_END_OF_STACK;
    };
    _Unwind_Backtrace(add, &frames);
    return frames;
}

}  // namespace anycl::os
