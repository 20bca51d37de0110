#include <cstdio>

#include "doctor/doctor_fixture.hpp"
#include "loader/client.hpp"

namespace anycl::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

using Drivers = DoctorFixture;

TEST_F(Drivers, HealthyRealDriversDrawNoComplaint) {
    add_manifest("pocl", "libpocl.so.2");
    add_manifest("mesa", "libMesaOpenCL.so.1");
    add_manifest("rusticl", "libRusticlOpenCL.so.1");
    EXPECT_THAT(complaints(), IsEmpty());
    EXPECT_THAT(notes(), Contains(finding("note driver-takes-signals", {"PoCL", "SIGINT"})));
    EXPECT_THAT(notes(), Contains(finding("note driver-needs-variable", {"RUSTICL_ENABLE"})));

    add_manifest("oclgrind", "/usr/lib/oclgrind/liboclgrind-rt-icd.so");
    environment.set("LP_CL", "1").set("RUSTICL_ENABLE", "llvmpipe");
    EXPECT_THAT(complaints(), IsEmpty());
    EXPECT_THAT(devices(), testing::AllOf(testing::SizeIs(testing::Ge(3)),
                                          testing::Each(testing::EndsWith("works"))));
}

TEST_F(Drivers, WithoutADeviceThereIsAlwaysAnError) {
    EXPECT_THAT(complaints(), ElementsAre(finding("error no-driver", {path("vendors")})));
    add("idle", MockDriver().no_devices());
    EXPECT_THAT(complaints(), ElementsAre(finding("error platform-empty", {"idle"})));
    add("good");
    EXPECT_THAT(complaints(), IsEmpty());
    EXPECT_THAT(notes(), Contains(finding("note platform-empty", {"idle"})));
}

TEST_F(Drivers, ACrashIsLocatedAtEveryStage) {
    add("a");
    for (const std::string stage : {"load", "list", "context", "build", "run", "exit"}) {
        add("bad", MockDriver().fails(stage, "crash"));
        expect_fixed(finding(stage == "exit" ? "warning driver-crash" : "error driver-crash",
                             {"bad.so", "SIGSEGV", "stage: " + stage, "last words at " + stage}));
    }
}

TEST_F(Drivers, ExitIsJudgedAfterAnEarlierFailure) {
    add("bad",
        MockDriver().fails("build", "error").fails("exit", "abort").build_log("no such target"));
    EXPECT_THAT(complaints(),
                ElementsAre(finding("error compiler-broken", {"no such target"}),
                            finding("warning driver-crash", {"SIGABRT", "stage: exit"})));
}

TEST_F(Drivers, AHangIsLocated) {
    add("a");
    add("bad", MockDriver().fails("list", "hang"));
    add("worse", MockDriver().fails("run", "hang"));
    environment.set("ANYCL_PROBE_TIMEOUT", "3");
    EXPECT_THAT(complaints(),
                ElementsAre(finding("error driver-hang", {"bad.so", "stage: list"}),
                            finding("error driver-hang", {"worse.so", "stage: run"})));
    EXPECT_THAT(devices(), ElementsAre("a works", "worse fails"));
}

TEST_F(Drivers, WrongValuesAreCaught) {
    add("a");
    add("liar", MockDriver().wrong_results());
    expect_fixed(finding("error wrong-result", {"liar", "element 1023"}));
}

TEST_F(Drivers, BuiltInsAreHeldToTheBoundsOfTheEmbeddedProfile) {
    add("rough", MockDriver().ulps_off(3));
    EXPECT_THAT(complaints(), IsEmpty());
    add("rough", MockDriver().ulps_off(5));
    EXPECT_THAT(complaints(), ElementsAre(finding("error wrong-result", {"sqrt(x) is", "4 ulp"})));
}

// PoCL's headers give each built-in the prefix _cl_, so these options exchange one for another.
TEST_F(Drivers, ABuiltInThatIsWrongOrDoesNotLinkIsCaught) {
    add_manifest("pocl", "libpocl.so.2");
    environment.set("POCL_EXTRA_BUILD_FLAGS", "-D_cl_sin=_cl_cos");
    EXPECT_THAT(complaints(), ElementsAre(finding("error wrong-result", {"sin(y) is"})));
    environment.set("POCL_EXTRA_BUILD_FLAGS", "-D_cl_pow=_cl_lost_pow");
    EXPECT_THAT(complaints(),
                ElementsAre(finding("error compiler-broken", {"does not link", "lost_pow"})));
}

