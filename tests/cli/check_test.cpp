#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "mock/machine.hpp"

namespace anycl::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

std::string utf16(std::string_view ascii) {
    std::string bytes = "\xFF\xFE";
    for (const char letter : ascii) bytes += {letter, '\0'};
    return bytes;
}

class Check : public testing::Test, protected Machine {
protected:
    os::Completion check(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), "check");
        return anycl(std::move(arguments));
    }

    const std::string kernel =
        write("search.cl",
              "kernel void search(global uint2* out) {\n    uint2 nonce;\n    nonce = 7;\n"
              "    out[0] = nonce;\n}\n");
};

TEST_F(Check, ShowsWhichCompilerRejectsAnIntAssignedToAVector) {
    add_manifest("pocl", "libpocl.so.2");
    add("old",
        MockDriver()
            .version(1, 0)
            .device("gpu", "GeForce 9600")
            .fails("build", "error")
            .build_log(":3:11: error: incompatible type assigning 'int', expected 'uint2'\n"));
    const auto run = check({kernel});
    EXPECT_EQ(run.code, 1);
    EXPECT_THAT(run.output,
                AllOf(HasSubstr("search.cl:3:11\n  |\n3 |     nonce = 7;\n  |           ^"),
                      HasSubstr("(uint2)(x)"), ContainsRegex("GeForce 9600[^\n]*rejects"),
                      ContainsRegex("Portable Computing Language +accepts"),
                      HasSubstr("builds on 1 of 2 devices")));
}

TEST_F(Check, ADashIsStandardInputWithHeadersInTheWorkingFolder) {
    add_manifest("pocl", "libpocl.so.2");
    write("size.h", "#define SIZE 4\n");
    write("piped", utf16("#include \"size.h\"\r\nkernel void k(global int* p) { p[SIZE] = y; }"));
    const auto result = run({"sh", "-c", R"(cd "$1" && "$0" check - <piped)", command, root()});
    EXPECT_EQ(result.code, 1);
    EXPECT_THAT(result.output, AllOf(HasSubstr("identifier 'y'\n --> <stdin>:2:"),
                                     HasSubstr("<stdin> builds on 0 of 1")));
}

TEST_F(Check, ACompilerThatCrashesOrHangsIsOneRow) {
    environment.set("ANYCL_PROBE_TIMEOUT", "2");
    add("a",
        MockDriver().device("gpu", "good").device("gpu", "bad").fails("build", "crash", "bad"));
    add("b", MockDriver().fails("build", "hang"));
    add("c", MockDriver().fails("context", "error"));
    add("d", MockDriver().fails("build", "error"));
    add("e", MockDriver().fails("load", "abort"));
    const auto run = check({"--json", kernel});
    EXPECT_EQ(run.code, 1);
    const auto report = json::parse(run.output);
    std::vector<std::string> results;
    for (const auto& device : report["devices"]) results.push_back(device["result"]);
    EXPECT_THAT(results, testing::UnorderedElementsAre("accepts", "crashes", "hangs", "unusable",
                                                       "rejects"));
    EXPECT_EQ(report["schema"], 1);
    EXPECT_THAT(report["diagnostics"].dump(), HasSubstr("an empty log"));
    EXPECT_THAT(report["skipped"].dump(), HasSubstr("e.icd"));
    EXPECT_EQ(check({kernel, "--device", "good"}).code, 0);
}

TEST_F(Check, NoDeviceIsAFault) {
    const auto run = check({kernel});
    EXPECT_EQ(run.code, 1);
    EXPECT_THAT(run.errors, HasSubstr("anycl doctor"));
}

TEST_F(Check, AUsageErrorNamesItsCause) {
    add("mock");
    for (const auto& [arguments, cause] :
         std::vector<std::pair<std::vector<std::string>, std::string>>{
             {{}, "KERNEL"},
             {{path("absent.cl")}, "absent.cl"},
             {{root()}, "folder"},
             {{ANYCL_SYSTEM_LOADER}, "zero byte"},
             {{write("huge.cl", std::string((16 << 20) + 1, ' '))}, "huge.cl"},
             {{kernel, "-D"}, "-D needs a value"},
             {{kernel, "-D=1"}, "names no macro"},
             {{kernel, "-I", path("absent")}, "names no folder"},
             {{kernel, "--device", "nothing"}, "--device nothing"}}) {
        const auto run = check(arguments);
        EXPECT_EQ(run.code, 2) << cause;
        EXPECT_THAT(run.errors, HasSubstr(cause));
    }
}

class CheckOnRealDrivers : public Check {
protected:
    CheckOnRealDrivers() {
        environment.set("LP_CL", "1").set("RUSTICL_ENABLE", "llvmpipe");
        add_manifest("pocl", "libpocl.so.2");
        add_manifest("clover", "libMesaOpenCL.so.1");
        add_manifest("rusticl", "libRusticlOpenCL.so.1");
        add_manifest("oclgrind", "/usr/lib/oclgrind/liboclgrind-rt-icd.so");
    }
};

TEST_F(CheckOnRealDrivers, FilesAndOptionsWorkAsPeopleWriteThem) {
    write("it's \"é\"/beside.h",
          "\xEF\xBB\xBF#pragma once\r\n#include <far.h>\r\nint one() { return 1; }");
    write("my ïncludes/far.h", utf16("#define TWO 2\r\n"));
    write("my ïncludes/by macro.h", "\xEF\xBB\xBF#define THREE 3\r\n");
    const auto file =
        write("it's \"é\"/my kernel.cl",
              utf16("#include \"beside.h\"\r\n#include \"beside.h\"\r\n#include NAME\r\n"
                    "kernel void k(global TYPE* x) { *x = one() + TWO + THREE + N; }"));
    const auto run = check({"-I", path("my ïncludes"), "-DTYPE=unsigned int", file, "-D", "N",
                            "-DNAME=\"by macro.h\"", "-cl-std=CL1.1"});
    EXPECT_EQ(run.code, 0);
    EXPECT_THAT(run.output, HasSubstr("builds on 4 of 4 devices"));
}

TEST_F(CheckOnRealDrivers, AllAgreeOnTheFileLineAndColumn) {
    const auto header = write("a b/h.h", "\xEF\xBB\xBFint f() { return first; }\r\n");
    const auto file =
        write("a b/k.cl", "#include \"h.h\"\r\nkernel void k() {\r\n    T x = second;\r\n}\r\n");
    const auto report = json::parse(check({file, "--json", "-DT=long int"}).output);
    json places;
    for (const auto& entry : report["diagnostics"])
        places.push_back({entry["file"], entry["line"], entry["column"], entry["devices"].size()});
    EXPECT_EQ(places, json({{header, 1, 18, 4}, {file, 3, 11, 4}}));
}

}  // namespace
}  // namespace anycl::test
