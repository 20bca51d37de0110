#include "discovery/verdict.hpp"

#include <algorithm>

#include "discovery/names.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

using End = os::Completion::End;

constexpr const char* platform_record = "platform";
constexpr const char* device_record = "device";
constexpr std::size_t most_fields = 9;
constexpr std::size_t kept_output = 2000;

std::string_view activity(Stage stage) {
    return name_in({"loading", "listing its devices", "creating a context", "building a kernel",
                    "running a kernel", "checking a kernel's result", "the program exits"},
                   stage);
}

std::string in_words(os::Seconds duration) {
    const auto milliseconds = static_cast<std::uint64_t>(duration.count() * 1000);
    if (milliseconds % 1000 != 0) return text::concat(milliseconds, " ms");
    return text::concat(milliseconds / 1000, " s");
}

Fault fault_of_ending(const os::Completion& completion, Stage stage, os::Seconds timeout) {
    if (completion.end == End::timed_out) return {Fault::Kind::hung, stage, in_words(timeout)};
    return {Fault::Kind::crashed, stage,
            completion.end == End::signalled ? os::signal_name(completion.code)
                                             : text::concat("exit status ", completion.code)};
}

void add_fault(Verdict& verdict, const Record& fields) {
    const Fault fault{from_name<Fault::Kind>(fields[1]).value_or(Fault::Kind::nonsense),
                      from_name<Stage>(fields[2]).value_or(Stage::load), fields[3],
                      text::parse<int>(fields[4]).value_or(0)};
    auto& place = fault.stage == Stage::exit ? verdict.exit_fault : verdict.fault;
    if (!place) place = fault;
}

DeviceListing device_of(const Record& fields) {
    return {.name = fields[1],
            .vendor = fields[2],
            .vendor_id = text::parse<std::uint32_t>(fields[3]).value_or(0),
            .type = from_name<DeviceType>(fields[4]).value_or(DeviceType::custom),
            .shares_host_memory = fields[5] == "shared",
            .pci_address = fields[6],
            .uuid = fields[7],
            .has_images = fields[8] != "no-images"};
}

}  // namespace

std::string_view name_of(Stage stage) {
    return name_in({"load", "list", "context", "build", "run", "verify", "exit"}, stage);
}

std::string_view name_of(Fault::Kind kind) {
    return name_in({"load-failed", "not-a-driver", "nonsense", "call-failed", "wrong-result",
                    "crashed", "hung", "is-loader"},
                   kind);
}

std::string describe(const Fault& fault) {
    using enum Fault::Kind;
    const auto during =
        text::concat(fault.stage == Stage::exit ? " when " : " while ", activity(fault.stage));
    switch (fault.kind) {
        case load_failed: return "cannot be loaded: " + fault.detail;
        case not_a_driver: return "is not an OpenCL driver: " + fault.detail;
        case is_loader: return "is an OpenCL loader, not a driver: " + fault.detail;
        case nonsense: return "returns nonsense: " + fault.detail;
        case call_failed: return text::concat("fails", during, ": ", fault.detail);
        case wrong_result: return "computes wrong values: " + fault.detail;
        case hung: return text::concat("hangs (no progress in ", fault.detail, ')', during);
        case crashed: break;
    }
    const bool signalled = !fault.detail.starts_with("exit");
    return text::concat(signalled ? "crashes (" : "ends the process (", fault.detail, ')', during);
}

Record to_record(const Fault& fault) {
    return {record::fault, std::string(name_of(fault.kind)), std::string(name_of(fault.stage)),
            fault.detail, std::to_string(fault.code)};
}

std::vector<Record> to_records(const Listing& listing) {
    std::vector<Record> records;
    for (const auto& platform : listing) {
        records.push_back({platform_record, platform.name, platform.vendor, platform.version,
                           platform.is_direct ? "direct" : "icd"});
        for (const auto& device : platform.devices) {
            records.push_back({device_record, device.name, device.vendor,
                               std::to_string(device.vendor_id), std::string(name_of(device.type)),
                               device.shares_host_memory ? "shared" : "own", device.pci_address,
                               device.uuid, device.has_images ? "images" : "no-images"});
        }
    }
    return records;
}

std::vector<Record> transcript_of(const os::Completion& completion, os::Seconds timeout) {
    auto records = decode(completion.output);
    std::optional<Stage> stage;
    bool done = false;
    for (const Record& fields : records) {
        if (fields[0] == record::stage) stage = from_name<Stage>(fields.back());
        done = done || fields[0] == record::done;
    }
    // A helper that timed out before its first record counts as a hang. If it counted as absent,
    // the driver would be loaded without a probe.
    if (!stage && completion.end == End::timed_out) {
        stage = Stage::load;
        records.push_back({record::stage, std::string(name_of(*stage))});
    }
    // Without a first stage record, the helper itself failed, and no driver is at fault.
    if (stage && (!done || (stage == Stage::exit && !completion.succeeded()))) {
        records.push_back(to_record(fault_of_ending(completion, *stage, timeout)));
    }
    const auto output = text::trim(completion.errors);
    const auto tail = output.substr(output.size() - std::min(output.size(), kept_output));
    records.push_back({record::output, std::string(tail)});
    return records;
}

Verdict verdict_of(const std::vector<Record>& transcript) {
    Verdict verdict;
    for (Record fields : transcript) {
        fields.resize(most_fields);
        const auto& kind = fields[0];
        if (kind == record::stage) verdict.probed = true;
        if (kind == record::fault) add_fault(verdict, fields);
        if (kind == platform_record)
            verdict.listing.push_back({fields[1], fields[2], fields[3], {}, fields[4] == "direct"});
        if (kind == device_record && !verdict.listing.empty()) {
            verdict.listing.back().devices.push_back(device_of(fields));
        }
        if (kind == record::listing_error) verdict.listing_errors.push_back(fields[1]);
        if (kind == record::build_log) verdict.build_log = fields[1];
        if (kind == record::output) verdict.output = fields[1];
        if (kind == record::variable) verdict.variables.push_back(fields[1]);
        if (kind == record::module) verdict.modules.push_back(fields[1]);
        if (kind == record::signal) verdict.signals.push_back(fields[1]);
        if (kind == record::failed_file) verdict.failed_files.push_back({fields[1], fields[2]});
        if (kind == record::milliseconds) {
            verdict.milliseconds = text::parse<int>(fields[1]).value_or(0);
            if (!verdict.fault) ++verdict.devices_passed;
        }
    }
    return verdict;
}

}  // namespace anycl::discovery
