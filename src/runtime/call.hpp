// The library's one way to call OpenCL. It refuses after a fork, and turns codes into exceptions.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <anycl/error.hpp>
#include <anycl/event.hpp>

#include "dispatch/calls.hpp"
#include "dispatch/startup.hpp"

namespace anycl::runtime {

[[noreturn]] void throw_forked(const char* call);
[[noreturn]] void throw_error(const char* call, cl_int code);

inline void refuse_after_fork(const char* call) {
    if (dispatch::is_forked_after_startup()) throw_forked(call);
}

/// The number of calls by which this library has enqueued a command, on any queue.
inline std::atomic<std::uint64_t> enqueue_count = 0;

/// A thread's last command, with its event if known, and the enqueue_count that it led to.
struct LastEnqueue {
    cl_command_queue queue = nullptr;
    cl_event event = nullptr;
    std::uint64_t count = 0;
};
inline thread_local LastEnqueue last_enqueue;

/// Must precede each call that enqueues a command. The queue is that call's first argument.
void note_enqueue(cl_command_queue queue, const auto&...) {
    last_enqueue = {queue, nullptr, ++enqueue_count};
}

template <typename Function, bool Enqueues = false>
struct Call {
    const char* name;
    Function function;

    /// Returns the function's own result, for a caller that explains failures itself.
    auto attempt(auto... arguments) const {
        refuse_after_fork(name);
        if constexpr (Enqueues) note_enqueue(arguments...);
        return function(arguments...);
    }

    void check(cl_int code) const {
        if (code != CL_SUCCESS) throw_error(name, code);
    }

    /// Calls a function that returns an error code.
    void operator()(auto... arguments) const { check(attempt(arguments...)); }

    /// Calls a function whose last parameter receives the error code.
    auto create(auto... arguments) const {
        cl_int code = CL_SUCCESS;
        const auto result = attempt(arguments..., &code);
        check(code);
        return result;
    }

    /// Calls a function whose last parameters are a wait list and an event.
    Event enqueue(WaitList after, auto... arguments) const {
        cl_event event = nullptr;
        (*this)(arguments..., after.size(), after.raw(), &event);
        last_enqueue.event = event;
        return {event, Ownership::adopt};
    }

    /// Calls a function whose last parameters are a capacity, an array and a count.
    template <typename Element>
    std::vector<Element> list(auto... arguments) const {
        cl_uint count = 0;
        (*this)(arguments..., 0U, nullptr, &count);
        std::vector<Element> elements(count);
        if (count > 0) (*this)(arguments..., count, elements.data(), nullptr);
        return elements;
    }
};

/// Makes the Call of an OpenCL function: `ANYCL_CALL(clFinish)(queue)`.
#define ANYCL_CALL(function)                                                       \
    (::anycl::runtime::Call<decltype(&::function),                                 \
                            std::string_view(#function).starts_with("clEnqueue")>{ \
        #function, ::anycl::dispatch::calls.function})

/// Returns the result of `query`, or nothing if it throws an Error. It serves for details that only
/// improve a message or a check.
template <typename Query>
auto if_known(const Query& query) -> std::optional<decltype(query())> {
    try {
        return query();
    } catch (const Error&) {
        return std::nullopt;
    }
}

template <typename Wrapper, typename Raw>
std::vector<Wrapper> wrap_all(const std::vector<Raw>& handles, Ownership ownership) {
    std::vector<Wrapper> wrappers;
    wrappers.reserve(handles.size());
    for (const Raw handle : handles) wrappers.emplace_back(handle, ownership);
    return wrappers;
}

/// Turns wrappers into the count and the array of handles that OpenCL takes.
template <typename Raw>
class RawList {
public:
    template <typename Wrapper>
    explicit RawList(const std::vector<Wrapper>& wrappers) {
        for (const Wrapper& wrapper : wrappers) handles_.push_back(wrapper.raw());
    }

    cl_uint size() const { return static_cast<cl_uint>(handles_.size()); }
    const Raw* data() const { return handles_.empty() ? nullptr : handles_.data(); }

private:
    std::vector<Raw> handles_;
};

}  // namespace anycl::runtime
