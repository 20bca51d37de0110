#include "discovery/screening.hpp"

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include <gmock/gmock.h>

namespace anycl::discovery {
namespace {

using testing::ElementsAre;

DeviceListing gpu(const std::string& name, const std::string& pci = "") {
    return {.name = name, .type = DeviceType::gpu, .pci_address = pci};
}

DeviceListing cpu() { return {.name = "cpu", .type = DeviceType::cpu}; }

/// Simulated drivers, with the pairs of them that fail together.
struct FakeDrivers {
    void add(const std::string& library, Origin origin, std::vector<DeviceListing> devices) {
        candidates.push_back({.origin = origin, .library = library});
        listings[library] = {{.name = library, .devices = std::move(devices)}};
    }

    bool fails(const std::vector<std::string>& set) const {
        return std::ranges::any_of(clashes, [&set](const auto& pair) {
            return std::ranges::count(set, pair.first) && std::ranges::count(set, pair.second);
        });
    }

    Listing listing_of(const std::vector<std::string>& set) {
        Listing listing;
        for (const auto& library : set) {
            listing.push_back(listings[library].front());
            if (std::ranges::count(set, hidden_by[library]) > 0) listing.back().devices.clear();
        }
        return listing;
    }

    std::vector<std::string> kept() {
        screen(candidates, [this](const std::vector<ProbeRequest>& requests) {
            std::vector<Verdict> verdicts;
            for (const auto& request : requests) {
                tried.insert(request.libraries.begin(), request.libraries.end());
                verdicts.push_back({.probed = true, .listing = listing_of(request.libraries)});
                if (fails(request.libraries)) verdicts.back().fault = Fault{};
            }
            return verdicts;
        });
        std::vector<std::string> libraries;
        for (const auto& candidate : candidates) {
            if (candidate.is_kept()) libraries.push_back(candidate.library);
        }
        return libraries;
    }

    std::vector<Candidate> candidates;
    std::map<std::string, Listing> listings;
    std::vector<std::pair<std::string, std::string>> clashes;
    /// Maps a driver to the one beside which it loses its devices.
    std::map<std::string, std::string> hidden_by;
    std::set<std::string> tried;
};

TEST(Adoption, TakesOnlyADriverThatBringsANewDevice) {
    FakeDrivers fakes;
    fakes.add("registered", Origin::system, {gpu("Radeon", "0000:03:00.0"), gpu("twin")});
    fakes.add("same card, other name", Origin::unregistered, {gpu("gfx1030", "0000:03:00.0")});
    fakes.add("same name", Origin::unregistered, {gpu("twin")});
    fakes.add("empty", Origin::unregistered, {});
    fakes.add("same model, other slot", Origin::unregistered, {gpu("Radeon", "0000:04:00.0")});
    fakes.add("its older copy", Origin::unregistered, {gpu("Radeon", "0000:04:00.0")});
    fakes.add("two of a kind", Origin::unregistered, {gpu("twin"), gpu("twin")});
    EXPECT_THAT(fakes.kept(), ElementsAre("registered", "same model, other slot", "two of a kind"));
}

TEST(Adoption, TheLastResortIsNotEvenTriedWhileThereIsADevice) {
    FakeDrivers fakes;
    fakes.add("nvidia", Origin::unregistered, {gpu("H100")});
    fakes.add("pocl", Origin::last_resort, {cpu()});
    EXPECT_THAT(fakes.kept(), ElementsAre("nvidia"));
    EXPECT_FALSE(fakes.tried.contains("pocl"));
}

TEST(Adoption, TheLastResortStandsInForEmptyAndBrokenDrivers) {
    FakeDrivers fakes;
    fakes.add("empty", Origin::system, {});
    fakes.add("broken", Origin::system, {gpu("x")});
    fakes.add("pocl", Origin::last_resort, {cpu()});
    fakes.clashes = {{"broken", "broken"}};
    EXPECT_THAT(fakes.kept(), ElementsAre("empty", "pocl"));
}

TEST(Conflicts, TheEnvironmentWinsOnlyAmongDevicesOfOneKind) {
    for (const auto& [of_system, winner] : {std::pair(cpu(), "conda"), {gpu("g"), "system"}}) {
        FakeDrivers fakes;
        fakes.add("system", Origin::system, {of_system});
        fakes.add("conda", Origin::conda, {cpu()});
        fakes.hidden_by["conda"] = "system";
        EXPECT_THAT(fakes.kept(), ElementsAre(winner));
    }
}

TEST(Conflicts, TheKeptSetWorksHoldsTheGpuAndCannotGrow) {
    std::mt19937 random(4);
    for (int round = 0; round < 300; ++round) {
        FakeDrivers fakes;
        const auto name = [](auto number) { return std::to_string(number % 6); };
        const auto with_gpu = name(random());
        for (int i = 0; i < 6; ++i)
            fakes.add(name(i), Origin::system, {name(i) == with_gpu ? gpu("g") : cpu()});
        for (auto n = random() % 5; n > 0; --n) {
            const auto first = random() % 6;
            fakes.clashes.emplace_back(name(first), name(first + 1 + random() % 5));
        }
        const auto kept = fakes.kept();
        EXPECT_FALSE(fakes.fails(kept));
        EXPECT_THAT(kept, testing::Contains(with_gpu));
        for (const auto& candidate : fakes.candidates) {
            EXPECT_EQ(candidate.rivals.empty(), candidate.is_kept());
            for (const auto& rival : candidate.rivals) {
                EXPECT_THAT(kept, testing::Contains(rival));
                EXPECT_TRUE(fakes.fails({rival, candidate.library}));
            }
        }
    }
}

}  // namespace
}  // namespace anycl::discovery
