#include "doctor/clinic.hpp"
#include "os/files.hpp"
#include "text/strings.hpp"

namespace anycl::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* user_source =
    "int clRetainDevice(void*); int main(int n) { return n > 9 && clRetainDevice(0); }";

class ForProgram : public Clinic {
protected:
    ForProgram() { add("gpu"); }

    std::string old_loader(const std::string& name) const {
        return compile(name, "int puts(const char*); int clFinish() { return puts(\"\"); }",
                       {"-shared", "-Wl,-soname,libOpenCL.so.1,--version-script=" +
                                       write("old.map", "OPENCL_1.0 { clFinish; };")});
    }

    /// Runs the doctor on a process for as long as that waits.
    std::vector<Seen> complaints_about_running(const std::string& prefix) {
        const auto fifo = path("fifo");
        run({"mkfifo", "-m", "666", fifo});
        os::Command command{
            {"/bin/sh", "-c",
             text::concat("exec ", prefix, " /bin/sh -c 'echo $$; read line < ", fifo, "'")},
            environment};
        std::vector<Seen> seen;
        command.on_output = [&](const std::string& output) {
            seen = complaints({"--pid", std::string(text::trim(output))});
            write("fifo", "\n");
            return true;
        };
        os::run(command);
        return seen;
    }
};

TEST_F(ForProgram, AHealthyProgramGetsItsLoaderNamed) {
    EXPECT_THAT(complaints({"--for", "clinfo"}), IsEmpty());
    EXPECT_THAT(notes(), Contains(finding("note program-loader", {"libOpenCL.so.1", "lists gpu"})));
    EXPECT_THAT(complaints({"--for", "/bin/true"}), IsEmpty());
    EXPECT_THAT(notes(), Contains(finding("note program-loader", {"no sign of using OpenCL"})));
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
    // As in an old ocl-icd, whichever this machine has.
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

TEST_F(ForProgram, ARepairThatItsLoaderLacksBecomesAnError) {
    write("vendors/crlf.icd", MockDriver().write(*this, "crlf.so") + "\r\n");
    expect_cured(finding("error manifest-broken", {"CRLF", "does not get crlf"}),
                 {"--for", "clinfo"});
}

TEST_F(ForProgram, ItsOwnOldLibraryClashesWithADriverThatWorksElsewhere) {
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

TEST_F(ForProgram, AProcessIsJudgedInItsOwnEnvironment) {
    add("gpu", MockDriver().needs_variable("RUSTICL_ENABLE"));
    environment.set("RUSTICL_ENABLE", "radeonsi");
    EXPECT_THAT(complaints(), IsEmpty());
    EXPECT_THAT(complaints_about_running("env -u RUSTICL_ENABLE"),
                ElementsAre(finding("error driver-needs-variable", {"RUSTICL_ENABLE"})));
}

TEST_F(ForProgram, WhatCannotBeExaminedIsAWrongCall) {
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
