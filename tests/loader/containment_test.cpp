#include <filesystem>

#include <sys/statvfs.h>
#include <unistd.h>

#include "loader/client.hpp"

namespace anycl::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Containment, ADriverThatDiesIsLeftOutWithTheReason) {
    const std::pair<std::string, std::string> deaths[] = {
        {"crash", "crashes (SIGSEGV)"},
        {"abort", "crashes (SIGABRT)"},
        {"throw", "crashes (SIGABRT)"},
        {"exit", "ends the process (exit status 0)"}};
    for (const auto& [how, words] : deaths) {
        for (const std::string stage : {"load", "list"}) {
            const Machine machine;
            machine.add("bad", MockDriver().fails(stage, how));
            machine.add("good");
            EXPECT_THAT(devices_on(machine), ElementsAre("good"));
            EXPECT_THAT(log_of(machine),
                        HasSubstr(text::concat("bad.so ", words, " while ", stage)));
        }
    }
}

TEST(Containment, ADriverThatHangsIsLeftOut) {
    Machine machine;
    machine.add("bad", MockDriver().fails("list", "hang"));
    machine.add("good");
    machine.environment.set("ANYCL_PROBE_TIMEOUT", "2.5");
    EXPECT_THAT(devices_on(machine), ElementsAre("good"));
    EXPECT_THAT(log_of(machine), HasSubstr("hangs (no progress in 2500 ms)"));
}

TEST(Containment, ADriverWithInvalidHandlesOrCountsIsLeftOut) {
    for (const char* kind : {"null-platform", "wild-platform", "null-table", "null-device",
                             "many-platforms", "many-devices", "one-tag"}) {
        const Machine machine;
        machine.add("bad", MockDriver().nonsense(kind));
        machine.add("good");
        EXPECT_THAT(devices_on(machine), ElementsAre("good")) << kind;
        EXPECT_THAT(log_of(machine), HasSubstr("bad.so returns nonsense")) << kind;
    }
}

TEST(Containment, AProgramSeesNothingOfTheProbe) {
    const Machine machine;
    machine.add("bad", MockDriver().fails("load", "abort"));
    EXPECT_THAT(machine.run({lister}).errors, IsEmpty());
}

TEST(Containment, OfDriversThatConflictTheGpuIsKept) {
    const Machine machine;
    machine.add("a", MockDriver().device("cpu", "cpu").conflicts_within("llvm"));
    machine.add("b", MockDriver().device("gpu", "gpu").conflicts_within("llvm"));
    machine.add("c", MockDriver().device("accelerator", "bystander"));
    EXPECT_THAT(devices_on(machine), ElementsAre("gpu", "bystander"));
    EXPECT_THAT(log_of(machine),
                HasSubstr("a.so works alone, but beside " + machine.path("drivers/b.so one")));
}

TEST(Containment, ADriverThatFailsOnlyAtExitStaysUsable) {
    const Machine machine;
    machine.add("late", MockDriver().fails("exit", "crash"));
    EXPECT_EQ(machine.run({lister}).output, "late\n");
}

TEST(Containment, ADriverThatLinksTheLoaderIsNotBlamedForOthers) {
    const Machine machine;
    machine.add("bad", MockDriver().fails("load", "crash"));
    const auto real = MockDriver().calls_loader("here").write(machine, "real.so");
    // The wrapper library has nothing but its dependencies: the real driver, then the system's
    // loader.
    machine.add_manifest(
        "front", machine.compile("front.so", "",
                                 {"-shared", "-Wl,--no-as-needed", real, ANYCL_SYSTEM_LOADER}));
    EXPECT_THAT(devices_on(machine), ElementsAre("real"));
}

TEST(Containment, AManifestThatNamesALoaderIsSkipped) {
    const Machine machine;
    machine.add_manifest("ours", loader_path);
    machine.add_manifest("theirs", machine.copy(ANYCL_SYSTEM_LOADER, "renamed.so"));
    machine.add_manifest(
        "user",
        machine.compile("user.so", "", {"-shared", "-Wl,--no-as-needed", ANYCL_SYSTEM_LOADER}));
    machine.add("good");
    EXPECT_THAT(devices_on(machine), ElementsAre("good"));
    EXPECT_THAT(log_of(machine), HasSubstr("renamed.so is an OpenCL loader"));
    EXPECT_THAT(log_of(machine), HasSubstr("user.so is not an OpenCL driver"));
}

TEST(Containment, DriversAreProbedSideBySide) {
    const Machine machine;
    machine.add("a", MockDriver().meets(machine.path("a"), machine.path("b")));
    machine.add("b", MockDriver().meets(machine.path("b"), machine.path("a")));
    EXPECT_THAT(devices_on(machine), ElementsAre("a", "b"));
}

TEST(Containment, AHostWithoutStandardStreamsIsProtectedToo) {
    const Machine machine;
    machine.add("bad", MockDriver().fails("load", "crash"));
    machine.add("good");
    machine.in_child([] {
        for (const int stream : {0, 1, 2}) close(stream);
        EXPECT_EQ(platforms().size(), 1);
        EXPECT_EQ(dup(0), -1);
    });
}

TEST(Containment, AHostWithAHugeVariableIsProtectedToo) {
    Machine machine;
    machine.add("bad", MockDriver().fails("load", "crash"));
    machine.add("good");
    machine.environment.set("HUGE", std::string(200'000, 'x'));
    machine.in_child([] { EXPECT_EQ(platforms().size(), 1); });
}

TEST(Containment, WithoutAWorkingHelperDriversLoadDirectly) {
    Machine machine;
    machine.add("good");
    machine.environment.set("LD_LIBRARY_PATH", machine.path("alone"));
    machine.copy(loader_path, "alone/libOpenCL.so.1");
    EXPECT_THAT(devices_on(machine), ElementsAre("good"));
    EXPECT_THAT(log_of(machine), HasSubstr("good.so without a probe"));

    machine.copy("/bin/false", "alone/anycl-probe");
    EXPECT_THAT(devices_on(machine), ElementsAre("good"));
}

TEST(Privilege, ASetgidProgramIgnoresEveryVariable) {
    Machine machine;
    struct statvfs volume{};
    statvfs(machine.root().c_str(), &volume);
    if (geteuid() != 0 || sanitized || (volume.f_flag & ST_NOSUID))
        GTEST_SKIP() << "cannot make a setgid program";
    machine.add("planted", MockDriver().traces_to(machine.write("trace", "")));
    machine.environment.set("OCL_ICD_FILENAMES", machine.path("drivers/planted.so"))
        .set("ANYCL_LOG", "1");
    machine.environment.set("OPENCL_LAYERS", machine.path("drivers/planted.so"));
    const auto program = machine.copy(lister, "setgid");
    ASSERT_EQ(chown(program.c_str(), 0, 65534), 0);
    std::filesystem::permissions(program, std::filesystem::perms(02755));

    const auto result = machine.run({program});
    EXPECT_TRUE(result.succeeded());
    EXPECT_THAT(result.errors, testing::Not(HasSubstr("anycl:")));
    EXPECT_THAT(read(machine.path("trace")), IsEmpty());
    EXPECT_FALSE(std::filesystem::exists(machine.path("home/.cache/anycl")));
}

}  // namespace
}  // namespace anycl::test
