#include "doctor/doctor_fixture.hpp"
#include "os/files.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* user_source =
    "int clRetainDevice(void*); int main(int n) { return n > 9 && clRetainDevice(0); }";

constexpr const char* waiter = R"(/bin/sh -c 'echo $$; read line < "$0"' "$0")";

class ForProgram : public DoctorFixture {
protected:
    ForProgram() { add("gpu"); }

    std::string old_loader(const std::string& name) const {
        return compile(name, "int puts(const char*); int clFinish() { return puts(\"\"); }",
                       {"-shared", "-Wl,-soname,libOpenCL.so.1,--version-script=" +
                                       write("old.map", "OPENCL_1.0 { clFinish; };")});
    }

    /// Runs the doctor on the process whose id `script` prints, while that process reads the FIFO
    /// at $0.
    std::vector<ReportedFinding> complaints_about_running(const std::string& script) {
        const auto fifo = path("fifo");
        run({"mkfifo", "-m", "666", fifo});
        os::Command process{{"/bin/sh", "-c", "exec " + script, fifo}, environment};
        std::vector<ReportedFinding> seen;
        process.on_output = [&](const std::string& output) {
            seen = complaints({"--pid", std::string(text::trim(output))});
            write("fifo", "\n");
            return true;
        };
        os::run(process);
        return seen;
    }
};

TEST_F(ForProgram, AHealthyProgramGetsItsLoaderNamed) {
    EXPECT_THAT(complaints({"--for", "clinfo"}), IsEmpty());
    EXPECT_THAT(notes(), Contains(finding("note program-loader", {"libOpenCL.so.1", "lists gpu"})));
    EXPECT_THAT(complaints({"--for", "/bin/true"}), IsEmpty());
    EXPECT_THAT(notes(), Contains(finding("note program-loader", {"no sign of using OpenCL"})));
}

TEST_F(ForProgram, AProcessWithoutOpenCLIsToldToComeBackLater) {
    EXPECT_THAT(complaints_about_running(waiter), IsEmpty());
    EXPECT_THAT(notes(), Contains(finding("note program-loader", {"not opened a loader so far"})));
}

TEST_F(ForProgram, AnOldLoaderIsNamedWithWhatItLacksAndWhatWouldDo) {
    const auto old = old_loader("old/libOpenCL.so.1");
    const auto program =
        compile("my app", user_source, {ANYCL_SYSTEM_LOADER, "-Wl,-rpath," + path("old")});
    const auto seen = complaints({"--for", program});
    ASSERT_THAT(seen, ElementsAre(finding(
                          "error loader-outdated",
                          {old, "PATH of my app", "OpenCL 1.2: clRetainDevice", "would do"})));
    if (sanitized) return;
    environment.prepend("PATH", ANYCL_BUILD_DIR "/bin");
    EXPECT_FALSE(run({program}).succeeded());
    EXPECT_TRUE(run({"sh", "-c", seen[0].fix}).succeeded());
}

TEST_F(ForProgram, AScriptLeadsToItsInterpretersPyOpenCL) {
    const auto module =
        compile("site/pyopencl/_cl.abi3.so", user_source, {"-shared", ANYCL_SYSTEM_LOADER});
    write("site/pyopencl/__init__.py", "raise SystemExit('imported')");
    environment.set("PYTHONPATH", path("site"));
    const auto script = write("tool", "#!/usr/bin/env python3\r\n");
    EXPECT_THAT(complaints({"--for", script}), IsEmpty());
    old_loader("old/libOpenCL.so.1");
    environment.set("LD_LIBRARY_PATH", path("old"));
    EXPECT_THAT(complaints({"--for", script}),
                ElementsAre(finding("error loader-outdated", {module, "clRetainDevice"})));
}

TEST_F(ForProgram, ALoaderThatIsNotThereIsMissing) {
    const auto gone = compile("gone.so", "int clRetainDevice() { return 0; }",
                              {"-shared", "-Wl,-soname,libOpenCL.so.7"});
    EXPECT_THAT(
        complaints({"--for", compile("app", user_source, {gone})}),
        ElementsAre(finding("error loader-missing", {"libOpenCL.so.7", "under another name"})));
}

