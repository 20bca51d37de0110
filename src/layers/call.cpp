#include "layers/call.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace anycl::layers {
namespace {

constinit api::Table next_table{};
constinit std::atomic<Layer*> installed{nullptr};

void run_layer(Call& call) {
    auto* const error_code = call.get<cl_int*>(Role::error_code);
    installed.load()->intercept(call);
    if (error_code) *error_code = call.error;
}

/// Converts between a function's C signature and a Call.
template <auto Member, std::size_t Slot>
struct Thunk;

template <typename Result, typename... Arguments,
          Result (CL_API_CALL* api::Table::*Member)(Arguments...), std::size_t Slot>
struct Thunk<Member, Slot> {
    static Result CL_API_CALL enter(Arguments... arguments) {
        Call call{Slot, {to_word(arguments)...}};
        run_layer(call);
        if constexpr (!std::is_void_v<Result>) return from_word<Result>(call.result);
    }

    static Word leave(const Word* words) {
        return leave(words, std::index_sequence_for<Arguments...>());
    }

    template <std::size_t... Index>
    static Word leave([[maybe_unused]] const Word* words, std::index_sequence<Index...>) {
        if constexpr (std::is_void_v<Result>) {
            (next_table.*Member)(from_word<Arguments>(words[Index])...);
            return 0;
        } else {
            return to_word((next_table.*Member)(from_word<Arguments>(words[Index])...));
        }
    }
};

constinit const api::Table entrances{
#define ANYCL_SIGNATURE(name, ...) &Thunk<&api::Table::name, ANYCL_SLOT(name)>::enter,
#include "layers/parameters.def"
};

constexpr Word (*exits[])(const Word*) = {
#define ANYCL_SIGNATURE(name, ...) &Thunk<&api::Table::name, ANYCL_SLOT(name)>::leave,
#include "layers/parameters.def"
};

bool returns_error(const Signature& signature) {
    return signature.result.form == CType::Form::signed_number;
}

}  // namespace

void Call::forward() {
    auto words = arguments;
    error = CL_SUCCESS;
    // The program may not have asked for the error code.
    if (has(Role::error_code)) words[index_of(Role::error_code)] = to_word(&error);
    result = exits[slot](words.data());
    if (returns_error(signature())) error = from_word<cl_int>(result);
}

void Call::conclude(cl_int code) {
    error = code;
    result = returns_error(signature()) ? to_word(code) : 0;
}

std::span<void* const> Call::objects_at(std::size_t index, void*& storage) const {
    const auto form = signature().parameters[index].type.form;
    storage = from_word<void*>(arguments[index]);
    if (!storage) return {};
    if (form == CType::Form::object) return {&storage, 1};
    if (form != CType::Form::objects) return {};
    return {static_cast<void* const*>(storage), from_word<cl_uint>(arguments[index - 1])};
}

std::span<const cl_event> Call::wait_list() const {
    const auto* events = get<const cl_event*>(Role::wait_list);
    return {events, events ? get<cl_uint>(Role::wait_count) : 0};
}

void Call::answer(const void* value, std::size_t size) {
    void* const destination = get<void*>(Role::answer);
    if (destination && get(Role::capacity) < size) {
        conclude(CL_INVALID_VALUE);
        return;
    }
    if (destination && size > 0) std::memcpy(destination, value, size);
    if (auto* const actual = get<std::size_t*>(Role::answer_size)) *actual = size;
    error = CL_SUCCESS;
    result = 0;
}

std::size_t Call::index_of(Role role) const {
    // Each call asks for several roles, so they are indexed once.
    constexpr std::size_t role_count = static_cast<std::size_t>(Role::error_code) + 1;
    static const auto positions = [] {
        std::array<std::array<std::uint8_t, role_count>, api::slot_count> all{};
        for (std::size_t function = 0; function < all.size(); ++function) {
            all[function].fill(most_parameters);
            std::uint8_t index = 0;
            for (const Parameter& parameter : signature_of(function).parameters)
                all[function][static_cast<std::size_t>(parameter.role)] = index++;
        }
        return all;
    }();
    return positions[slot][static_cast<std::size_t>(role)];
}

Word Call::first_object(ObjectKind kind) const {
    const auto parameters = signature().parameters;
    const auto found = std::ranges::find_if(parameters, [kind](const Parameter& parameter) {
        return parameter.type.form == CType::Form::object && parameter.type.kind == kind;
    });
    return found == parameters.end() ? 0 : arguments[found - parameters.begin()];
}

const api::Table& install(Layer& layer, const api::Table& next) {
    next_table = next;
    installed = &layer;
    return entrances;
}

const api::Table& below() { return next_table; }
const api::Table& own_table() { return entrances; }

}  // namespace anycl::layers
