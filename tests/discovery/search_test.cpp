#include "discovery/search.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "os/paths.hpp"
#include "support/sandbox.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A tree that stands in for a whole machine. No library in it is ever loaded.
class Search : public testing::Test, protected test::Sandbox {
protected:
    std::string library(const std::string& name) const { return write(name, bytes_); }

    void registered(const std::string& folder, const std::string& name) const {
        write(os::join(folder, name + ".icd"), library("drivers/" + name));
    }

    /// Returns "origin:file" for each kept candidate, and "fate:source" for each other.
    std::vector<std::string> found() const {
        std::vector<std::string> lines;
        for (const auto& c : find_candidates(host)) {
            lines.push_back(c.is_kept()
                                ? text::concat(name_of(c.origin), ':', os::file_name(c.library))
                                : text::concat(name_of(c.fate), ':', os::file_name(c.label())));
        }
        return lines;
    }

    Host host{.root = root(), .library_search = {.system_folders = {path("usr/lib")}}};
    const std::string vendors = "etc/OpenCL/vendors/";

private:
    std::string bytes_ = test::read(compile("any.so", "", {"-shared"}));
};

TEST_F(Search, TakesTheUnionOfAllSources) {
    registered(vendors, "b");
    registered(vendors, "a");
    registered("conda/" + vendors, "c");
    registered("my venv/" + vendors, "d");
    write("my venv/lib/python3.12/site-packages/pyopencl/.libs/pocl.icd", "e");
    library("my venv/lib/python3.12/site-packages/pyopencl/.libs/e");
    registered("run/opengl-driver/" + vendors, "f");
    registered("usr/lib/GL/nvidia-580/extra/OpenCL/vendors", "g");
    host.environment.set("CONDA_PREFIX", path("conda")).set("VIRTUAL_ENV", path("my venv"));
    host.environment.set("OCL_ICD_FILENAMES", library("z"));

    EXPECT_THAT(found(), ElementsAre("variable:z", "system:a", "system:b", "conda:c",
                                     "virtual-environment:d", "wheel:e", "nix:f", "flatpak:g"));
    for (const auto& candidate : find_candidates(host)) EXPECT_THAT(candidate.repairs, IsEmpty());
}

TEST_F(Search, AndroidsVendorFoldersAreSearchedUnlessRepairsAreOff) {
    library("vendor/lib64/libOpenCL.so");
    library("vendor/lib64/egl/libGLES_mali.so");
    link(path("vendor"), "system/vendor");
    EXPECT_THAT(found(), ElementsAre("unregistered:libGLES_mali.so", "unregistered:libOpenCL.so"));
    host.environment.set("ANYCL_STRICT", "1");
    EXPECT_THAT(found(), IsEmpty());
}

TEST_F(Search, AMacHasItsFrameworkThoughThatIsNoFile) {
    host.system = os::System::macos;
    registered("opt/homebrew/" + vendors, "a");
    registered("usr/local/" + vendors, "b");
    registered("conda/" + vendors, "c");
    host.environment.set("CONDA_PREFIX", path("conda")).set("HOMEBREW_PREFIX", path("usr/local"));
    EXPECT_THAT(found(), ElementsAre("conda:c", "homebrew:b", "homebrew:a", "framework:OpenCL"));

    host.environment.set("OCL_ICD_VENDORS", "/System/Library/Frameworks/OpenCL.framework/OpenCL");
    EXPECT_THAT(found(), ElementsAre("variable:OpenCL"));
    host.environment.unset("OCL_ICD_VENDORS");
    host.privileged = true;
    EXPECT_THAT(found(), ElementsAre("framework:OpenCL"));
}

TEST_F(Search, AppleIcdIsTheFrameworkAgainUnlessAVariableAsksForIt) {
    host.system = os::System::macos;
    host.environment.set("CONDA_PREFIX", path("conda"));
    const auto manifest = write("conda/" + vendors + "apple.icd",
                                library("conda/lib/libocl_icd_wrapper_apple.dylib"));
    EXPECT_THAT(found(), ElementsAre("duplicate:apple.icd", "framework:OpenCL"));
    host.environment.set("OCL_ICD_FILENAMES", manifest);
    EXPECT_THAT(found(), ElementsAre("variable:libocl_icd_wrapper_apple.dylib",
                                     "duplicate:apple.icd", "duplicate:macOS"));
}

TEST_F(Search, AProgramUsesTheEnvironmentThatItLiesIn) {
    registered("venv/" + vendors, "a");
    write("venv/pyvenv.cfg", "");
    host.program = path("venv/bin/python");
    EXPECT_THAT(found(), ElementsAre("virtual-environment:a"));
}

TEST_F(Search, ThePythonPackageUsesWhatPipInstalledBesideIt) {
    registered("prefix/" + vendors, "a");
    registered("prefix/lib/python3.12/site-packages/pyopencl/.libs", "b");
    registered("target/" + vendors, "c");
    registered("target/pyopencl/.libs", "d");
    host.program = path("elsewhere/bin/tool");
    EXPECT_THAT(found(), IsEmpty());
    host.python_packages = path("prefix/lib/python3.12/site-packages");
    EXPECT_THAT(found(), ElementsAre("wheel:a", "wheel:b"));
    host.python_packages = path("target");
    EXPECT_THAT(found(), ElementsAre("wheel:c", "wheel:d"));
}

