// One call of the program as a value, which a layer can read, change and pass on.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>

#include "layers/signature.hpp"

namespace anycl::layers {

/// Holds any argument or result.
using Word = std::uint64_t;

template <typename Value>
Word to_word(Value value) {
    if constexpr (std::is_pointer_v<Value>) {
        return reinterpret_cast<std::uintptr_t>(value);
    } else {
        return static_cast<Word>(value);
    }
}

template <typename Value>
Value from_word(Word word) {
    if constexpr (std::is_pointer_v<Value>) {
        return reinterpret_cast<Value>(static_cast<std::uintptr_t>(word));
    } else {
        return static_cast<Value>(word);
    }
}

class Call {
public:
    std::size_t slot = 0;
    std::array<Word, most_parameters> arguments{};
    Word result = 0;
    /// The error code, whether the function returns it or stores it.
    cl_int error = CL_SUCCESS;

    const Signature& signature() const { return signature_of(slot); }
    Action action() const { return signature().action; }
    bool succeeded() const { return error == CL_SUCCESS; }

    /// Calls the next layer or the driver, and sets `result` and `error`.
    void forward();
    /// Gives a call that is not forwarded its error code, and no object as its result.
    void conclude(cl_int code);

    bool has(Role role) const { return index_of(role) < most_parameters; }
    /// Returns the argument in that role, or zero if the function has none.
    template <typename Value = Word>
    Value get(Role role) const {
        const std::size_t index = index_of(role);
        return from_word<Value>(index < most_parameters ? arguments[index] : 0);
    }
    template <typename Value>
    void set(Role role, Value value) {
        arguments.at(index_of(role)) = to_word(value);
    }

    /// Returns the first argument of that type, or null.
    template <typename Handle>
    Handle object() const {
        return from_word<Handle>(first_object(kind_of<Handle>));
    }
    /// Returns the object that the argument at `index` names, or the list of them.
    std::span<void* const> objects_at(std::size_t index, void*& storage) const;
    std::span<const cl_event> wait_list() const;

    /// Returns all arguments with their types, for code that serves one function.
    template <typename Result, typename... Arguments>
    std::tuple<Arguments...> as(Result (CL_API_CALL* api::Table::*)(Arguments...)) const {
        return [this]<std::size_t... Index>(std::index_sequence<Index...>) {
            return std::tuple(from_word<Arguments>(arguments[Index])...);
        }(std::index_sequence_for<Arguments...>());
    }

    /// Answers a query in the driver's place.
    void answer(const void* value, std::size_t size);
    template <typename Value>
    void answer(const Value& value) {
        answer(&value, sizeof value);
    }

private:
    std::size_t index_of(Role role) const;
    Word first_object(ObjectKind kind) const;
};

/// A layer gets each call, and forwards it or answers it.
class Layer {
public:
    virtual ~Layer() = default;
    virtual void intercept(Call& call) = 0;
};

/// Makes `layer` the one that this module's table leads to, and returns that table. The slots of
/// `next` must all be safe to call.
const api::Table& install(Layer& layer, const api::Table& next);

/// Returns the functions below the layer, for calls of its own.
const api::Table& below();
/// Returns the functions that enter the layer.
const api::Table& own_table();

}  // namespace anycl::layers