TEST_F(Drivers, ABrokenFirstDeviceIsReportedWhenTheSecondWorks) {
    add("phi", MockDriver()
                   .device("accelerator", "Xeon Phi")
                   .device("cpu", "Xeon")
                   .fails("context", "error", "Xeon Phi"));
    EXPECT_THAT(complaints(), ElementsAre(finding("error device-unusable",
                                                  {"Xeon Phi", "CL_DEVICE_NOT_AVAILABLE"}),
                                          finding("warning default-device", {"Xeon Phi"})));
    EXPECT_THAT(devices(), ElementsAre("Xeon Phi fails", "Xeon works"));
}

TEST_F(Drivers, ACpuInFrontOfAGpuIsAWarning) {
    add("both", MockDriver().device("cpu", "slow").device("gpu", "fast"));
    expect_fixed(finding("warning default-device", {"slow", "fast"}));
    EXPECT_THAT(devices(), ElementsAre("fast works", "slow works"));
}

TEST_F(Drivers, AConflictNamesBoth) {
    add("a", MockDriver().device("cpu", "cpu").conflicts_within("llvm"));
    add("b", MockDriver().conflicts_within("llvm"));
    expect_fixed(finding("error driver-conflict", {"a.so", "b.so", "SIGABRT"}));
}

TEST_F(Drivers, AMissingDependencyComesWithItsChain) {
    add("a");
    const auto leaf = compile("libleaf.so.5", "", {"-shared", "-Wl,-soname,libleaf.so.5"});
    const auto middle = compile("lib/libmiddle.so.2", "",
                                {"-shared", "-Wl,-soname,libmiddle.so.2,--no-as-needed", leaf});
    const auto real = MockDriver().write(*this, "real.so");
    add_manifest("vendor",
                 compile("deep/er/libvendor.so", "",
                         {"-shared", "-Wl,--no-as-needed,-rpath," + path("lib"), middle, real}));
    const auto seen = complaints();
    ASSERT_THAT(
        seen, ElementsAre(finding("error driver-missing-dependency",
                                  {"vendor.icd → libvendor.so → libmiddle.so.2 → libleaf.so.5"})));
    EXPECT_THAT(seen[0].fix, testing::HasSubstr("libleaf"));

    copy(leaf, "deep/er/libleaf.so.5");
    expect_fixed(finding("error driver-missing-dependency", {"there is a copy at"}));
}

TEST_F(Drivers, ALibraryThatIsOpenedAtRunTimeIsSeen) {
    add("a");
    add("vendor", MockDriver().needs_library("libcompiler.so.3"));
    EXPECT_THAT(complaints(),
                ElementsAre(finding("error driver-missing-dependency",
                                    {"vendor.so → ", "libcompiler.so.3 (opened at run time)"})));
    compile("drivers/libcompiler.so.3", "", {"-shared"});
    expect_fixed(finding("error driver-missing-dependency"));
}

TEST_F(Drivers, AnOldCopyOfALibraryIsAClash) {
    if (sanitized) GTEST_SKIP() << "the fix preloads, which a sanitizer forbids";
    add("a");
    const auto dependency = [this](const std::string& name, const std::string& script) {
        return compile(name, "int puts(const char*); void f(void) { puts(\"\"); }",
                       {"-shared", "-Wl,-soname,libdep.so.1,--version-script=" +
                                       write(name + ".map", script)});
    };
    dependency("old/libdep.so.1", "V1 { f; };");
    const auto current = dependency("new/libdep.so.1", "V2 { f; };");
    add_manifest("vendor",
                 compile("libvendor.so", "void f(void); void g(void) { f(); }",
                         {"-shared", "-Wl,--no-as-needed,--enable-new-dtags,-rpath," + path("new"),
                          current, MockDriver().write(*this, "real.so")}));
    environment.set("LD_LIBRARY_PATH", path("old"));
    expect_fixed(finding("error driver-library-clash",
                         {"V2", path("old/libdep.so.1"), path("new/libdep.so.1")}));
}

