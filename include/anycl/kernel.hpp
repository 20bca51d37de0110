#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include <anycl/detail/number_type.hpp>
#include <anycl/extent.hpp>
#include <anycl/queue.hpp>

namespace anycl {

/// The argument for a `local` parameter.
struct LocalMemory {
    /// The size in bytes.
    std::size_t size = 0;
};

template <typename Element>
LocalMemory local_memory(std::size_t count) {
    return {count * sizeof(Element)};
}

/// The types that a kernel takes by value: numbers, vector types and plain structs. Host pointers
/// and views of host memory would mean nothing on a device, and OpenCL C has no bool parameter.
template <typename Value>
concept KernelValue =
    std::is_trivially_copyable_v<Value> && !std::is_pointer_v<Value> && !std::is_array_v<Value> &&
    !std::is_same_v<Value, bool> && !std::is_same_v<Value, WaitList> &&
    !requires(Value view) { view.size_bytes(); };

namespace detail {

/// An array's memory, on which commands take effect in the order of their calls.
class OrderedMemory : public std::enable_shared_from_this<OrderedMemory> {
public:
    struct Use {
        std::shared_ptr<OrderedMemory> memory;
        /// Whether the kernel's parameter points to const, so that the kernel only reads.
        bool is_const = false;
    };

    /// Calls `enqueue` with `after` and whatever else a command on all of `uses` must wait for.
    virtual Event enqueue_in_order(const Queue& queue, std::span<const Use> uses, WaitList after,
                                   const std::function<Event(WaitList)>& enqueue) const = 0;

protected:
    ~OrderedMemory() = default;
};

}  // namespace detail

/// A view of one kernel argument. It must not outlast the value that it was made from.
class Argument {
public:
    enum class Kind { value, memory, sampler, local, svm, raw };

    /// A number is converted to the parameter's type, if that is known. It is refused if it is out
    /// of range, or if it is a floating-point number and the parameter is an integer.
    template <KernelValue Value>
    Argument(const Value& value)
        : kind_(Kind::value),
          type_(detail::NumberType::of<Value>()),
          data_(&value),
          size_(sizeof value) {}
    Argument(const Memory& memory) : Argument(Kind::memory, &memory.raw(), sizeof(cl_mem)) {}
    Argument(std::nullptr_t) : Argument(Kind::memory, nullptr, sizeof(cl_mem)) {}
    Argument(const Sampler& sampler)
        : Argument(Kind::sampler, &sampler.raw(), sizeof(cl_sampler)) {}
    Argument(LocalMemory local) : Argument(Kind::local, nullptr, local.size) {}
    Argument(const Svm& svm) : Argument(Kind::svm, svm.raw(), 0) {}

    /// `data` and `size` are as for clSetKernelArg. For the kind `svm`, `data` is any address in
    /// shared virtual memory. The kind `raw` is not checked against the parameter.
    Argument(Kind kind, const void* data, std::size_t size)
        : kind_(kind), data_(data), size_(size) {}
    /// Marks `memory` as the memory of an array whose elements have the type `element`.
    Argument(const Argument& memory, detail::OrderedMemory& array, detail::NumberType element)
        : kind_(memory.kind_),
          type_(element),
          data_(memory.data_),
          size_(memory.size_),
          array_(&array) {}

    Kind kind() const { return kind_; }
    const void* data() const { return data_; }
    std::size_t size() const { return size_; }
    /// Returns the type of a number, or of an array's elements.
    detail::NumberType type() const { return type_; }
    /// Returns the array's memory, or null if the argument is not an array.
    detail::OrderedMemory* array() const { return array_; }

private:
    Kind kind_;
    detail::NumberType type_;
    const void* data_;
    std::size_t size_;
    detail::OrderedMemory* array_ = nullptr;
};

template <typename Value>
concept KernelArgument = std::is_convertible_v<const Value&, Argument>;

namespace detail {

/// What the driver reports about one of a kernel's parameters.
struct ParameterInfo {
    Argument::Kind kind = Argument::Kind::raw;
    /// The type of a value, or the type that a pointer points to.
    NumberType type;
    bool is_const = false;
};

}  // namespace detail

/// A kernel. A launch is ordered like any other operation on the arrays among its arguments.
class Kernel : public Handle<cl_kernel, detail::Subject::kernel> {
public:
    Kernel() = default;
    Kernel(cl_kernel raw, Ownership ownership);

    std::string name() const { return info<CL_KERNEL_FUNCTION_NAME>(); }
    std::size_t argument_count() const;
    /// Returns the kind of argument that the parameter takes, or `raw` if the driver does not say.
    Argument::Kind parameter_kind(cl_uint index) const { return parameter(index).kind; }
    const detail::ParameterInfo& parameter(cl_uint index) const;
    /// Returns an independent kernel with the same arguments. It needs OpenCL 2.1.
    Kernel clone() const;

    /// Sets all the arguments and enqueues the kernel, as one step: threads may share a kernel.
    template <KernelArgument... Arguments>
    Event operator()(const Queue& queue, const Range& range, const Arguments&... arguments) const {
        return (*this)(queue, range, WaitList(), arguments...);
    }
    template <KernelArgument... Arguments>
    Event operator()(const Queue& queue, const Range& range, WaitList after,
                     const Arguments&... arguments) const {
        const std::array<Argument, sizeof...(Arguments)> list{Argument(arguments)...};
        return launch(queue, range, list, after);
    }
    /// Like operator(), but for arguments that are known only at run time.
    Event launch(const Queue& queue, const Range& range, std::span<const Argument> arguments,
                 WaitList after = {}) const;
    /// Like launch(), but spares the driver an event, which is a third of a launch's cost on a GPU.
    void launch_without_event(const Queue& queue, const Range& range,
                              std::span<const Argument> arguments, WaitList after = {}) const;

    /// These are the two halves of a launch, for arguments that seldom change. Another thread's
    /// launch may come between them.
    void set_argument(cl_uint index, const Argument& argument) const;
    Event enqueue(const Queue& queue, const Range& range, WaitList after = {}) const;

    /// Returns the result of a query such as CL_KERNEL_ARG_NAME.
    template <cl_uint Query>
    auto argument_info(cl_uint index) const {
        return detail::info<detail::Subject::argument, Query>({raw(), nullptr, index});
    }
    /// Returns the result of a query such as CL_KERNEL_WORK_GROUP_SIZE.
    template <cl_uint Query>
    auto work_group_info(const Device& device) const {
        return detail::info<detail::Subject::work_group, Query>({raw(), device.raw()});
    }

private:
    struct State;
    using Arrays = std::vector<detail::OrderedMemory::Use>;

    Arrays arrays_among(std::span<const Argument> arguments) const;
    void set_unlocked(cl_uint index, const Argument& given) const;
    Event set_and_enqueue(const Queue& queue, const Range& range,
                          std::span<const Argument> arguments, WaitList after,
                          bool wants_event = true) const;
    Event enqueue_unlocked(const Queue& queue, const Range& range, WaitList after,
                           bool wants_event = true) const;

    std::shared_ptr<State> state_;
};

}  // namespace anycl
