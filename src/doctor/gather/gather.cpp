#include "doctor/gather.hpp"

#include "doctor/gather/parts.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

discovery::Host host_of(const Subject& subject) {
    auto host = discovery::Host::current();
    host.set_environment(subject.environment);
    host.program = subject.started_as;
    if (host.windows) return host;
    auto& folders = host.library_search.program_folders;
    folders = text::split(subject.environment.get("LD_LIBRARY_PATH"), ":;");
    for (auto& folder : folders) folder = os::absolute_path(folder);
    return host;
}

void add_names(PersonalNames& names, const os::Environment& environment) {
    for (const auto& home : {environment.get("HOME"), os::home_folder(os::user_id())}) {
        if (!os::is_absolute(home)) continue;
        // Without a final slash, and also as the kernel spells it.
        names.homes.push_back(os::join(os::parent(home), os::file_name(home)));
        names.homes.push_back(os::real_path(home));
    }
    names.users.push_back(os::user_name(os::user_id()));
    for (const char* name : {"USER", "LOGNAME", "SUDO_USER", "USERNAME"})
        names.users.push_back(environment.get(name));
}

}  // namespace

std::string read_line(const std::string& path) {
    return std::string(text::trim(os::read_file(path, 1 << 20).value));
}

Gathered gather(const Request& request) {
    auto host = discovery::Host::current();
    Gathered result{{.anycl_version = ANYCL_VERSION}};
    add_names(result.names, host.environment);

    std::optional<Subject> subject;
    if (request.program)
        subject = subject_of_program(*request.program,
                                     host.windows ? os::current_environment() : host.environment);
    if (request.process) subject = subject_of_process(*request.process);
    // The process's variables name code that the probes will run, and root must not run that.
    // It is also the only way to meet the same permissions.
    std::optional<os::ActingAs> acting;
    if (subject && subject->identity && os::user_id() == 0 && subject->identity->user != 0) {
        acting.emplace(*subject->identity);
    }
    if (subject) {
        host = host_of(*subject);
        add_names(result.names, host.environment);
    }

    Facts& facts = result.facts;
    facts.system = gather_system(host);
    facts.drivers = gather_drivers(host, request.progress);
    // After the drivers have run, since NVIDIA's loads modules and makes nodes when it may.
    facts.hardware = gather_hardware(host);
    facts.overlooked = gather_overlooked(host, facts.drivers);
    if (subject) {
        request.progress("examining " + subject->started_as);
        facts.program = gather_program(*subject, host, facts.drivers, request.progress);
    } else {
        request.progress("trying the system's loader");
        facts.usual_loader = gather_usual_loader(host, facts.drivers);
    }
    if (request.thorough) gather_checkups(facts.drivers, host, request);
    return result;
}

}  // namespace anycl::doctor
