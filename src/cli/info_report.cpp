#include "cli/info_report.hpp"

#include <algorithm>

#include <anycl/error.hpp>

#include "cli/own_files.hpp"
#include "dispatch/driver.hpp"
#include "dispatch/startup.hpp"
#include "runtime/no_device.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

using api::Subject;

Property ask(const api::Query& query, void* handle) {
    try {
        return {&query, detail::ask(query.subject, query.id, query.type, {handle})};
    } catch (const Error& error) {
        // Keep the cause from the message's first line, without the query's name before it.
        std::string_view cause = error.explanation();
        cause = cause.substr(0, cause.find('\n')).substr(cause.find(": ") + 2);
        return {&query, std::nullopt, text::concat(cause, " (", error.code_name(), ')')};
    }
}

/// Handles are left out of the report, as an address in this process tells a reader nothing.
bool is_handle(const api::Query& query) {
    return query.type == api::Type::platform || query.type == api::Type::device;
}

Properties ask_offered(Subject subject, void* handle, api::Version version,
                       std::string_view extensions) {
    Properties properties;
    for (const api::Query& query : api::queries(subject)) {
        if (query.is_offered_by(version, extensions) && !is_handle(query)) {
            properties.push_back(ask(query, handle));
        }
    }
    return properties;
}

Properties ask_all(Subject subject, void* handle, cl_uint version_query, cl_uint extensions_query) {
    const auto answer = [&](cl_uint id) {
        const Property property = ask(*api::find_query(subject, id), handle);
        return property.value ? std::get<std::string>(*property.value) : std::string();
    };
    // Whatever version the driver claims, it gets at least the queries of OpenCL 1.0.
    const api::Version oldest;
    const auto version = api::Version::parse(answer(version_query)).value_or(oldest);
    return ask_offered(subject, handle, std::max(version, oldest), answer(extensions_query));
}

PlatformReport gather(const dispatch::Platform& platform) {
    PlatformReport report{platform.driver, ask_all(Subject::platform, platform.id,
                                                   CL_PLATFORM_VERSION, CL_PLATFORM_EXTENSIONS)};
    for (const dispatch::Device& device : platform.devices) {
        report.devices.push_back({device.index, ask_all(Subject::device, device.id,
                                                        CL_DEVICE_VERSION, CL_DEVICE_EXTENSIONS)});
    }
    const dispatch::Route& route = *dispatch::known_platform_route(platform.id);
    report.is_direct = route.is_direct();
    for (const api::Function& function : api::functions) {
        if (function.exported)
            report.functions.push_back(
                {&function, dispatch::emulation::support_of(route, function)});
    }
    return report;
}

}  // namespace

const Property* find_answered(const Properties& properties, std::string_view name) {
    for (const Property& property : properties) {
        if (property.query->name == name && property.value) return &property;
    }
    return nullptr;
}

std::string text_of(const Properties& properties, std::string_view name) {
    const Property* property = find_answered(properties, name);
    return property ? std::get<std::string>(*property->value) : "";
}

InfoReport gather_info() {
    const dispatch::Startup& startup = dispatch::startup();
    InfoReport report{.set_aside = startup.set_aside};
    for (const dispatch::Platform& platform : startup.platforms) {
        report.platforms.push_back(gather(platform));
    }
    report.loader = ask_offered(Subject::loader, nullptr, {}, "");
    if (std::ranges::all_of(report.platforms,
                            [](const auto& each) { return each.devices.empty(); })) {
        report.why_no_device = runtime::explain_no_device(startup, own_command());
    }
    return report;
}

}  // namespace anycl::cli
