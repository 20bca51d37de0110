#include "layers/sanitize/places.hpp"

#include "os/library.hpp"
#include "os/self.hpp"

namespace anycl::layers::sanitize {
namespace {

/// This reaches through the layer, the loader and the array engine.
constexpr std::size_t most_frames = 32;
/// A recursive program may have any number of stacks.
constexpr std::size_t most_places = 50'000;

std::vector<message::Frame> frames_of(const std::vector<const void*>& stack) {
    static const auto* const program = new std::string(os::real_path(os::program_path()));
    const auto modules = os::loaded_modules();
    const os::Module* own = os::module_of(modules, reinterpret_cast<const void*>(&frames_of));
    std::vector<message::Frame> frames;
    for (const void* address : stack) {
        const os::Module* module = os::module_of(modules, address);
        if (!module || module == own) continue;
        // A return address lies just past its call.
        frames.push_back({module->path.empty() ? *program : os::absolute_path(module->path),
                          reinterpret_cast<std::uintptr_t>(address) - 1 - module->base});
    }
    return frames;
}

}  // namespace

PlaceId Places::current() {
    auto line = current_python_line();
    auto stack = line.empty() ? os::callers(most_frames) : std::vector<const void*>();
    std::unique_lock lock(mutex_);
    const std::size_t count = script_lines_.size() + stacks_.size();
    if (count == most_places && !stacks_.contains(stack) && !script_lines_.contains(line)) return 0;
    PlaceId& known = line.empty() ? stacks_[stack] : script_lines_[line];
    if (known != 0) return known;
    const PlaceId place = known = static_cast<PlaceId>(count + 1);
    // The dynamic linker's lock is needed next, and a library's constructor may call OpenCL.
    lock.unlock();
    sink_.send(message::PlaceFound{place, std::move(line), frames_of(stack)});
    return place;
}

}  // namespace anycl::layers::sanitize
