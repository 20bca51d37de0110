#include "discovery/search.hpp"

#include <algorithm>

#include "discovery/locator.hpp"
#include "discovery/manifest.hpp"
#include "discovery/settings.hpp"
#include "discovery/sources.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

class Search {
public:
    Search(const Host& host, std::string_view suffix)
        : suffix_(suffix), settings_(host.environment), locator_(host) {}

    std::vector<Candidate> take() { return std::move(candidates_); }

    void add_sources(const std::vector<Source>& sources) {
        for (const Source& source : sources) {
            switch (source.kind) {
                case Source::Kind::folder: add_folder(source); break;
                case Source::Kind::manifest: add_manifest(source, source.path); break;
                case Source::Kind::library: add_library(source); break;
            }
        }
    }

    void add_unregistered() {
        using enum KnownDriver::Adoption;
        for (const KnownDriver& driver : known_drivers()) {
            if (driver.adoption == never) continue;
            const bool eager = driver.adoption == if_it_adds_a_device;
            for (const auto& path : locator_.copies_of(driver)) {
                const auto is_it = [&path](const Candidate& other) {
                    return os::is_same_file(other.library, path);
                };
                if (std::ranges::any_of(candidates_, is_it)) continue;
                Candidate candidate{eager ? Origin::unregistered : Origin::last_resort, "",
                                    std::string(driver.library), path};
                check_library(candidate);
                // The 32-bit twin of a driver is no news.
                if (candidate.fate != Fate::foreign_library) add(std::move(candidate));
            }
        }
    }

private:
    void add_folder(const Source& source) {
        const auto names = os::list_folder(source.path);
        if (!names) {
            add({.origin = source.origin,
                 .source = source.variable.empty() ? source.path : source.variable,
                 .name = source.path,
                 .fate = Fate::bad_manifest,
                 .reason = text::concat("the folder ", source.path, ' ', names.error)});
        }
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
            locate(candidate, locator_.locate(candidate.name, path, source.library_folder));
        } else {
            candidate.drop(Fate::bad_manifest, "it " + manifest.error);
        }
        add(std::move(candidate));
    }

    void add_library(const Source& source) {
        Candidate candidate{source.origin, source.variable, source.path};
        locate(candidate, locator_.locate(candidate.name, "", ""));
        add(std::move(candidate));
    }

    void locate(Candidate& candidate, const Locator::Location& location) const {
        candidate.library = location.path;
        if (!location.repair.empty()) candidate.repairs.push_back(location.repair);
        if (location.path.empty()) {
            candidate.drop(
                Fate::missing_library,
                text::concat("it names ", candidate.name, ", which ",
                             os::is_bare_name(candidate.name) ? "is not on the library path"
                                                              : "does not exist"));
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
        const auto twin = std::ranges::find(admitted_, id, &Admitted::id);
        if (twin != admitted_.end()) {
            candidate.rivals = {twin->label};
            candidate.drop(Fate::duplicate,
                           text::concat(twin->label, " already names ", candidate.library));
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

    std::string_view suffix_;
    Settings settings_;
    Locator locator_;
    std::vector<Candidate> candidates_;
    std::vector<Admitted> admitted_;
};

}  // namespace

std::vector<Candidate> find_candidates(const Host& host) {
    Search search(host, ".icd");
    search.add_sources(find_sources(host));
    if (!Settings(host.environment).strict && host.environment.get(variable::vendors).empty()) {
        search.add_unregistered();
    }
    return search.take();
}

std::vector<Candidate> find_layers(const Host& host) {
    const auto sources = find_layer_sources(host);
    if (sources.empty() || Settings(host.environment).probing) return {};
    Search search(host, ".lay");
    search.add_sources(sources);
    return search.take();
}

}  // namespace anycl::discovery