TEST_F(Search, OclIcdVendorsTakesEitherMeaningAndExcludesTheRest) {
    registered(vendors, "a");
    registered(vendors, "other");
    registered("one", "b");
    registered("two", "c");
    library("usr/lib/libnvidia-opencl.so.1");
    host.environment.set("OCL_ICD_FILENAMES", library("first"));
    host.environment.set(
        "OCL_ICD_VENDORS",
        text::join({"a.icd", path("one"), path("two/c.icd"), library("d"), path("absent")}, ":"));
    EXPECT_THAT(found(), ElementsAre("variable:first", "variable:a", "variable:b", "variable:c",
                                     "variable:d", "missing-library:OCL_ICD_VENDORS"));
}

TEST_F(Search, AnEmptyVariableIsUnsetAndVendorPathReplacesTheSystemFolder) {
    registered(vendors, "a");
    registered("else:where", "b");
    host.environment.set("OCL_ICD_VENDORS", "");
    EXPECT_THAT(found(), ElementsAre("system:a"));
    host.environment.set("OPENCL_VENDOR_PATH", path("else:where"));
    EXPECT_THAT(found(), ElementsAre("system:b"));
}

TEST_F(Search, RepairsAreRecordedAndStrictModeMakesNone) {
    write(vendors + "a.ICD", library("a"));
    write(vendors + "b.icd", library("é b") + "\r\n");
    write(vendors + "c.icd", "../../../c");
    library("c");
    write(vendors + "d.icd", "/opt/rocm-3.1.0/opencl/lib/x86_64/libamdocl64.so");
    library("opt/rocm-5.9/lib/libamdocl64.so");
    const auto newest = library("opt/rocm-5.10/lib/libamdocl64.so");
    write(vendors + "e.icd", "libnvidia-opencl.so.470.1");
    library("usr/lib/nvidia/tesla/libnvidia-opencl.so.1");

    const auto candidates = find_candidates(host);
    ASSERT_EQ(candidates.size(), 6);
    for (int i = 0; i < 5; ++i) {
        EXPECT_TRUE(candidates[i].is_kept()) << candidates[i].reason;
        EXPECT_EQ(candidates[i].repairs.size(), 1);
    }
    EXPECT_EQ(candidates[3].library, newest);

    host.environment.set("ANYCL_STRICT", "1");
    EXPECT_THAT(found(),
                ElementsAre("bad-manifest:a.ICD", "bad-manifest:b.icd", "bad-manifest:c.icd",
                            "bad-manifest:d.icd", "bad-manifest:e.icd"));
}

TEST_F(Search, ALibraryCountsOnceHoweverItIsNamed) {
    const auto real = library("usr/lib/libnvidia-opencl.so.1");
    write(vendors + "a.icd", "libnvidia-opencl.so.1");
    write(vendors + "b.icd", link(real, "link.so"));
    write(vendors + "c.icd", path("usr/$LIB/libnvidia-opencl.so.1"));
    EXPECT_THAT(found(),
                ElementsAre("system:libnvidia-opencl.so.1", "duplicate:b.icd", "duplicate:c.icd"));
}

TEST_F(Search, WhatCannotBeADriverIsSkippedWithAReason) {
    folder(vendors + "a.icd");
    ASSERT_EQ(mkfifo(path(vendors + "b.icd").c_str(), 0600), 0);
    write(vendors + "c.icd", "");
    write(vendors + "d.icd", std::string(1 << 20, '\n'));
    link("nowhere", vendors + "e.icd");
    write(vendors + "f.icd", "libabsent.so");
    write(vendors + "g.icd", write("cut.so", test::read(library("whole.so")).substr(0, 2000)));
    write(vendors + "h.icd", path(vendors + "b.icd"));
    write(vendors + "i.icd", ANYCL_SYSTEM_LOADER);

    std::vector<std::string> reasons;
    for (const auto& candidate : find_candidates(host)) reasons.push_back(describe(candidate));
    EXPECT_THAT(reasons,
                ElementsAre(HasSubstr("is a folder"), HasSubstr("is a FIFO"), HasSubstr("is empty"),
                            HasSubstr("larger than"), HasSubstr("is a link to nowhere"),
                            HasSubstr("not on the library path"), HasSubstr("is truncated"),
                            HasSubstr("is a FIFO"), HasSubstr("is an OpenCL loader")));
}

TEST_F(Search, KnownDriversAreFoundWithoutAManifest) {
    library("usr/lib/libnvidia-opencl.so.1");
    library("opt/rocm/lib/libamdocl64.so");
    library("usr/lib/intel-opencl/libigdrcl.so");
    library("usr/lib/libpocl.so.2");
    library("usr/lib/oclgrind/liboclgrind-rt-icd.so");
    EXPECT_THAT(found(),
                ElementsAre("unregistered:libnvidia-opencl.so.1", "unregistered:libamdocl64.so",
                            "unregistered:libigdrcl.so", "last-resort:libpocl.so.2"));
}

}  // namespace
}  // namespace anycl::discovery
