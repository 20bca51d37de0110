#include "cli/info.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "cli/exit_status.hpp"
#include "cli/info_report.hpp"
#include "cli/info_values.hpp"
#include "cli/terminal.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

struct SummaryLine {
    std::string_view label;
    std::string_view property;
};

constexpr SummaryLine platform_summary[] = {
    {"vendor", "CL_PLATFORM_VENDOR"},
    {"version", "CL_PLATFORM_VERSION"},
};

constexpr SummaryLine device_summary[] = {
    {"type", "CL_DEVICE_TYPE"},
    {"vendor", "CL_DEVICE_VENDOR"},
    {"board", "CL_DEVICE_BOARD_NAME_AMD"},
    {"PCI address", "CL_DEVICE_PCI_BUS_INFO_KHR"},
    {"version", "CL_DEVICE_VERSION"},
    {"language", "CL_DEVICE_OPENCL_C_VERSION"},
    {"driver version", "CL_DRIVER_VERSION"},
    {"available", "CL_DEVICE_AVAILABLE"},
    {"compute units", "CL_DEVICE_MAX_COMPUTE_UNITS"},
    {"clock", "CL_DEVICE_MAX_CLOCK_FREQUENCY"},
    {"global memory", "CL_DEVICE_GLOBAL_MEM_SIZE"},
    {"largest buffer", "CL_DEVICE_MAX_MEM_ALLOC_SIZE"},
    {"local memory", "CL_DEVICE_LOCAL_MEM_SIZE"},
    {"work-group size", "CL_DEVICE_MAX_WORK_GROUP_SIZE"},
    {"work-item sizes", "CL_DEVICE_MAX_WORK_ITEM_SIZES"},
    {"images", "CL_DEVICE_IMAGE_SUPPORT"},
};

/// A table of labels and values, with the values aligned in one column.
class Rows {
public:
    void add(std::string_view label, std::string_view value, Style style = Style::plain) {
        width_ = std::max(width_, label.size());
        rows_.emplace_back(label, styled(style, value));
    }

    void add_all(const Properties& properties) {
        for (const Property& property : properties) {
            if (property.value) {
                add(property.query->name, value_in_full(property));
            } else {
                add(property.query->name, "unknown: " + property.failure, Style::warning);
            }
        }
    }

    void add_summary(const Properties& properties, std::span<const SummaryLine> lines) {
        for (const auto& [label, name] : lines) {
            if (const Property* found = find_answered(properties, name))
                add(label, value_in_brief(*found));
        }
    }

    void print_under(std::string_view heading, std::string_view indent) const {
        print(text::concat(indent, styled(Style::bold, heading), '\n'));
        for (const auto& [label, value] : rows_) {
            const std::string gap(value.empty() ? 0 : width_ - label.size() + 2, ' ');
            print(text::concat(indent, "  ", styled(Style::dim, label), gap, value, '\n'));
        }
    }

private:
    std::vector<std::pair<std::string_view, std::string>> rows_;
    std::size_t width_ = 0;
};

std::string float_types(const Properties& device) {
    const auto has = [&](std::string_view name) {
        const Property* config = find_answered(device, name);
        return config && std::get<std::uint64_t>(*config->value) != 0;
    };
    return text::concat(has("CL_DEVICE_HALF_FP_CONFIG") ? "half, " : "", "float",
                        has("CL_DEVICE_DOUBLE_FP_CONFIG") ? ", double" : "");
}

void print_device(const DeviceReport& device, bool all) {
    Rows rows;
    if (all) {
        rows.add_all(device.properties);
    } else {
        rows.add_summary(device.properties, device_summary);
        rows.add("floating point", float_types(device.properties));
    }
    print("\n");
    rows.print_under(
        text::concat("Device ", device.index, ": ", text_of(device.properties, "CL_DEVICE_NAME")),
        "  ");
}