TEST_F(ForProgram, ALoaderThatIsOpenedAtRunTimeIsFound) {
    const auto program =
        compile("app", "#include <dlfcn.h>\nint main() { return !dlopen(\"libOpenCL.so.1\", 2); }");
    EXPECT_THAT(complaints({"--for", program}), IsEmpty());
    EXPECT_THAT(notes(), Contains(finding("note program-loader", {"lists gpu"})));
}

TEST_F(ForProgram, ALoaderThatIgnoresAVariableOrFolderLooksElsewhere) {
    // The copy behaves like an old ocl-icd, whichever release this machine has.
    const auto bytes =
        text::replace_all(read(ANYCL_SYSTEM_LOADER), "OCL_ICD_FILENAMES", "XXX_XXX_XXXXXXXXX");
    write("lib/libOpenCL.so.1", bytes);
    environment.set("LD_LIBRARY_PATH", path("lib"))
        .set("OCL_ICD_FILENAMES", MockDriver().write(*this, "extra.so"));
    EXPECT_THAT(complaints({"--for", "clinfo"}),
                ElementsAre(finding("error loader-looks-elsewhere",
                                    {"ignores OCL_ICD_FILENAMES", "does not get extra"})));

    environment.unset("OCL_ICD_FILENAMES")
        .set("OCL_ICD_VENDORS", path("vendors") + ':' + folder("more"));
    EXPECT_THAT(complaints({"--for", "clinfo"}),
                ElementsAre(finding("error loader-looks-elsewhere", {"not a list"})));

    environment.unset("OCL_ICD_VENDORS").set("CONDA_PREFIX", path("conda"));
    write("conda/etc/OpenCL/vendors/a.icd", path("extra.so"));
    EXPECT_THAT(complaints({"--for", "clinfo"}),
                Contains(finding("error loader-looks-elsewhere",
                                 {"not " + path("conda/etc/OpenCL/vendors")})));
}

TEST_F(ForProgram, AManifestThatTheProgramsLoaderCannotReadIsAnError) {
    write("vendors/crlf.icd", MockDriver().write(*this, "crlf.so") + "\r\n");
    expect_fixed(finding("error manifest-broken", {"CRLF", "does not get crlf"}),
                 {"--for", "clinfo"});
}

TEST_F(ForProgram, AProgramsOldLibraryClashesWithADriverThatWorksElsewhere) {
    const auto dependency = [this](const std::string& name, const std::string& script) {
        return compile(name, "int puts(const char*); void f(void) { puts(\"\"); }",
                       {"-shared", "-Wl,-soname,libdep.so.1,--version-script=" +
                                       write(name + ".map", script)});
    };
    const auto old = dependency("env/libdep.so.1", "V1 { f; };");
    add_manifest("vendor", compile("libvendor.so", "void f(void); void g(void) { f(); }",
                                   {"-shared", "-Wl,--no-as-needed,-rpath," + path("new"),
                                    dependency("new/libdep.so.1", "V2 { f; };"),
                                    MockDriver().write(*this, "real.so")}));
    const auto program = compile(
        "app", user_source, {"-Wl,--no-as-needed,-rpath," + path("env"), old, ANYCL_SYSTEM_LOADER});
    EXPECT_THAT(complaints(), IsEmpty());
    EXPECT_THAT(
        complaints({"--for", program}),
        ElementsAre(finding("error driver-library-clash", {"V2", old, "not in " + program})));
}

