// The sanitizer's record of each object that the program has made. The sanitizer's lock guards the
// members that change.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <thread>
#include <unordered_map>

#include "layers/messages.hpp"
#include "layers/sanitize/accesses.hpp"
#include "layers/sanitize/guard_zones.hpp"
#include "layers/sanitize/kernel_facts.hpp"
#include "layers/sanitize/ordering.hpp"

namespace anycl::layers::sanitize {

struct Launch;

struct Object {
    virtual ~Object() = default;

    ObjectKind kind = ObjectKind::none;
    void* handle = nullptr;
    /// The object that this one keeps alive, as a kernel does its program.
    std::shared_ptr<Object> parent;
    /// The program's own references.
    std::int64_t references = 1;
    /// The children and the callbacks that keep this object alive.
    std::int64_t holders = 0;
    std::uint64_t bytes = 0;
    PlaceId created = 0;
    PlaceId released = 0;

    bool is_gone() const { return references == 0 && holders == 0; }
};

struct Context : Object {
    std::shared_ptr<GuardZones> guard_zones;
    /// After a kernel has killed the context, its calls fail for that one reason.
    bool has_died = false;
};

struct Queue : Object {
    std::uint32_t number = 0;
    bool is_on_cpu = false;
    std::shared_ptr<QueueOrder> order;
    std::optional<std::thread::id> thread;
    bool has_several_threads = false;

    void note_thread() {
        const auto caller = std::this_thread::get_id();
        has_several_threads = has_several_threads || (thread && thread != caller);
        thread = caller;
    }
};

struct Memory : Object {
    /// This is null for memory whose contents are not followed, such as a pipe or GL's.
    std::shared_ptr<Allocation> allocation;
    /// The object's part of that allocation.
    Extent extent;
    cl_mem_flags flags = 0;
    /// This is set for a buffer that is secretly the middle of a larger one.
    std::optional<GuardedBuffer> guarded;
    /// The driver does not know the parent of a sub-buffer that was made from the whole.
    cl_mem retained_parent = nullptr;
    /// A guarded buffer was created with a list of no properties, which is not the same as none.
    bool has_empty_properties = false;
    bool has_destructor_callback = false;
    bool is_in_quarantine = false;
};

struct Program : Object {
    std::shared_ptr<ProgramFacts> facts;
};

struct Argument {
    bool is_set = false;
    std::shared_ptr<Memory> memory;
    /// The bytes of any other value.
    std::string value;
};

struct Kernel : Object {
    std::shared_ptr<const KernelFacts> facts;
    std::vector<Argument> arguments;
};

struct Event : Object {
    std::shared_ptr<Step> step;
    std::weak_ptr<Launch> launch;
};

using Objects = std::vector<std::shared_ptr<Object>>;

/// Returns a text such as "buffer 3" or "kernel 'axpy'".
std::string title_of(const Object& object);
/// Returns the context that an object belongs to, or null if that was made unseen.
Context* context_of(Object& object);

/// Returns the guarded buffer that the memory is, or is a part of, or else null.
const Memory* guarded_root_of(const Memory& memory);

/// Counts references as the program does. It remembers the last objects that are gone, until the
/// driver hands out their addresses again.
class Registry {
public:
    explicit Registry(Sink& sink) : sink_(sink) {}

    std::shared_ptr<Object> find(const void* handle, ObjectKind kind) const;
    template <typename Record, typename Handle>
    std::shared_ptr<Record> find(Handle handle) const {
        return std::static_pointer_cast<Record>(find(handle, kind_of<Handle>));
    }

    /// Calls `visit(object)` for each object that a call's arguments name. The object is null
    /// if it is not known.
    void for_each_operand(const Call& call, auto visit) const {
        const auto parameters = call.signature().parameters;
        for (std::size_t index = 0; index < parameters.size(); ++index) {
            void* storage = nullptr;
            for (const void* handle : call.objects_at(index, storage))
                visit(find(handle, parameters[index].type.kind));
        }
    }

    void add(const std::shared_ptr<Object>& object);
    void retain(Object& object);
    /// These return the objects that are gone as a result, children first.
    Objects release(const std::shared_ptr<Object>& object, PlaceId place);
    Objects drop_holder(const std::shared_ptr<Object>& object);

private:
    void count(const Object& object, std::int64_t change);
    Objects bury(std::shared_ptr<Object> object);

    Sink& sink_;
    /// There is a map for each kind, since a direct driver may number each kind from 1.
    std::array<std::unordered_map<const void*, std::shared_ptr<Object>>, object_kind_count>
        objects_;
    std::deque<std::shared_ptr<Object>> gone_;
};

}  // namespace anycl::layers::sanitize
