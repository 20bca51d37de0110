#include "cli/info_values.hpp"

#include <array>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "text/strings.hpp"
#include "text/units.hpp"

namespace anycl::cli {
namespace {

using api::Group;
using api::Unit;

std::string version_text(std::uint64_t version) {
    return text::concat(CL_VERSION_MAJOR(version), '.', CL_VERSION_MINOR(version), '.',
                        CL_VERSION_PATCH(version));
}

struct ToJson {
    api::Meaning meaning;

    Json operator()(bool truth) const { return truth; }
    Json operator()(std::int64_t number) const { return number; }
    Json operator()(const std::string& string) const { return string; }

    Json operator()(std::uint64_t number) const {
        if (meaning.unit == Unit::version) return version_text(number);
        if (!meaning.group) return number;
        if (api::facts_of(*meaning.group).kind == api::GroupFacts::Kind::flags) {
            return api::flag_names(*meaning.group, number);
        }
        return api::constant_name(*meaning.group, static_cast<std::int64_t>(number));
    }

    Json operator()(void* handle) const {
        return api::hexadecimal(reinterpret_cast<std::uintptr_t>(handle));
    }

    Json operator()(const NameVersion& entry) const {
        return {{"name", entry.name}, {"version", version_text(entry.version)}};
    }

    Json operator()(const QueueFamily& family) const {
        return {{"name", family.name},
                {"count", family.count},
                {"properties", api::flag_names(Group::command_queue_properties, family.properties)},
                {"capabilities",
                 api::flag_names(Group::command_queue_capabilities_intel, family.capabilities)}};
    }

    Json operator()(const PciAddress& pci) const {
        return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", pci.domain, pci.bus, pci.device,
                           pci.function);
    }

    Json operator()(const cl_image_format& format) const {
        return Json::array(
            {api::constant_name(Group::channel_order, format.image_channel_order),
             api::constant_name(Group::channel_type, format.image_channel_data_type)});
    }

    /// A UUID is grouped as every other tool shows it.
    Json operator()(const std::vector<std::byte>& bytes) const {
        std::string digits;
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            if (bytes.size() == 16 && i >= 4 && i <= 10 && i % 2 == 0) digits += '-';
            digits += fmt::format("{:02x}", std::to_integer<unsigned>(bytes[i]));
        }
        return digits;
    }

    template <typename Element>
    Json operator()(const std::vector<Element>& elements) const {
        Json list = Json::array();
        for (const Element& element : elements) {
            // In a list of constants, zero only marks an end.
            if constexpr (std::is_integral_v<Element>) {
                if (meaning.group && element == 0) continue;
            }
            list.push_back((*this)(element));
        }
        return list;
    }
};

std::string with_unit(std::uint64_t number, Unit unit) {
    switch (unit) {
        case Unit::bytes:
            return number < 1024 ? text::binary_size(number)
                                 : text::concat(number, " (", text::binary_size(number), ')');
        case Unit::kibibytes: return text::concat(number, " KiB");
        case Unit::bits: return text::counted(static_cast<std::size_t>(number), "bit");
        case Unit::megahertz: return text::concat(number, " MHz");
        case Unit::nanoseconds: return text::concat(number, " ns");
        case Unit::pixels: return text::counted(static_cast<std::size_t>(number), "pixel");
        case Unit::celsius: return text::concat(number, " C");
        case Unit::identifier: return api::hexadecimal(number);
        default: return std::to_string(number);
    }
}

std::string format_value(const Json& value, Unit unit) {
    if (value.is_string()) return std::string(text::trim(value.get_ref<const std::string&>()));
    if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
    if (value.is_number()) {
        return value < 0 ? value.dump() : with_unit(value.get<std::uint64_t>(), unit);
    }
    std::vector<std::string> parts;
    for (const Json& part : value) parts.push_back(format_value(part, unit));
    return parts.empty() ? "none" : text::join(parts, value.is_object() ? " " : ", ");
}

}  // namespace

Json value_as_json(const Property& property) {
    return std::visit(ToJson{property.query->meaning}, *property.value);
}

std::string value_in_full(const Property& property) {
    return format_value(value_as_json(property), property.query->meaning.unit);
}

std::string value_in_brief(const Property& property) {
    const auto& [unit, group] = property.query->meaning;
    if (unit == Unit::bytes) return text::binary_size(std::get<std::uint64_t>(*property.value));
    const std::string full = value_in_full(property);
    return group ? text::replace_all(full, api::facts_of(*group).prefix, "") : full;
}

}  // namespace anycl::cli
