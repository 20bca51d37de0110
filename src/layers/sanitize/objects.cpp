#include "layers/sanitize/objects.hpp"

#include "text/strings.hpp"

namespace anycl::layers::sanitize {
namespace {

constexpr std::size_t most_remembered = 4096;

}  // namespace

std::string title_of(const Object& object) {
    if (object.kind == ObjectKind::kernel) return static_cast<const Kernel&>(object).facts->title();
    if (object.kind == ObjectKind::queue)
        return text::concat("queue ", static_cast<const Queue&>(object).number);
    if (object.kind == ObjectKind::memory) {
        const auto& allocation = static_cast<const Memory&>(object).allocation;
        const bool is_part = object.parent && object.parent->kind == ObjectKind::memory;
        if (allocation) return (is_part ? "a sub-buffer of " : "") + allocation->title;
    }
    return text::concat(object.kind == ObjectKind::event ? "an " : "a ", name_of(object.kind));
}

Context* context_of(Object& object) {
    if (object.kind == ObjectKind::context) return static_cast<Context*>(&object);
    return object.parent ? context_of(*object.parent) : nullptr;
}

const Memory* guarded_root_of(const Memory& memory) {
    if (memory.guarded) return &memory;
    const bool is_part = memory.parent && memory.parent->kind == ObjectKind::memory;
    return is_part ? guarded_root_of(static_cast<const Memory&>(*memory.parent)) : nullptr;
}

std::shared_ptr<Object> Registry::find(const void* handle, ObjectKind kind) const {
    const auto& objects = objects_[static_cast<std::size_t>(kind)];
    const auto found = objects.find(handle);
    return found != objects.end() ? found->second : nullptr;
}

void Registry::add(const std::shared_ptr<Object>& object) {
    if (object->parent) ++object->parent->holders;
    objects_[static_cast<std::size_t>(object->kind)][object->handle] = object;
    count(*object, 1);
}

void Registry::retain(Object& object) {
    if (!object.is_gone() && object.references++ == 0) count(object, 1);
}

Objects Registry::release(const std::shared_ptr<Object>& object, PlaceId place) {
    if (object->references == 0) return {};
    if (--object->references > 0) return {};
    object->released = place;
    count(*object, -1);
    return bury(object);
}

Objects Registry::drop_holder(const std::shared_ptr<Object>& object) {
    --object->holders;
    return bury(object);
}

void Registry::count(const Object& object, std::int64_t change) {
    sink_.send(message::Counted{object.kind, object.created, change,
                                change * static_cast<std::int64_t>(object.bytes)});
}

Objects Registry::bury(std::shared_ptr<Object> object) {
    Objects buried;
    for (; object && object->is_gone(); object = object->parent) {
        buried.push_back(gone_.emplace_back(object));
        if (object->parent) --object->parent->holders;
    }
    for (; gone_.size() > most_remembered; gone_.pop_front()) {
        const Object& oldest = *gone_.front();
        if (find(oldest.handle, oldest.kind) == gone_.front())
            objects_[static_cast<std::size_t>(oldest.kind)].erase(oldest.handle);
    }
    return buried;
}

}  // namespace anycl::layers::sanitize