/// Returns a summary such as "120 native, 6 emulated, 8 refused".
std::string function_counts(const PlatformReport& platform) {
    using enum dispatch::emulation::Support::Kind;
    std::vector<std::string> counts;
    for (const auto kind : {native, emulated, refused}) {
        const auto count =
            std::ranges::count(platform.functions, kind,
                               [](const FunctionReport& entry) { return entry.support.kind; });
        counts.push_back(text::concat(count, ' ', name_of(kind)));
    }
    return text::join(counts, ", ");
}

void print_functions(const PlatformReport& platform) {
    Rows rows;
    for (const auto& [function, support] : platform.functions) {
        if (!support.note.empty())
            rows.add(function->name, text::concat(name_of(support.kind), ": ", support.note));
    }
    print("\n");
    rows.print_under("Functions that are not simply the driver's", "  ");
}

void print_platform(const PlatformReport& platform, bool all) {
    Rows rows;
    rows.add("driver", platform.driver + (platform.is_direct ? " (direct: no ICD)" : ""));
    if (all) {
        rows.add_all(platform.properties);
    } else {
        rows.add_summary(platform.properties, platform_summary);
    }
    rows.add("functions", function_counts(platform));
    if (platform.devices.empty()) rows.add("devices", "none", Style::warning);
    rows.print_under("Platform: " + text_of(platform.properties, "CL_PLATFORM_NAME"), "");
    for (const DeviceReport& device : platform.devices) print_device(device, all);
    if (all) print_functions(platform);
    print("\n");
}

void print_report(const InfoReport& report, bool all) {
    for (const PlatformReport& platform : report.platforms) print_platform(platform, all);
    for (const auto& sentence : report.set_aside)
        print(styled(Style::warning, "anycl " + sentence) + "\n\n");
    if (all) {
        Rows rows;
        rows.add_all(report.loader);
        rows.print_under("Loader", "");
    } else if (report.why_no_device.empty()) {
        print(styled(Style::dim,
                     "Choose a device with ANYCL_DEVICES=NUMBER. --all shows every property.") +
              '\n');
    }
}

Json with_properties(Json object, const Properties& properties) {
    Json values = Json::object();
    Json failures = Json::object();
    for (const Property& property : properties) {
        const std::string name(property.query->name);
        if (property.value) {
            values[name] = value_as_json(property);
        } else {
            failures[name] = property.failure;
        }
    }
    object["properties"] = std::move(values);
    object["failures"] = std::move(failures);
    return object;
}

Json to_json(const PlatformReport& platform) {
    Json object = with_properties({{"driver", platform.driver}, {"is_direct", platform.is_direct}},
                                  platform.properties);
    Json& devices = object["devices"] = Json::array();
    for (const DeviceReport& device : platform.devices) {
        devices.push_back(with_properties({{"index", device.index}}, device.properties));
    }
    for (const auto& [function, support] : platform.functions) {
        object["functions"][function->name] = name_of(support.kind);
    }
    return object;
}

Json to_json(const InfoReport& report) {
    Json object{{"schema", 1}, {"platforms", Json::array()}};
    for (const PlatformReport& platform : report.platforms) {
        object["platforms"].push_back(to_json(platform));
    }
    if (!report.set_aside.empty()) object["set_aside"] = report.set_aside;
    object["loader"] = with_properties(Json::object(), report.loader);
    if (!report.why_no_device.empty()) object["error"] = report.why_no_device;
    return object;
}

}  // namespace

int execute(const InfoOptions& options) {
    if (options.build_on) {
        print_kernel_property(*options.build_on);
        return exit_ok;
    }

    InfoReport report = gather_info();
    if (options.all || options.json) add_kernel_property(report);
    if (options.json) {
        print_json(to_json(report));
    } else {
        print_report(report, options.all);
    }
    if (report.why_no_device.empty()) return exit_ok;
    print_error(report.why_no_device);
    return exit_fault_found;
}

}  // namespace anycl::cli
