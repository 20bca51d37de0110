#include "runtime/query_result.hpp"

#include <array>
#include <functional>

namespace anycl::runtime {
namespace {

using detail::Type;
using detail::Value;

// These layouts are the extensions' own; the Khronos headers have them only in some releases.
using Name = std::array<char, 64>;

struct RawNameVersion {
    cl_uint version;
    Name name;
};

struct RawQueueFamily {
    cl_command_queue_properties properties;
    cl_bitfield capabilities;
    cl_uint count;
    Name name;
};

struct RawAmdTopology {
    cl_uint type;
    std::array<cl_uchar, 17> unused;
    cl_uchar bus;
    cl_uchar device;
    cl_uchar function;
};

std::string up_to_null(std::string_view bytes) {
    return std::string(bytes.substr(0, bytes.find('\0')));
}

NameVersion from_name_version(const RawNameVersion& raw) {
    return {up_to_null({raw.name.data(), raw.name.size()}), raw.version};
}

QueueFamily from_queue_family(const RawQueueFamily& raw) {
    return {up_to_null({raw.name.data(), raw.name.size()}), raw.count, raw.properties,
            raw.capabilities};
}

PciAddress from_amd_topology(const RawAmdTopology& raw) {
    return {0, raw.bus, raw.device, raw.function};
}

constexpr auto widen = [](auto number) { return static_cast<std::uint64_t>(number); };

template <typename Raw>
Raw load(std::string_view bytes) {
    Raw raw{};
    bytes.copy(reinterpret_cast<char*>(&raw), sizeof raw);
    return raw;
}

template <typename Raw, typename Convert = std::identity>
std::optional<Value> one(std::string_view bytes, Convert convert = {}) {
    if (bytes.size() != sizeof(Raw)) return std::nullopt;
    return Value(convert(load<Raw>(bytes)));
}

template <typename Raw, typename Convert = std::identity>
std::optional<Value> many(std::string_view bytes, Convert convert = {}) {
    if (bytes.size() % sizeof(Raw) != 0) return std::nullopt;
    std::vector<std::remove_cvref_t<std::invoke_result_t<Convert, Raw>>> list;
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(Raw)) {
        list.push_back(convert(load<Raw>(bytes.substr(at))));
    }
    return Value(std::move(list));
}

/// Drivers mix up cl_uint, size_t and cl_ulong, so either width serves for any of them.
template <typename Convert>
std::optional<Value> integer(std::string_view bytes, Convert convert) {
    return bytes.size() == sizeof(std::uint32_t) ? one<std::uint32_t>(bytes, convert)
                                                 : one<std::uint64_t>(bytes, convert);
}

}  // namespace

std::optional<Value> decode_query_result(Type type, std::string_view bytes) {
    switch (type) {
        case Type::boolean: return integer(bytes, [](auto number) { return number != 0; });
        case Type::i32: return one<cl_int>(bytes, [](cl_int code) { return std::int64_t{code}; });
        case Type::f32: return one<std::uint32_t>(bytes, widen);
        case Type::u32:
        case Type::u64:
        case Type::size: return integer(bytes, widen);
        case Type::text: return up_to_null(bytes);
        case Type::bytes: return many<std::byte>(bytes);
        case Type::u32s: return many<std::uint32_t>(bytes, widen);
        case Type::u64s: return many<std::uint64_t>(bytes);
        case Type::sizes:
        case Type::properties: return many<std::size_t>(bytes, widen);
        case Type::pointer:
        case Type::platform:
        case Type::device:
        case Type::context:
        case Type::queue:
        case Type::memory:
        case Type::program: return one<void*>(bytes);
        case Type::devices: return many<cl_device_id>(bytes);
        case Type::name_versions: return many<RawNameVersion>(bytes, from_name_version);
        case Type::queue_families: return many<RawQueueFamily>(bytes, from_queue_family);
        case Type::pci_address: return one<PciAddress>(bytes);
        case Type::amd_topology: return one<RawAmdTopology>(bytes, from_amd_topology);
        case Type::image_format: return one<cl_image_format>(bytes);
    }
    return std::nullopt;
}

}  // namespace anycl::runtime
