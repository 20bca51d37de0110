#include "runtime/build_failure.hpp"

#include "api/errors.hpp"
#include "compiler_log/report.hpp"
#include "runtime/call.hpp"
#include "runtime/includes.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl::runtime {
namespace {

using compiler_log::Build;
using compiler_log::SourceFile;

std::vector<Build> failed_builds(const Program& program, const std::vector<Device>& devices,
                                 cl_int code) {
    // Any other error code gives the reason itself.
    const bool rejected = code == CL_BUILD_PROGRAM_FAILURE || code == CL_COMPILE_PROGRAM_FAILURE ||
                          code == CL_LINK_PROGRAM_FAILURE;
    std::vector<Build> builds;
    for (const Device& device : devices) {
        const auto status =
            if_known([&] { return program.build_info<CL_PROGRAM_BUILD_STATUS>(device); });
        const auto log = if_known([&] { return program.build_info<CL_PROGRAM_BUILD_LOG>(device); });
        // Some drivers report success for a step before the one that failed.
        if (status == CL_BUILD_SUCCESS && devices.size() > 1) continue;
        builds.push_back(
            {if_known([&] { return device.name(); }).value_or("?"), log.value_or(""), rejected});
    }
    return builds;
}

std::string source_of(const Program& program) {
    return text::with_unix_line_ends(
        if_known([&] { return program.info<CL_PROGRAM_SOURCE>(); }).value_or(""));
}

SourceFile find_source(const std::string& file, const Program& program,
                       const Program::Headers& headers) {
    if (file.empty()) return {"<source>", source_of(program)};
    // Generated source names its parts, such as a user's operation, in this way.
    const std::string source = source_of(program);
    const std::string start = text::concat("\n#line 1 \"", file, "\"\n");
    if (const auto found = source.rfind(start); found != std::string::npos)
        return {file, source.substr(found + start.size())};
    // Drivers write the headers to a folder of their own.
    for (const auto& [name, header] : headers) {
        if (file == name || file.ends_with('/' + name)) return {name, source_of(header)};
    }
    return {file, read_source(file).value};
}

}  // namespace

Error build_failure(const char* call, cl_int code, const Program& program,
                    const std::vector<Device>& devices, std::string_view options,
                    const Program::Headers& headers) {
    const auto builds = failed_builds(program, devices, code);
    const auto diagnostics = render(analyse(builds, options, [&](const std::string& file) {
        return find_source(file, program, headers);
    }));
    std::string message(api::explain_error(code));
    if (!options.empty()) message += text::concat("\noptions: ", options);
    if (!diagnostics.empty()) message += "\n\n" + diagnostics;

    std::vector<std::string> logs;
    for (const Build& build : builds) {
        if (!build.log.empty()) logs.push_back(build.log);
    }
    return {call, code, message, text::join(logs, "\n")};
}

}  // namespace anycl::runtime
