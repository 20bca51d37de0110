#include "discovery/arrangement.hpp"

#include <gmock/gmock.h>

namespace anycl::discovery {
namespace {

Candidate driver(const std::string& platform, std::vector<DeviceListing> devices) {
    return {.listing = {{.name = platform, .devices = std::move(devices)}}};
}

const std::vector<Candidate> machine{
    driver("Empty", {}),
    driver("Portable Computing Language", {{.name = "EPYC 7", .type = DeviceType::cpu}}),
    driver("Intel Graphics", {{.name = "UHD", .type = DeviceType::gpu}}),
    driver("CUDA", {{.name = "RTX 4090", .vendor = "NVIDIA", .type = DeviceType::gpu},
                    {.name = "T4", .vendor = "NVIDIA", .type = DeviceType::gpu}}),
    driver("Other", {{.name = "Phi", .type = DeviceType::accelerator}})};

/// Returns the devices by platform, such as "[a, b][c]" for two platforms.
std::string arranged(const std::vector<std::string>& variables,
                     const std::vector<Candidate>& candidates = machine) {
    std::string picture;
    for (const auto& platform :
         arrange(candidates, Settings(os::Environment(variables))).platforms) {
        const auto& devices = candidates[platform.candidate].listing[platform.position].devices;
        picture += '[';
        for (const auto& device : platform.devices) {
            picture += (picture.ends_with('[') ? "" : ", ") + devices[device.position].name;
        }
        picture += ']';
    }
    return picture;
}

TEST(Arrangement, GpuPlatformsComeFirstAndEmptyOnesAreHidden) {
    EXPECT_EQ(arranged({}), "[RTX 4090, T4][UHD][EPYC 7][Phi]");
    EXPECT_EQ(arranged({"ANYCL_STRICT=1"}), "[RTX 4090, T4][UHD][EPYC 7][Phi][]");
    EXPECT_EQ(arranged({"OCL_ICD_PLATFORM_SORT=none"}), "[EPYC 7][UHD][RTX 4090, T4][Phi]");
    EXPECT_EQ(arranged({}, {machine[0], machine[0]}), "[][]");
}

TEST(Arrangement, AProgramGetsOneDirectDriverOrTheIcds) {
    auto apple =
        driver("Apple", {{.name = "i7", .type = DeviceType::cpu},
                         {.name = "Iris", .type = DeviceType::gpu, .shares_host_memory = true}});
    apple.listing[0].is_direct = true;
    EXPECT_EQ(arranged({}, {machine[1], apple}), "[i7, Iris]");
    EXPECT_EQ(arranged({"ANYCL_DEVICES=2"}, {machine[1], apple}), "[EPYC 7]");
    EXPECT_EQ(arranged({"ANYCL_DEVICES=pocl,gpu"}, {machine[1], apple}), "[EPYC 7]");
    EXPECT_EQ(arranged({"ANYCL_DEVICES=cpu"}, {machine[1], apple}), "[i7]");
    // The devices that a program sees are numbered from 0, though Apple sorts between them.
    EXPECT_EQ(arranged({}, {machine[1], apple, machine[2]}), "[UHD][EPYC 7]");
    EXPECT_EQ(arranged({"ANYCL_DEVICES=1"}, {machine[1], apple, machine[2]}), "[EPYC 7]");

    apple.fails_test = true;
    EXPECT_EQ(arranged({}, {machine[1], apple}), "[EPYC 7]");
    EXPECT_EQ(arranged({}, {machine[0], apple}), "[i7, Iris]");
}

TEST(Selection, TermsChooseAndOrder) {
    const std::pair<std::string, std::string> cases[] = {
        {"cpu", "[EPYC 7]"},
        {" CPU , gpu ", "[EPYC 7][RTX 4090, T4][UHD]"},
        {"1,0", "[T4, RTX 4090]"},
        {"nvidia", "[RTX 4090, T4]"},
        {"intel gr", "[UHD]"},
        {"pocl", "[EPYC 7]"},
        {"4090", "[RTX 4090]"},
        {"gpu:2", "[UHD]"},
        {"!nvidia,!4", "[UHD][EPYC 7]"},
        {"phi,all,!gpu", "[Phi][EPYC 7]"},
        {"absent,uhd,uhd", "[UHD]"},
        {"7", ""},
        {"gpu:3", ""}};
    for (const auto& [selector, expected] : cases) {
        EXPECT_EQ(arranged({"ANYCL_DEVICES=" + selector}), expected) << selector;
    }
}

TEST(Selection, RanksAreDealtTheMatchesInTurn) {
    const std::pair<std::string, std::string> cases[] = {
        {"gpu:rank", "[RTX 4090] [T4] [UHD] [RTX 4090] "},
        {" NVIDIA : Rank ", "[RTX 4090] [T4] [RTX 4090] [T4] "},
        {"gpu:rank,!0", "[T4] [UHD] [T4] [UHD] "},
        {"all:rank", "[RTX 4090] [T4] [UHD] [EPYC 7] "},
        {"rank", "[RTX 4090] [T4] [UHD] [RTX 4090] "},
        {"rank,!gpu", "[Phi] [Phi] [Phi] [Phi] "},
        {"cuda:rank,cuda", "[RTX 4090, T4] [T4, RTX 4090] [RTX 4090, T4] [T4, RTX 4090] "},
        {"cuda,!cuda:rank", "[T4] [RTX 4090] [T4] [RTX 4090] "},
        {"radeon:rank", "    "},
        {":rank", "    "}};
    for (const auto& [selector, expected] : cases) {
        std::string seen;
        for (const std::string rank : {"0", "1", "2", "3"})
            seen += arranged({"ANYCL_DEVICES=" + selector, "SLURM_LOCALID=" + rank}) + ' ';
        EXPECT_EQ(seen, expected) << selector;
    }
}

TEST(Selection, TheInnermostLauncherGivesTheRank) {
    EXPECT_EQ(arranged({"ANYCL_DEVICES=gpu:rank"}), "[RTX 4090]");
    std::vector<std::string> outer{"ANYCL_DEVICES=gpu:rank"};
    for (const std::string name :
         {"SLURM_LOCALID", "FLUX_TASK_LOCAL_ID", "PALS_LOCAL_RANKID", "MPI_LOCALRANKID",
          "MVP_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_RANK",
          "LOCAL_RANK"}) {
        outer.push_back(name + "=1");
        EXPECT_EQ(arranged(outer), "[T4]") << name;
        outer.back() = name + "=0";
    }
}

TEST(Selection, ARankThatIsNoNumberIsReportedOnlyWhereItMatters) {
    os::Environment environment({"LOCAL_RANK=-1", "MPI_LOCALRANKID=", "SLURM_LOCALID= 2 "});
    EXPECT_THAT(Settings(environment).problems, testing::IsEmpty());
    const Settings settings(environment.set("ANYCL_DEVICES", "gpu:rank"));
    EXPECT_THAT(settings.problems, testing::ElementsAre(testing::StartsWith("LOCAL_RANK=-1 is")));
    EXPECT_THAT(arrange(machine, settings).decisions,
                testing::Contains(testing::EndsWith("leaves it out for rank 2 (SLURM_LOCALID)")));
}

TEST(Selection, NoMatchLeavesNoDeviceAndListsThoseThatExist) {
    const auto result = arrange(machine, Settings(os::Environment({"ANYCL_DEVICES=radeon"})));
    EXPECT_TRUE(result.platforms.empty());
    EXPECT_THAT(result.selection_error,
                testing::HasSubstr("ANYCL_DEVICES=radeon selects no device"));
    EXPECT_THAT(result.selection_error, testing::HasSubstr("3 (cpu, EPYC 7)"));
}

}  // namespace
}  // namespace anycl::discovery
