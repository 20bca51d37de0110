// The meaning of each function's parameters, so that one piece of code serves all functions.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>

#include "api/constants.hpp"
#include "api/functions.hpp"

namespace anycl::layers {

/// What a function does. Those from `read` on enqueue a command.
enum class Action : std::uint8_t {
    other,
    query,
    create,
    retain,
    release,
    build,
    wait,
    read,
    write,
    copy,
    fill,
    map,
    unmap,
    launch,
    marker,
    barrier,
    command,
};

constexpr bool is_command(Action action) { return action >= Action::read; }
constexpr bool is_transfer(Action action) { return is_command(action) && action <= Action::map; }

/// What a parameter is for. A transfer goes from its source to its target, and each of these is
/// either a memory object or host memory.
enum class Role : std::uint8_t {
    none,
    source,
    source_offset,
    source_origin,
    source_row_pitch,
    source_slice_pitch,
    host_source,
    target,
    target_offset,
    target_origin,
    target_row_pitch,
    target_slice_pitch,
    host_target,
    size,
    region,
    blocking,
    flags,
    properties,
    host_pointer,
    image_description,
    /// A function of the program that runs as a command.
    host_code,
    dimensions,
    global_offset,
    global_size,
    local_size,
    argument_index,
    argument_value,
    options,
    function_name,
    query,
    capacity,
    answer,
    answer_size,
    wait_count,
    wait_list,
    event,
    error_code,
};

/// The kinds of object whose references a program counts.
enum class ObjectKind : std::uint8_t {
    none,
    context,
    queue,
    memory,
    sampler,
    program,
    kernel,
    event
};

inline constexpr std::size_t object_kind_count = static_cast<std::size_t>(ObjectKind::event) + 1;

template <typename Handle>
inline constexpr ObjectKind kind_of = ObjectKind::none;
template <>
inline constexpr ObjectKind kind_of<cl_context> = ObjectKind::context;
template <>
inline constexpr ObjectKind kind_of<cl_command_queue> = ObjectKind::queue;
template <>
inline constexpr ObjectKind kind_of<cl_mem> = ObjectKind::memory;
template <>
inline constexpr ObjectKind kind_of<cl_sampler> = ObjectKind::sampler;
template <>
inline constexpr ObjectKind kind_of<cl_program> = ObjectKind::program;
template <>
inline constexpr ObjectKind kind_of<cl_kernel> = ObjectKind::kernel;
template <>
inline constexpr ObjectKind kind_of<cl_event> = ObjectKind::event;

std::string_view name_of(ObjectKind kind);

/// What the C type of a parameter or a result says.
struct CType {
    enum class Form : std::uint8_t {
        nothing,
        number,
        signed_number,
        pointer,
        text,
        object,
        objects
    };

    Form form = Form::nothing;
    ObjectKind kind = ObjectKind::none;
};

struct Parameter {
    const char* name = nullptr;
    Role role = Role::none;
    std::optional<api::Group> group;
    CType type;
};

inline constexpr std::size_t most_parameters = 14;

struct Signature {
    const char* name = "";
    Action action = Action::other;
    CType result;
    std::span<const Parameter> parameters;
};

const Signature& signature_of(std::size_t slot);

}  // namespace anycl::layers
