// Maps each field of the facts to its JSON key. A key, once released, never changes, so a renamed
// field spells its key out. New fields may be added.
#pragma once

#include "discovery/names.hpp"
#include "doctor/facts.hpp"

namespace anycl::doctor {

#define FIELD(name) visit(#name, value.name)

void fields(discovery::DeviceListing& value, auto visit) {
    FIELD(name), FIELD(vendor), FIELD(vendor_id), FIELD(type), FIELD(shares_host_memory);
    FIELD(pci_address), FIELD(uuid), FIELD(has_images);
}

void fields(discovery::PlatformListing& value, auto visit) {
    FIELD(name), FIELD(vendor), FIELD(version), FIELD(devices), FIELD(is_direct);
}

void fields(discovery::Candidate& value, auto visit) {
    FIELD(origin), FIELD(source), FIELD(name), FIELD(library), FIELD(repairs), FIELD(fate);
    FIELD(reason), FIELD(rivals), FIELD(listing), FIELD(release), FIELD(newer_copy);
    FIELD(fails_test);
}

void fields(discovery::Fault& value, auto visit) {
    FIELD(kind), FIELD(stage), FIELD(detail), FIELD(code);
}

void fields(discovery::FailedFile& value, auto visit) { FIELD(path), FIELD(error); }

void fields(os::Limit& value, auto visit) { FIELD(resource), FIELD(soft), FIELD(can_be_lifted); }

/// A verdict's other fields are not saved, as only the cache and the gathering use them.
void fields(discovery::Verdict& value, auto visit) {
    FIELD(probed), FIELD(fault), FIELD(exit_fault), FIELD(listing), FIELD(listing_errors);
    FIELD(build_log), FIELD(output), FIELD(signals), FIELD(milliseconds), FIELD(failed_files);
}

/// An os::System as it is saved, with the same values.
enum class SavedSystem {};

inline std::string_view name_of(SavedSystem system) {
    return discovery::name_in({"linux", "windows", "macos"}, system);
}

/// Release 0.1 knows only the boolean "is_windows", where false means Linux. "kind" overrides it.
void system_kind_field(os::System& kind, auto visit) {
    bool is_windows = os::is_windows(kind);
    visit("is_windows", is_windows);
    auto saved = static_cast<SavedSystem>(is_windows ? os::System::windows : kind);
    visit("kind", saved);
    kind = static_cast<os::System>(saved);
}

void fields(System& value, auto visit) {
    FIELD(distributions), FIELD(description), FIELD(kernel), FIELD(container), FIELD(is_wsl);
    FIELD(is_root), FIELD(user), FIELD(groups), FIELD(configured_groups), FIELD(security_label);
    FIELD(variables), FIELD(has_system_loader);
    system_kind_field(value.kind, visit);
    FIELD(is_32_bit), FIELD(is_wow), FIELD(ignored_variables), FIELD(own_files);
    FIELD(other_size_drivers), FIELD(release), FIELD(codename), FIELD(app), FIELD(is_of_process);
    FIELD(service), FIELD(limits), FIELD(cgroup_memory_limit), FIELD(vendor_files);
    FIELD(has_no_new_privs), FIELD(standalone_command);
    FIELD(is_apple_silicon), FIELD(is_translated), FIELD(sdk);
}

void fields(Gpu& value, auto visit) {
    FIELD(address), FIELD(vendor), FIELD(device), FIELD(pci_class), FIELD(driver),
        FIELD(render_node);
    FIELD(name), FIELD(instance), FIELD(problem), FIELD(needs_restart), FIELD(compatible);
    FIELD(largest_bar);
}

void fields(DeviceNode& value, auto visit) {
    FIELD(path), FIELD(owner), FIELD(group), FIELD(mode), FIELD(refusal), FIELD(group_id);
    FIELD(is_new);
}

void fields(Hardware& value, auto visit) {
    FIELD(pci), FIELD(nodes), FIELD(modules), FIELD(nvidia_module_version),
        FIELD(nvidia_library_version);
    FIELD(bbswitch), FIELD(has_kfd), FIELD(mpss_running), FIELD(has_suspended),
        FIELD(wsl_libraries);
    FIELD(kfd_devices), FIELD(other_gpus), FIELD(nvidia_matching_library);
    FIELD(has_nvidia_modprobe);
}

void fields(LinkProblem& value, auto visit) {
    FIELD(kind), FIELD(chain), FIELD(path), FIELD(note), FIELD(symbol), FIELD(version);
    FIELD(would_do), FIELD(at_run_time), FIELD(is_proven), FIELD(is_doubtful);
}

void fields(Workaround& value, auto visit) {
    FIELD(kind), FIELD(variable), FIELD(value), FIELD(listing), FIELD(others), FIELD(fault);
}

void fields(StrayLibrary& value, auto visit) { FIELD(path), FIELD(own_copy); }

void fields(DriverConflict& value, auto visit) { FIELD(device), FIELD(rivals), FIELD(verdict); }

void fields(CheckResult& value, auto visit) {
    FIELD(name), FIELD(outcome), FIELD(step), FIELD(detail), FIELD(output);
}

void fields(SelftestReport& value, auto visit) {
    FIELD(device), FIELD(device_version), FIELD(driver_version),
        visit("kernel_shape", value.kernel_variant);
    FIELD(group_operations), FIELD(checks), FIELD(milliseconds);
}

void fields(Driver& value, auto visit) {
    FIELD(candidate), FIELD(alone), FIELD(devices), FIELD(links),
        visit("experiments", value.workarounds);
    visit("checkups", value.selftests), FIELD(conflicts), FIELD(version), FIELD(llvm_version),
        FIELD(strays);
    FIELD(is_flaky), FIELD(needs_program);
}

void fields(OverlookedDriver& value, auto visit) { FIELD(candidate), FIELD(variable); }

void fields(Loader& value, auto visit) {
    FIELD(path), FIELD(how), FIELD(shadowed), FIELD(is_anycl), FIELD(folders), FIELD(variables),
        FIELD(verdict);
    FIELD(version), FIELD(newer_copy), FIELD(lacks_helper), FIELD(is_driver);
}

void fields(LibraryClash& value, auto visit) { FIELD(copies), FIELD(own_copies), FIELD(verdict); }

void fields(Protection& value, auto visit) { FIELD(file), FIELD(reason), FIELD(script); }

void fields(Program& value, auto visit) {
    FIELD(path), FIELD(user), FIELD(loader_names), FIELD(loader), FIELD(other_loader), FIELD(links);
    FIELD(driver_links), FIELD(clashes), FIELD(functions), FIELD(foreign_machine);
    FIELD(foreign_drivers), FIELD(inherited_driver), FIELD(load_mode), FIELD(winning_folder),
        FIELD(passed_over);
    FIELD(is_translated), FIELD(protection);
}

void fields(UnexaminedProcess& value, auto visit) { FIELD(id), FIELD(reason), FIELD(service); }

void fields(Facts& value, auto visit) {
    FIELD(anycl_version), FIELD(system), FIELD(hardware), FIELD(drivers), FIELD(overlooked),
        FIELD(program);
    FIELD(usual_loader), FIELD(unexamined);
}

#undef FIELD

template <typename Value, template <typename...> typename Template>
inline constexpr bool is_a = false;

template <template <typename...> typename Template, typename... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

}  // namespace anycl::doctor