TEST_F(Drivers, AnOptInVariableIsVerifiedByARetry) {
    add_manifest("rusticl", "libRusticlOpenCL.so.1");
    environment.set("RUSTICL_ENABLE", "1");
    expect_fixed(finding("error driver-needs-variable", {"RUSTICL_ENABLE", "enables nothing"}));
}

TEST_F(Drivers, AnOptInThatBringsAGpuIsAnErrorEvenBesideACpu) {
    add("a", MockDriver().device("cpu", "cpu"));
    add("rocm", MockDriver().needs_variable("ROC_ENABLE_PRE_VEGA"));
    expect_fixed(finding("error driver-needs-variable", {"ROC_ENABLE_PRE_VEGA"}));
}

TEST_F(Drivers, AnUnusableCacheIsVerifiedByARetry) {
    add_manifest("pocl", "libpocl.so.2");
    environment.set("POCL_CACHE_DIR", write("file", "") + "/cache");
    expect_fixed(
        finding("error cache-unusable", {"POCL_CACHE_DIR", path("file") + " is not a folder"}));
    run({"rm", "-r", environment.get("POCL_CACHE_DIR")});

    // rusticl would have a device with RUSTICL_ENABLE, which must not be reported as the cause.
    add_manifest("rusticl", "libRusticlOpenCL.so.1");
    environment.unset("POCL_CACHE_DIR").set("HOME", path("file"));
    EXPECT_THAT(complaints(), ElementsAre(finding("error cache-unusable", {path("file")})));
}

TEST_F(Drivers, PoclWithoutALinkerHasABrokenCompiler) {
    if (!run({"unshare", "-rm", "true"}).succeeded()) GTEST_SKIP() << "no mount namespaces";
    add_manifest("pocl", "libpocl.so.2");
    // This leaves the test kernel in PoCL's cache, which must not hide the fault.
    EXPECT_THAT(complaints(), IsEmpty());
    const auto report =
        run({"unshare", "-rm", "sh", "-c",
             "mount --bind /bin/false /usr/bin/ld && exec " ANYCL_COMMAND " doctor"})
            .output;
    EXPECT_THAT(report, testing::HasSubstr("compiler-broken: PoCL cannot build a trivial kernel"));
    EXPECT_THAT(report, testing::HasSubstr("binutils"));
}

TEST_F(Drivers, PoclNeedsThePathToTheLinker) {
    add_manifest("pocl", "libpocl.so.2");
    environment.unset("POCL_CACHE_DIR").set("PATH", folder("bin"));
    const auto seen = complaints();
    ASSERT_THAT(seen, ElementsAre(finding("error compiler-broken", {"PATH lacks /usr/bin"})));
    EXPECT_THAT(seen[0].fix, testing::StartsWith("export PATH=/usr/bin"));
}

TEST_F(Drivers, HidingIsANoteUnlessNothingIsLeft) {
    add("a", MockDriver().device("gpu", "one").device("cpu", "two"));
    environment.set("ANYCL_DEVICES", "cpu");
    EXPECT_THAT(complaints(), IsEmpty());
    EXPECT_THAT(notes(), Contains(finding("note device-hidden", {"ANYCL_DEVICES", "one"})));
    environment.set("ANYCL_DEVICES", "radeon");
    expect_fixed(finding("error device-hidden", {"ANYCL_DEVICES=radeon"}));

    add_manifest("a", "libpocl.so.2");
    environment.set("POCL_DEVICES", "none");
    expect_fixed(finding("error device-hidden", {"POCL_DEVICES=none"}));
    environment.set("ANYCL_PROBE_TIMEOUT", "soon");
    expect_fixed(finding("warning setting-ignored", {"ANYCL_PROBE_TIMEOUT=soon"}));
}

TEST_F(Drivers, TheDoctorRenewsTheCache) {
    const auto fault = write("fault", "");
    add("flaky", MockDriver().fails("list", "crash").only_while_file(fault));
    EXPECT_THAT(devices_on(*this), IsEmpty());
    std::remove(fault.c_str());
    EXPECT_THAT(complaints(), IsEmpty());
    EXPECT_THAT(devices_on(*this), ElementsAre("flaky"));

    write("fault", "");
    EXPECT_THAT(complaints(), ElementsAre(finding("error driver-crash")));
    EXPECT_THAT(devices_on(*this), IsEmpty());
}

}  // namespace
}  // namespace anycl::test
