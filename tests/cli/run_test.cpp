#include <csignal>

#include "loader/client.hpp"

namespace anycl::test {
namespace {

using testing::HasSubstr;

/// This program prints the platform's name through a function of OpenCL 1.2, which is linked or
/// looked up in argv[1].
constexpr const char* program_source = R"(
    #include <dlfcn.h>
    #include <stdio.h>
    int clGetPlatformInfo(void*, unsigned, size_t, void*, size_t*), clUnloadPlatformCompiler(void*);
    int main(int argc, char** argv) {
        char name[64] = "none";
    #ifdef LINKED
        if (clUnloadPlatformCompiler(0) == 0) clGetPlatformInfo(0, 0x902, sizeof name, name, 0);
    #else
        void* library = dlopen(argv[1], RTLD_NOW);
        if (library && dlsym(library, "clUnloadPlatformCompiler"))
            ((__typeof__(&clGetPlatformInfo))dlsym(library, "clGetPlatformInfo"))(0, 0x902, sizeof name, name, 0);
    #endif
        puts(name);
    })";

class Run : public testing::Test, protected Machine {
protected:
    void SetUp() override {
        if (sanitized) GTEST_SKIP() << "a sanitized loader cannot be preloaded into other programs";
        add("mock");
    }

    /// Builds a loader that stops at OpenCL 1.1, under both file names, and returns its folder.
    std::string old_loader_folder() const {
        const auto script = write(
            "old.map", "OPENCL_1.0 { global: clGetPlatformInfo; }; OPENCL_1.1 {} OPENCL_1.0;");
        compile("old/libOpenCL.so.1",
                "int puts(const char*); int clGetPlatformInfo() { return puts(\"old\"); }",
                {"-shared", "-Wl,-soname,libOpenCL.so.1,--version-script=" + script});
        link("libOpenCL.so.1", "old/libOpenCL.so");
        return path("old");
    }
};

TEST_F(Run, AProgramStartsDespiteAnOldLoaderAndNoManifest) {
    const auto program = compile("program", program_source, {"-DLINKED", ANYCL_SYSTEM_LOADER});
    MockDriver()
        .name("NVIDIA CUDA")
        .device("gpu", "one")
        .device("gpu", "two")
        .write(*this, "old/libnvidia-opencl.so.1");
    environment.unset("OCL_ICD_VENDORS").set("OPENCL_VENDOR_PATH", folder("none"));
    environment.set("LD_LIBRARY_PATH", old_loader_folder());
    EXPECT_THAT(run({program}).errors, HasSubstr("version `OPENCL_1.2' not found"));
    EXPECT_EQ(anycl({"run", "--", program}).output, "NVIDIA CUDA\n");
}

TEST_F(Run, BeatsAnRpathUnderEitherName) {
    const auto rpath = "-Wl,--disable-new-dtags,-rpath," + old_loader_folder();
    const auto linked = compile("linked", program_source, {"-DLINKED", ANYCL_SYSTEM_LOADER, rpath});
    EXPECT_FALSE(run({linked}).succeeded());
    EXPECT_EQ(anycl({"run", linked}).output, "mock\n");

    const auto opener = compile("opener", program_source, {rpath});
    for (const char* name : {"libOpenCL.so", "libOpenCL.so.1"}) {
        EXPECT_EQ(run({opener, name}).output, "none\n");
        EXPECT_EQ(anycl({"run", "--", "sh", "-c", text::concat(opener, ' ', name)}).output,
                  "mock\n");
    }
}

TEST_F(Run, ClinfoWorksOnPoclDespiteAnOldLoader) {
    add_manifest("mock", "libpocl.so.2\r");
    environment.set("LD_LIBRARY_PATH", old_loader_folder());
    EXPECT_FALSE(run({"clinfo"}).succeeded());
    const auto result = anycl({"run", "clinfo", "--raw"});
    EXPECT_TRUE(result.succeeded());
    EXPECT_THAT(result.output, HasSubstr("Portable Computing Language"));
    EXPECT_THAT(result.output, testing::ContainsRegex("CL_ICDL_NAME +anycl"));
}

TEST_F(Run, ArgumentsStatusAndSignalsPassThrough) {
    EXPECT_EQ(anycl({"run", "--", "echo", "--device", "--", "a  b", "--help"}).output,
              "--device -- a  b --help\n");
    EXPECT_EQ(anycl({"run", "sh", "-c", "exit 42"}).code, 42);
    const auto killed = anycl({"run", "sh", "-c", "kill -TERM $$"});
    EXPECT_EQ(killed.end, os::Completion::End::signalled);
    EXPECT_EQ(killed.code, SIGTERM);
}

TEST_F(Run, WhatCannotRunGetsAShellsStatus) {
    EXPECT_EQ(anycl({"run", "no-such-program"}).code, 127);
    EXPECT_EQ(anycl({"run", write("plain", "")}).code, 126);
    EXPECT_EQ(anycl({"run", "--"}).code, 2);
    EXPECT_EQ(anycl({"run", "--device"}).code, 2);
    EXPECT_EQ(anycl({"run", "--bogus", "true"}).code, 2);
}

TEST_F(Run, ADeviceIsSelectedOrTheChoicesAreListed) {
    add("other", MockDriver().device("cpu", "slow"));
    EXPECT_EQ(anycl({"run", "--device", "cpu,gpu", "--", lister}).output, "slow\nmock\n");
    const auto refused = anycl({"run", "--device=radeon", "--", lister});
    EXPECT_EQ(refused.code, 2);
    EXPECT_THAT(refused.errors,
                HasSubstr("--device radeon selects no device; the devices are 0 (gpu, mock)"));
}

TEST_F(Run, WorksFromATreeWhosePathTheLinkerCannotBeTold) {
    command = copy(ANYCL_COMMAND, "my tools: é/bin/anycl");
    for (const std::string file : {"libOpenCL.so.1", "libOpenCL-alias", "anycl-probe"}) {
        copy(ANYCL_PRIVATE_DIR "/" + file, "my tools: é/lib/anycl/" + file);
    }
    add("bad", MockDriver().fails("load", "crash"));
    const auto result = anycl({"run", "clinfo", "-l"});
    EXPECT_THAT(result.output, HasSubstr("Device #0: mock"));
    EXPECT_EQ(result.errors, "");
}

}  // namespace
}  // namespace anycl::test
