// The types behind `object.info<CL_NAME>()`.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <anycl/opencl.hpp>

namespace anycl {

struct NameVersion {
    std::string name;
    /// CL_VERSION_MAJOR, CL_VERSION_MINOR and CL_VERSION_PATCH take the version apart.
    cl_uint version = 0;
};

struct PciAddress {
    cl_uint domain = 0;
    cl_uint bus = 0;
    cl_uint device = 0;
    cl_uint function = 0;
};

/// An entry of CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL.
struct QueueFamily {
    std::string name;
    cl_uint count = 0;
    cl_command_queue_properties properties = 0;
    cl_bitfield capabilities = 0;
};

namespace detail {

/// The kind of object that a query is about. There is one for each clGet*Info function.
enum class Subject {
    loader,
    platform,
    device,
    context,
    queue,
    memory,
    image,
    pipe,
    sampler,
    program,
    build,
    kernel,
    argument,
    work_group,
    event,
    profiling,
};

/// The type of a query's result, as the driver lays it out.
enum class Type {
#define ANYCL_TYPE(type, Result) type,
#include <anycl/detail/types.def>
};

template <Type>
struct ResultOf;
#define ANYCL_TYPE(type, Result)  \
    template <>                   \
    struct ResultOf<Type::type> { \
        using Is = Result;        \
    };
#include <anycl/detail/types.def>

/// Gives the type of a query's result. It is undefined for a query that the kind of object lacks.
template <Subject, cl_uint Id>
struct KnownQuery;
#define ANYCL_QUERY(subject, name, id, type, ...) \
    template <>                                   \
    struct KnownQuery<Subject::subject, id> : std::integral_constant<Type, Type::type> {};
#define ANYCL_OTHER_NAME(...)
#include <anycl/detail/queries.def>

/// The result of any query, with integers widened, a float as its bits, and handles untyped.
using Value =
    std::variant<bool, std::int64_t, std::uint64_t, void*, std::string, std::vector<std::byte>,
                 std::vector<std::uint64_t>, std::vector<cl_device_id>, std::vector<NameVersion>,
                 std::vector<QueueFamily>, PciAddress, cl_image_format>;

/// The object that a query is about. Only some subjects use a device or an argument's index.
struct Target {
    void* handle = nullptr;
    cl_device_id device = nullptr;
    cl_uint index = 0;
};

/// Makes the query. Throws if the driver refuses it, or if the result cannot be of this type.
Value ask(Subject subject, cl_uint id, Type type, const Target& target);

template <typename Result>
Result narrow(Value value) {
    if constexpr (std::is_same_v<Result, bool>) {
        return std::get<bool>(value);
    } else if constexpr (std::is_integral_v<Result>) {
        using Wide = std::conditional_t<std::is_signed_v<Result>, std::int64_t, std::uint64_t>;
        return static_cast<Result>(std::get<Wide>(value));
    } else if constexpr (std::is_same_v<Result, float>) {
        return std::bit_cast<float>(static_cast<std::uint32_t>(std::get<std::uint64_t>(value)));
    } else if constexpr (std::is_pointer_v<Result>) {
        return static_cast<Result>(std::get<void*>(value));
    } else if constexpr (requires(Result list, std::uint64_t number) {
                             requires !std::is_same_v<Result, std::string>;
                             list.push_back(number);
                         }) {
        const auto& numbers = std::get<std::vector<std::uint64_t>>(value);
        return Result(numbers.begin(), numbers.end());
    } else {
        return std::get<Result>(std::move(value));
    }
}

template <Subject About, cl_uint Id>
auto info(const Target& target) {
    constexpr Type type = KnownQuery<About, Id>::value;
    return narrow<typename ResultOf<type>::Is>(ask(About, Id, type, target));
}

}  // namespace detail
}  // namespace anycl