TEST_F(ForProgram, AProgramsCopyOfALibraryMayBreakADriverWithEverySymbolInPlace) {
    if (sanitized) GTEST_SKIP() << "the trial preloads, which a sanitizer forbids";
    const auto dependency = [this](const std::string& name, const std::string& body) {
        return compile(name, "void abort(void); void f(void) {" + body + '}',
                       {"-shared", "-Wl,-soname,libdep.so.1"});
    };
    add_manifest(
        "vendor",
        compile("libvendor.so", "void f(void); __attribute__((constructor)) void g(void) { f(); }",
                {"-shared", "-Wl,--no-as-needed,-rpath," + path("own"),
                 dependency("own/libdep.so.1", ""), MockDriver().write(*this, "real.so")}));
    const auto program = compile("app", user_source,
                                 {"-Wl,--no-as-needed,-rpath," + path("env"),
                                  dependency("env/libdep.so.1", ""), ANYCL_SYSTEM_LOADER});
    EXPECT_THAT(complaints({"--for", program}), IsEmpty());
    const auto unfit = dependency("env/libdep.so.1", "abort();");
    expect_fixed(finding("error driver-library-clash", {unfit, path("own/libdep.so.1"), "SIGABRT"}),
                 {"--for", program});
}

TEST_F(ForProgram, A32BitProgramNeedsA32BitLoaderAndDriver) {
    const auto narrow = [this](const std::string& name, const std::string& flag) {
        return compile(name, "void _start(void) {}", {"-m32", "-nostdlib", "-shared", flag});
    };
    const auto loader = narrow("lib32/libOpenCL.so.1", "-Wl,-soname,libOpenCL.so.1");
    // The program's ELF interpreter is only ever read, so any 32-bit library will do.
    const auto program =
        compile("app", "void _start(void) {}",
                {"-m32", "-nostdlib",
                 "-Wl,--no-as-needed,--dynamic-linker=" + narrow("ld.so", "-s"), loader});
    const auto seen = complaints({"--for", program});
    ASSERT_THAT(seen, ElementsAre(finding("error loader-missing", {"none for i386"})));
    EXPECT_THAT(seen[0].fix, testing::ContainsRegex("i386|i686|32"));

    environment.set("LD_LIBRARY_PATH", path("lib32"));
    EXPECT_THAT(complaints({"--for", program}),
                ElementsAre(finding("error driver-wrong-architecture", {"is for i386"})));
    add_manifest("gpu32", narrow("lib32/gpu32.so", "-s"));
    EXPECT_THAT(complaints({"--for", program}), IsEmpty());
}

TEST_F(ForProgram, AFunctionThatAnOldPlatformLacksIsPointedOut) {
    add("old", MockDriver().version(1, 1));
    EXPECT_THAT(complaints({"--for", compile("app", user_source, {ANYCL_SYSTEM_LOADER})}),
                IsEmpty());
    EXPECT_THAT(notes(), Contains(finding("note program-loader",
                                          {"old has OpenCL 1.1, so a call to clRetainDevice"})));
}

TEST_F(ForProgram, AChildThatWasForkedAfterTheDriverStartedIsToldSo) {
    if (sanitized) GTEST_SKIP() << "a sanitized driver does not load into other programs";
    const auto program = compile("forker", R"(
        #include <stdio.h>
        #include <sys/wait.h>
        #include <unistd.h>
        int clGetPlatformIDs(unsigned, void*, unsigned*);
        int main(int argc, char** argv) {
            unsigned count;
            if (argc > 2) clGetPlatformIDs(0, 0, &count);
            if (fork()) return wait(0) < 0;
            clGetPlatformIDs(0, 0, &count);
            dprintf(1, "%d\n", getpid());
            return fgetc(fopen(argv[1], "r")) < 0;
        })",
                                 {ANYCL_SYSTEM_LOADER});
    EXPECT_THAT(complaints_about_running(program + " \"$0\""), IsEmpty());
    EXPECT_THAT(complaints_about_running(program + " \"$0\" early"),
                ElementsAre(finding("warning program-forked", {"gpu.so"})));
}

