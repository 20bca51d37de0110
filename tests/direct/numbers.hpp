// Turns an ICD's handles into small numbers and back. Each kind of object counts from 1, so a
// buffer, a kernel and an integer argument can all have the same value.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <tuple>
#include <vector>

#include "api/functions.hpp"

namespace anycl::test::direct {

template <typename Type, typename... Candidates>
concept OneOf = (std::same_as<Type, Candidates> || ...);
template <typename Type>
concept Handle = OneOf<Type, cl_platform_id, cl_device_id, cl_context, cl_command_queue, cl_mem,
                       cl_sampler, cl_program, cl_kernel, cl_event>;

/// A number comes back whenever the ICD reuses an address.
template <Handle Kind>
class Numbers {
public:
    /// It is never destroyed, as late destructors still call OpenCL.
    static Numbers& all() {
        static auto* const numbers = new Numbers;
        return *numbers;
    }

    Kind number_of(Kind object) {
        const std::scoped_lock lock(mutex_);
        const auto [place, is_new] = numbers_.emplace(object, first + objects_.size());
        if (is_new) objects_.push_back(object);
        return reinterpret_cast<Kind>(place->second);
    }

    Kind object_of(Kind number) {
        const std::scoped_lock lock(mutex_);
        const auto index = reinterpret_cast<std::uintptr_t>(number) - first;
        return index < objects_.size() ? objects_[index] : nullptr;
    }

private:
    /// The platform has the number of Apple's.
    static constexpr std::uintptr_t first = std::same_as<Kind, cl_platform_id> ? 0x7fff0000 : 1;

    std::mutex mutex_;
    std::map<Kind, std::uintptr_t> numbers_;
    std::vector<Kind> objects_;
};

template <Handle Kind>
Kind number_of(Kind object) {
    return object ? Numbers<Kind>::all().number_of(object) : nullptr;
}

/// Returns null for a number that was never given out.
template <Handle Kind>
Kind object_of(Kind number) {
    return Numbers<Kind>::all().object_of(number);
}

/// Holds one argument as the ICD gets it. `count` is the last cl_uint before it.
template <typename Value>
struct Translated {
    Translated(Value own, cl_uint& count) : value(own) {
        if constexpr (Handle<Value>) value = object_of(own);
        if constexpr (std::same_as<Value, cl_uint>) count = own;
    }
    Value get() const { return value; }
    void hand_back() const {}

    Value value;
};

template <Handle Kind>
struct Translated<const Kind*> {
    Translated(const Kind* own, cl_uint count) : objects(own ? count + 1 : 0) {
        for (cl_uint i = 0; own && i < count; ++i) objects[i] = object_of(own[i]);
    }
    const Kind* get() const { return objects.empty() ? nullptr : objects.data(); }
    void hand_back() const {}

    std::vector<Kind> objects;
};

template <Handle Kind>
struct Translated<Kind*> {
    Translated(Kind* own, cl_uint count)
        : numbers(own), objects(std::same_as<Kind, cl_event> ? 1 : count + 1) {}
    Kind* get() { return numbers ? objects.data() : nullptr; }
    void hand_back() const {
        for (std::size_t i = 0; i < objects.size() && objects[i]; ++i)
            numbers[i] = number_of(objects[i]);
    }

    Kind* numbers;
    std::vector<Kind> objects;
};

/// Calls a function of the ICD with objects for numbers, and gives numbers for its objects.
template <typename Result, typename... Parameters>
Result relay(Result(CL_API_CALL* function)(Parameters...),
             std::type_identity_t<Parameters>... arguments) {
    [[maybe_unused]] cl_uint count = 0;
    std::tuple<Translated<Parameters>...> translated{Translated<Parameters>(arguments, count)...};
    const auto call = [function](auto&... each) {
        const Result result = function(each.get()...);
        (each.hand_back(), ...);
        return result;
    };
    const Result result = std::apply(call, translated);
    if constexpr (Handle<Result>) return number_of(result);
    return result;
}

}  // namespace anycl::test::direct
