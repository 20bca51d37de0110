#include "discovery/search.hpp"

#include <algorithm>

#include "discovery/locator.hpp"
#include "discovery/manifest.hpp"
#include "discovery/settings.hpp"
#include "discovery/sources.hpp"
#include "discovery/windows_repairs.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

class Search {
public:
    Search(const Host& host, std::string_view suffix)
        : host_(host), suffix_(suffix), settings_(host.environment), locator_(host) {}

    std::vector<Candidate> take() { return std::move(candidates_); }

    void add_sources(const std::vector<Source>& sources) {
        for (const Source& source : sources) {
            if (source.kind != Source::Kind::library && !os::is_absolute(source.path) &&
                !host_.trusts_working_folder()) {
                refuse(source,
                       text::concat("it names ", source.path, ", which ", relative_path_refusal));
                continue;
            }
            switch (source.kind) {
                case Source::Kind::folder: add_folder(source); break;
                case Source::Kind::manifest: add_manifest(source, source.path); break;
                case Source::Kind::library: add_library(source); break;
            }
        }
    }

    void add_unregistered() {
        using enum KnownDriver::Adoption;
        for (const KnownDriver& driver : known_drivers(host_)) {
            if (driver.adoption == never || !needs_unregistered_search(driver, host_, candidates_))
                continue;
            const bool eager = driver.adoption == if_it_adds_a_device;
            for (const auto& path : locator_.copies_of(driver))
                add_found(path, eager ? Origin::unregistered : Origin::last_resort);
        }
        if (!os::is_linux(host_.system)) return;
        for (const auto& path : find_android_drivers(host_)) add_found(path, Origin::unregistered);
    }

private:
    void add_found(const std::string& path, Origin origin) {
        const auto is_it = [&path](const Candidate& other) {
            return os::is_same_file(other.library, path);
        };
        if (std::ranges::any_of(candidates_, is_it)) return;

        Candidate candidate{origin, "", os::file_name(path), path};
        check_library(candidate);
        // A copy of a driver for another word size is normal, and is not reported.
        if (candidate.fate != Fate::foreign_library) add(std::move(candidate));
    }

    void refuse(const Source& source, std::string reason, Fate fate = Fate::bad_manifest) {
        add({.origin = source.origin,
             .source = source.named_by.empty() ? source.path : source.named_by,
             .name = source.path,
             .fate = fate,
             .reason = std::move(reason)});
    }

    void add_folder(const Source& source) {
        const auto names = os::list_folder(source.path);
        if (!names) refuse(source, text::concat("the folder ", source.path, ' ', names.error));
        for (const auto& name : names.value) {
            if (has_suffix_ignoring_case(name, suffix_))
                add_manifest(source, os::join(source.path, name));
        }
    }

    void add_manifest(const Source& source, const std::string& path) {
        auto manifest = read_manifest(path, suffix_);
        Candidate candidate{source.origin, os::absolute_path(path), manifest.library};
        if (manifest.error.empty()) {
            candidate.repairs = std::move(manifest.flaws);
            if (os::is_windows(host_.system)) std::erase(candidate.repairs, crlf_flaw);
            locate(candidate, locator_.locate(candidate.name, path, source.library_folder));
        } else {
            candidate.drop(Fate::bad_manifest, "it " + manifest.error);
        }
        add(std::move(candidate));
    }

    void add_library(const Source& source) {
        if (source.is_switched_off) {
            refuse(source, text::concat("its value for ", source.path, " is not 0"),
                   Fate::switched_off);
            return;
        }
        Candidate candidate{source.origin, source.named_by, source.path};
        candidate.release = source.release;
        if (!source.flaw.empty()) candidate.repairs.push_back(source.flaw);
        locate(candidate, locator_.locate(source.library(), "", ""));
        add(std::move(candidate));
    }

    void locate(Candidate& candidate, const Locator::Location& location) const {
        candidate.library = location.path;
        if (!location.repair.empty()) candidate.repairs.push_back(location.repair);
        if (location.path.empty()) {
            candidate.drop(Fate::missing_library, "it " + locator_.why_not_found(candidate.name));
        } else if (settings_.strict && !candidate.repairs.empty()) {
            candidate.drop(Fate::bad_manifest,
                           text::concat("it ", candidate.repairs.front(), ", and ",
                                        variable::strict, " forbids the repair"));
        } else {
            check_library(candidate);
        }
    }

    void add(Candidate candidate) {
        if (candidate.is_kept()) admit(candidate);
        candidates_.push_back(std::move(candidate));
    }

    void admit(Candidate& candidate) {
        const auto id = os::status(candidate.library).value_or(os::FileStatus{}).id;
        const auto same_file = std::ranges::find(admitted_, id, &Admitted::id);
        if (same_file != admitted_.end()) {
            candidate.rivals = {same_file->label};
            candidate.drop(Fate::duplicate,
                           text::concat(same_file->label, " already names ", candidate.library));
        } else if (admitted_.size() == most_drivers) {
            candidate.drop(Fate::bad_manifest,
                           text::concat("it is past the limit of ", most_drivers, " drivers"));
        } else {
            admitted_.push_back({id, candidate.label()});
        }
    }

    struct Admitted {
        os::FileId id;
        std::string label;
    };

    const Host& host_;
    std::string_view suffix_;
    Settings settings_;
    Locator locator_;
    std::vector<Candidate> candidates_;
    std::vector<Admitted> admitted_;
};

/// The wrapper is old code between us and the framework, so it stays only if a variable names it.
/// Its gain is that it can share a process with other ICDs.
void keep_apple_framework_once(std::vector<Candidate>& candidates) {
    const auto framework = std::ranges::find_if(candidates, [](const Candidate& candidate) {
        return candidate.is_kept() && is_apple_framework(candidate.library);
    });
    if (framework == candidates.end()) return;
    for (Candidate& wrapper : candidates) {
        if (!wrapper.is_kept() || !wraps_apple_framework(wrapper.library)) continue;
        const bool is_wanted = wrapper.origin == Origin::variable;
        Candidate& loser = is_wanted ? *framework : wrapper;
        loser.rivals = {(is_wanted ? wrapper : *framework).label()};
        loser.drop(Fate::duplicate, text::concat(wrapper.library, " is Apple's framework again"));
    }
}

}  // namespace

std::vector<Candidate> find_candidates(const Host& host) {
    Search search(host, ".icd");
    search.add_sources(find_sources(host));
    const bool repairs = !Settings(host.environment).strict;
    if (repairs && host.environment.get(variable::vendors).empty()) search.add_unregistered();
    auto candidates = search.take();
    keep_apple_framework_once(candidates);
    if (repairs) mark_old_copies(candidates);
    return candidates;
}

std::vector<Candidate> find_layers(const Host& host) {
    const auto sources = find_layer_sources(host);
    if (sources.empty() || Settings(host.environment).probing) return {};
    Search search(host, ".lay");
    search.add_sources(sources);
    return search.take();
}

}  // namespace anycl::discovery
