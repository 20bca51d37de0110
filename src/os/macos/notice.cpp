#include "os/notice.hpp"

#include <algorithm>
#include <cstdio>
#include <span>

#include <mach/mach.h>
#include <malloc/malloc.h>

#include "text/strings.hpp"

namespace anycl::os {
namespace {

bool has_zone_named(const std::string& name) {
    vm_address_t* zones = nullptr;
    unsigned count = 0;
    if (malloc_get_all_zones(mach_task_self(), nullptr, &zones, &count) != KERN_SUCCESS)
        return false;
    return std::ranges::any_of(std::span(zones, count), [&name](vm_address_t zone) {
        const char* found = malloc_get_zone_name(reinterpret_cast<malloc_zone_t*>(zone));
        return found && name == found;
    });
}

}  // namespace

// A claim is an empty, named zone of malloc's. Any code in the process can see it, it survives
// fork() but not execve(), and it takes neither a descriptor nor a variable from the program.
bool claim_once(std::string_view name) {
    const auto mark = text::concat("anycl-", name);
    // All copies of anycl share this lock, because it is libc's.
    flockfile(stderr);
    const bool is_first = !has_zone_named(mark);
    if (malloc_zone_t* zone = is_first ? malloc_create_zone(0, 0) : nullptr)
        malloc_set_zone_name(zone, mark.c_str());
    funlockfile(stderr);
    return is_first;
}

}  // namespace anycl::os
