#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "binary/fixtures.hpp"
#include "binary/macho_fixtures.hpp"
#include "os/files.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

using test::Names;
using test::Pe;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Deps : public testing::Test {
protected:
    /// Runs `anycl deps`, checks its exit status, and returns its output and errors without the
    /// sandbox's path.
    std::string deps(Names arguments, int status) {
        arguments.insert(arguments.begin(), {ANYCL_BUILD_DIR "/bin/anycl", "deps"});
        const auto result = box.run(arguments);
        EXPECT_EQ(result.code, status) << testing::PrintToString(result);
        return text::replace_all(result.output + result.errors, box.root() + '/', "");
    }

    /// Builds a program that gets a 1.1 loader by its RPATH or RUNPATH, with a 1.2 loader next in
    /// line.
    std::string program_with_old_loader(const std::string& folder, const std::string& tags) {
        const std::string source = "void clFinish(void) {} void clRetainDevice(void) {}";
        const std::string old = "OPENCL_1.0 { global: clFinish; local: *; };";
        test::elf_library(box, "old/libOpenCL.so.1", source, {test::version_script(box, old)});
        const auto good =
            test::elf_library(box, folder + "/libOpenCL.so.1", source,
                              {test::version_script(box, old + "OPENCL_1.2 { clRetainDevice; };")});
        return box.compile("program",
                           "void clRetainDevice(void); int main(void) { clRetainDevice(); }",
                           {good, "-Wl," + tags + ",-rpath,$ORIGIN/old:$ORIGIN/" + folder});
    }

    /// Builds PyOpenCL in conda, with a 2.0 loader in System32 and conda's own in Library\bin.
    std::string conda_pyopencl(const std::string& release) {
        const auto python = text::concat("python3", release[2], ".dll");
        const Names used{"clGetPlatformIDs", "clCreateProgramWithIL", "clEnqueueSVMMigrateMem"};
        Pe{{"clGetPlatformIDs"}}.build(box, "c/Windows/System32/OpenCL.dll");
        Pe{used}.build(box, "c/conda/Library/bin/OpenCL.dll");
        Pe{{"Py_Main"}}.build(box, "c/conda/" + python);
        Pe{.imports = {{python, {"Py_Main"}}}}.build(box, "c/conda/python.exe");
        box.write("c/conda/conda-meta/python-" + release + "-h0_0.json", "{}");
        return Pe{.imports = {{python, {"Py_Main"}}, {"OpenCL.dll", used}}}.build(
            box, "c/conda/Lib/site-packages/pyopencl/_cl.pyd");
    }

    test::Sandbox box;
};

TEST_F(Deps, NamesTheSixFunctionsThatAnOpenCL10LoaderLacks) {
    const Names six{"clCreateUserEvent",        "clSetUserEventStatus",
                    "clCreateSubBuffer",        "clEnqueueReadBufferRect",
                    "clEnqueueWriteBufferRect", "clEnqueueCopyBufferRect"};
    auto used = six;
    used.emplace_back("clGetPlatformIDs");
    Pe{.exports = {"clGetPlatformIDs"}, .bits = 32}.build(box, "c/Windows/System32/OpenCL.dll");
    const auto module = Pe{.imports = {{"OpenCL.dll", used},
                                       {"python26.dll", {"Py_Main"}},
                                       {"KERNEL32.dll", {"Sleep"}}},
                           .bits = 32}
                            .build(box, "_cl.pyd");

    const auto report = deps({module, "--sysroot", box.path("c")}, 1);
    EXPECT_THAT(report, AllOf(HasSubstr("error: OpenCL.dll lacks 6 symbols that _cl.pyd needs"),
                              HasSubstr("winner:     c/Windows/System32/OpenCL.dll"),
                              Not(HasSubstr("not found")), Not(HasSubstr("clGetPlatformIDs"))));
    for (const auto& name : six) EXPECT_THAT(report, HasSubstr(name + "  (since OpenCL 1.1)"));
}

TEST_F(Deps, ShowsThatSystem32ShadowsCondasLoaderAndItsFixWorks) {
    const Names call{conda_pyopencl("3.8.3"), "--sysroot", box.path("c")};
    EXPECT_THAT(
        deps(call, 1),
        AllOf(HasSubstr("load mode: altered (conda's Python 3.8.3)"),
              HasSubstr("winner:     c/Windows/System32/OpenCL.dll  [system folder]"),
              HasSubstr("would do:   c/conda/Library/bin/OpenCL.dll  [PATH]"),
              HasSubstr("put that copy beside c/conda/Lib/site-packages/pyopencl/_cl.pyd")));
    box.copy(box.path("c/conda/Library/bin/OpenCL.dll"),
             "c/conda/Lib/site-packages/pyopencl/OpenCL.dll");
    EXPECT_THAT(deps(call, 0), HasSubstr("_cl.pyd would load"));
}