TEST_F(ForProgram, AnotherUsersProcessIsJudgedWithItsPermissions) {
    if (os::user_id() != 0) GTEST_SKIP() << "only root can act as another user";
    run({"cp", "-r", ANYCL_PRIVATE_DIR, folder("tree/lib")});
    command = copy(ANYCL_COMMAND, "tree/bin/anycl");
    run({"chmod", "600", add_manifest("secret", MockDriver().write(*this, "secret.so"))});
    EXPECT_THAT(complaints(), IsEmpty());
    EXPECT_THAT(complaints_about_running(
                    std::string("setpriv --reuid 65534 --regid 65534 --clear-groups ") + waiter),
                ElementsAre(finding("error manifest-broken", {"secret.icd", "Permission denied"})));
}

TEST_F(ForProgram, WithNoProgramTheLoaderOnTheLibraryPathIsChecked) {
    const auto old = old_loader("old/libOpenCL.so.1");
    environment.set("LD_LIBRARY_PATH", path("old"));
    const auto outdated =
        finding("warning loader-outdated", {old, "stops at OpenCL 1.0", "is newer"});
    EXPECT_THAT(complaints(), ElementsAre(outdated));
    if (sanitized) return;
    expect_fixed(outdated);

    environment.unset("LD_PRELOAD")
        .unset("LD_LIBRARY_PATH")
        .set("OCL_ICD_VENDORS", path("vendors") + ':' + folder("more"));
    EXPECT_THAT(complaints(), IsEmpty());
    EXPECT_THAT(anycl({"doctor"}).output, HasSubstr("for one folder, not a list"));
}

TEST_F(ForProgram, TheLoaderOnTheLibraryPathMayCrashOrBeADriver) {
    const auto impostor = [this](const std::string& listing) {
        compile("lib/libOpenCL.so.1", R"(
            #include <stdlib.h>
            #include <string.h>
            int one(void** ids, unsigned* count) { *ids = count; *count = 1; return 0; }
            int clGetPlatformIDs(unsigned n, void** ids, unsigned* count) { LISTING; return one(ids, count); }
            int clGetDeviceIDs(void* p, long type, unsigned n, void** ids, unsigned* count) { return one(ids, count); }
            int clGetDeviceInfo(void* d, unsigned id, size_t room, char* out, size_t* size) {
                if (id != 0x102B) return -30;
                if (out) strcpy(out, "Adreno");
                if (size) *size = 7;
                return 0;
            }
            int clGetPlatformInfo() { return -30; }
            int clCreateBufferWithProperties() { return 0; })",
                {"-shared", "-DLISTING=" + listing});
    };
    environment.set("LD_LIBRARY_PATH", path("lib"));
    impostor("abort()");
    EXPECT_THAT(complaints(), ElementsAre(finding("warning program-loader", {"SIGABRT"})));
    impostor("");
    EXPECT_THAT(complaints(),
                ElementsAre(finding("warning driver-unregistered", {"offers Adreno"})));
}

TEST_F(ForProgram, AProcessIsJudgedInItsOwnEnvironment) {
    add("gpu", MockDriver().needs_variable("RUSTICL_ENABLE"));
    environment.set("RUSTICL_ENABLE", "radeonsi");
    EXPECT_THAT(complaints(), IsEmpty());
    EXPECT_THAT(complaints_about_running(std::string("env -u RUSTICL_ENABLE ") + waiter),
                ElementsAre(finding("error driver-needs-variable", {"RUSTICL_ENABLE"})));
}

TEST_F(ForProgram, ATargetThatCannotBeExaminedIsAUsageError) {
    const std::pair<std::vector<std::string>, std::string> cases[] = {
        {{"--for", "no-such-program"}, "neither on PATH"},
        {{"--for", root()}, "is a folder"},
        {{"--for", write("notes.txt", "hello")}, "notes.txt"},
        {{"--pid", "99999999"}, "no process"},
        {{"--pid", "x"}, "--pid"},
        {{"--for", "a", "--pid", "1"}, "excludes"}};
    for (auto [arguments, words] : cases) {
        arguments.insert(arguments.begin(), "doctor");
        const auto result = anycl(arguments);
        EXPECT_EQ(result.code, 2) << words;
        EXPECT_THAT(result.errors, HasSubstr(words));
    }
}

}  // namespace
}  // namespace anycl::test