TEST_F(Deps, FindsMissingFunctionsWhereNoDllIsMissing) {
    const auto report =
        nlohmann::json::parse(deps({"--json", "--sysroot", box.path("c"), "--path",
                                    R"(C:\Windows;C:\conda\Library\bin)", conda_pyopencl("3.7.3")},
                                   1));
    EXPECT_EQ(report["schema"], 1);
    EXPECT_EQ(report["host"], "c/conda/python.exe");
    EXPECT_EQ(report["loads"], false);
    ASSERT_EQ(report["problems"].size(), 2);
    for (const auto& problem : report["problems"]) {
        EXPECT_EQ(problem["kind"], "missing-symbol");
        EXPECT_EQ(problem["opencl_version"], "2.1");
        EXPECT_EQ(problem["would_do"], "c/conda/Library/bin/OpenCL.dll");
        EXPECT_EQ(report["modules"][problem["module"].get<int>()]["found_by"], "system-folder");
    }
}

TEST_F(Deps, ExplainsAMissingVersion) {
    EXPECT_THAT(deps({program_with_old_loader("new one", "--enable-new-dtags")}, 1),
                AllOf(HasSubstr(R"(
├── libOpenCL.so.1 => old/libOpenCL.so.1  [RUNPATH of program]
│   shadows new one/libOpenCL.so.1  [RUNPATH of program]
)"),
                      HasSubstr(R"(
error: libOpenCL.so.1 lacks 1 version and 1 symbol that program needs
  missing:    version OPENCL_1.2
              clRetainDevice@OPENCL_1.2  (since OpenCL 1.2)
  needed by:  program
  winner:     old/libOpenCL.so.1  [RUNPATH of program]
  would do:   new one/libOpenCL.so.1  [RUNPATH of program]
)")));
}

TEST_F(Deps, TheSuggestedVariableMakesTheProgramRun) {
    for (const auto* tags : {"--enable-new-dtags", "--disable-new-dtags"}) {
        const auto program = program_with_old_loader("it's", tags);
        const auto report = box.run({ANYCL_BUILD_DIR "/bin/anycl", "deps", program}).output;
        const auto setting = text::split(report.substr(report.find("run with ") + 9), "\n").front();
        EXPECT_FALSE(box.run({program}).succeeded());
        EXPECT_TRUE(box.run({"sh", "-c", setting + ' ' + program}).succeeded()) << setting;
    }
}

TEST_F(Deps, SuggestsNoPreloadThatTheLinkerWouldSplit) {
    EXPECT_THAT(deps({program_with_old_loader("new one", "--disable-new-dtags")}, 1),
                HasSubstr("replace the winner with that copy"));
}

TEST_F(Deps, NeverRunsItsInput) {
    const auto program = box.compile(
        "program",
        "int creat(char*, int); int main(void) { creat(\"" + box.path("ran") + "\", 0); }",
        {"-static"});
    EXPECT_THAT(deps({program}, 0), HasSubstr("program would load; it needs no libraries"));
    EXPECT_FALSE(os::exists(box.path("ran")));
}

TEST_F(Deps, NamesFromAFileAreEscaped) {
    const auto odd = test::elf_library(box, "gone/lib\"\x1b[2J\\.so", "int f(void) { return 0; }");
    const auto program = test::elf_program(box, "program", {odd});
    EXPECT_THAT(deps({program}, 1),
                AllOf(HasSubstr(R"(lib"\x1b[2J\.so is not found)"), Not(HasSubstr("\x1b"))));
    EXPECT_THAT(
        deps({program, "--dot"}, 1),
        AllOf(HasSubstr(R"([label="lib\"\\x1b[2J\\.so\nnot found", tooltip="", color=red];)"),
              HasSubstr("n0 -> n1;")));
    EXPECT_EQ(nlohmann::json::parse(deps({program, "--json"}, 1))["problems"][0]["library"],
              "lib\"\x1b[2J\\.so");
}

TEST_F(Deps, AMacProgramWithAnOldLoader) {
    const auto loader =
        test::Macho{.exports = {"clFinish", "clRetainDevice"}}.build(box, "new/libOpenCL.dylib");
    test::Macho{.exports = {"clFinish"}}.build(box, "old/libOpenCL.dylib");
    const auto system = test::system_stub(box, "/usr/lib/libz.1.dylib", {"inflate"});
    const auto program = test::Macho{.imports = {"clRetainDevice", "inflate"},
                                     .flags = {loader, system, "-rpath", "@loader_path/new"}}
                             .build(box, "miner");
    box.environment.set("DYLD_LIBRARY_PATH", box.path("old"));
    EXPECT_EQ(deps({program}, 1), R"(miner  [Mach-O, aarch64]
built for: macOS 11.0
├── @rpath/libOpenCL.dylib => old/libOpenCL.dylib  [DYLD_LIBRARY_PATH]
│   shadows new/libOpenCL.dylib  [LC_RPATH of miner]
└── /usr/lib/libz.1.dylib  [shared cache]

error: @rpath/libOpenCL.dylib lacks 1 symbol that miner needs
  missing:    _clRetainDevice  (since OpenCL 1.2)
  needed by:  miner
  winner:     old/libOpenCL.dylib  [DYLD_LIBRARY_PATH]
  would do:   new/libOpenCL.dylib  [LC_RPATH of miner]
  help:       take the winner's folder out of DYLD_LIBRARY_PATH

note: libraries in macOS's shared cache are assumed present, and few of their symbols are checked

miner would not load
)");
}

TEST_F(Deps, WhatNoMacHas) {
    const auto user_of = [this](const char* library, const char* function) {
        const auto stub = test::system_stub(box, library, {function});
        return test::Macho{.imports = {function}, .flags = {stub}}.build(box, "miner");
    };
    constexpr auto framework = "/System/Library/Frameworks/OpenCL.framework/Versions/A/OpenCL";
    EXPECT_THAT(deps({user_of(framework, "clRetainDevice")}, 0), HasSubstr("would load\n"));
    EXPECT_THAT(deps({user_of(framework, "clSVMAlloc")}, 1),
                AllOf(HasSubstr("_clSVMAlloc  (since OpenCL 2.0)"), HasSubstr("stops at 1.2")));
    for (const char* library : {"/usr/lib/libOpenCL.1.dylib", "/usr/lib/libpocl.2.dylib"}) {
        EXPECT_THAT(deps({user_of(library, "clFinish")}, 1),
                    AllOf(HasSubstr("dylib is not found"), HasSubstr("no Mac has it there")));
    }
}

TEST_F(Deps, AUniversalFileAndTheMacThatItIsFor) {
    const auto brewed = test::system_stub(box, "/opt/homebrew/lib/libanycl-none.dylib", {"f"});
    test::Macho program{.imports = {"f"}, .flags = {brewed}};
    const auto arm = test::read(program.build(box, "arm"));
    program.arch = "x86_64";
    const auto both =
        box.write("both", test::universal({test::read(program.build(box, "intel")), arm}));
    EXPECT_THAT(deps({both, "--sysroot", box.root(), "--macos", "10.15"}, 1),
                AllOf(HasSubstr("[Mach-O, aarch64]\nslices: x86-64, aarch64"),
                      HasSubstr("tried:      opt/homebrew/lib/libanycl-none.dylib"),
                      HasSubstr("warning: both is built for macOS 11.0 and later")));

    const auto json = nlohmann::json::parse(
        deps({both, "--arch", "x86_64", "--sysroot", box.root(), "--json"}, 1));
    EXPECT_EQ(json["format"], "macho");
    EXPECT_EQ(json["machine"], "x86-64");
    EXPECT_EQ(json["modules"][0]["minimum_macos"], "11.0");
    EXPECT_EQ(json["problems"][0]["kind"], "missing-library");

    EXPECT_THAT(deps({box.path("intel"), "--arch", "arm64"}, 1),
                HasSubstr("is for x86-64, not aarch64"));
    EXPECT_THAT(deps({both, "--arch", "m1"}, 2), HasSubstr("'m1' is none of arm64"));
    EXPECT_THAT(deps({both, "--macos", "sonoma"}, 2), HasSubstr("is not a release"));
    EXPECT_THAT(deps({both, "--host", Pe{}.build(box, "app.exe")}, 2), HasSubstr("cannot load"));
}

TEST_F(Deps, ADamagedFileWouldNotLoad) {
    EXPECT_THAT(deps({box.write("short", "\177ELF\2\1")}, 1),
                HasSubstr("error: short is cut short"));
}

TEST_F(Deps, AUsageErrorSaysWhatIsWrong) {
    const auto program = Pe{}.build(box, "app.exe");
    EXPECT_THAT(deps({box.path("absent")}, 2), HasSubstr("absent does not exist"));
    EXPECT_THAT(deps({"sh"}, 2), HasSubstr("/sh?"));
    EXPECT_THAT(deps({box.write("notes", "text")}, 2), HasSubstr("not an ELF, PE or Mach-O file"));
    EXPECT_THAT(deps({program, "--sysroot", program}, 2), HasSubstr("app.exe is not a folder"));
    EXPECT_THAT(deps({program, "--load-mode", "odd"}, 2), HasSubstr("'odd' is none of standard,"));
    EXPECT_THAT(deps({program, "--host", "/bin/sh"}, 2), HasSubstr("one is for Windows"));
    EXPECT_THAT(deps({program, "--loaded", box.root()}, 2), HasSubstr("is a folder"));
    EXPECT_THAT(deps({program, "--json", "--dot"}, 2), HasSubstr("excludes"));
}

}  // namespace
}  // namespace anycl::cli
