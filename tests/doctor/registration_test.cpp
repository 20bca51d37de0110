#include <sys/stat.h>

#include "doctor/doctor_fixture.hpp"

namespace anycl::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

class Registration : public DoctorFixture {
protected:
    Registration() { add("good"); }
};

TEST_F(Registration, ARepairedManifestIsAWarningThatItsFixEnds) {
    const auto library = MockDriver().write(*this, "it's a $(driver).so");
    write("vendors/a b.icd", "\xEF\xBB\xBF" + library + "\r\n");
    expect_fixed(finding("warning manifest-broken", {"a b.icd", "byte-order mark", "CRLF"}));
    write("vendors/c.ICD", MockDriver().write(*this, "c.so"));
    expect_fixed(finding("warning manifest-broken", {"c.ICD"}));
    EXPECT_EQ(devices().size(), 3);
}

TEST_F(Registration, AManifestThatLeadsNowhereIsAnError) {
    write("vendors/empty.icd", "");
    expect_fixed(finding("error manifest-broken", {"empty.icd is empty"}));
    link("gone", "vendors/dangling.icd");
    expect_fixed(finding("error manifest-broken", {"dangling.icd is a link to gone"}));
    add_manifest("stale", "/opt/vendor-1.0/libgone.so");
    expect_fixed(finding("error manifest-broken", {"stale.icd names /opt/vendor-1.0/libgone.so"}));
    add_manifest("loader", ANYCL_SYSTEM_LOADER);
    expect_fixed(finding("error manifest-broken", {"loader.icd", "is an OpenCL loader"}));
    ASSERT_EQ(mkfifo(path("vendors/fifo.icd").c_str(), 0600), 0);
    expect_fixed(finding("error manifest-broken", {"fifo.icd is a FIFO"}));
    environment.set("OCL_ICD_FILENAMES", "/no/such.so");
    expect_fixed(finding("error manifest-broken", {"OCL_ICD_FILENAMES names /no/such.so"}));
}

TEST_F(Registration, AFileThatIsNoDriverIsInvalid) {
    add_manifest("cut", write("cut.so", read(path("drivers/good.so")).substr(0, 9000)));
    expect_fixed(finding("error driver-invalid", {"cut.so is truncated"}));
    add_manifest("plain", compile("plain.so", "", {"-shared"}));
    expect_fixed(finding("error driver-invalid", {"plain.so is not an OpenCL driver"}));
    add("odd", MockDriver().nonsense("many-devices"));
    expect_fixed(finding("error driver-invalid", {"odd.so returns nonsense"}));
}

TEST_F(Registration, ADriverOfAnotherWordSizeMattersOnlyWithoutANativeBuild) {
    auto bytes = read(path("drivers/good.so"));
    bytes[4] = 1;
    add_manifest("vendor32", write("libvendor32.so", bytes));
    EXPECT_THAT(complaints(), ElementsAre(finding("error driver-wrong-architecture",
                                                  {"libvendor32.so is a 32-bit"})));
    add("libvendor64");
    EXPECT_THAT(complaints(), IsEmpty());
    EXPECT_THAT(notes(), Contains(finding("note driver-wrong-architecture")));
}

TEST_F(Registration, DuplicatesAreNamed) {
    add_manifest("twice", link(path("drivers/good.so"), "link.so"));
    expect_fixed(finding("warning driver-duplicate", {"good.icd", "twice.icd"}));
    add("one", MockDriver().device("gpu", "gfx1030", "0000:03:00.0"));
    add("two", MockDriver().device("gpu", "Radeon RX 6800", "0000:03:00.0"));
    expect_fixed(finding("warning driver-duplicate", {"one.so", "two.so"}));
}

TEST_F(Registration, AnUnregisteredDriverIsAdoptedAndItsFixRegistersIt) {
    MockDriver().device("gpu", "H100").write(*this, "lib/libnvidia-opencl.so.1");
    environment.unset("OCL_ICD_VENDORS")
        .set("OPENCL_VENDOR_PATH", path("vendors"))
        .set("LD_LIBRARY_PATH", path("lib"));
    // A real NVIDIA driver on this machine would be adopted as well.
    if (complaints().size() > 1) GTEST_SKIP() << "this machine has a GPU driver of its own";
    expect_fixed(finding("warning driver-unregistered", {"libnvidia-opencl.so.1 offers H100"}));
    EXPECT_THAT(devices(), Contains("H100 works"));
    if (sanitized) return;
    EXPECT_THAT(run({"clinfo", "-l"}).output, testing::HasSubstr("H100"));
}

TEST_F(Registration, AGpuDriverThatOnlyAVariableNamesIsUnregisteredToo) {
    environment.unset("OCL_ICD_VENDORS").set("OPENCL_VENDOR_PATH", path("vendors"));
    environment.set("OCL_ICD_FILENAMES", MockDriver().write(*this, "libamdocl64.so"));
    if (complaints().size() > 1) GTEST_SKIP() << "this machine has a GPU driver of its own";
    expect_fixed(finding("warning driver-unregistered", {"only OCL_ICD_FILENAMES"}));
}

TEST_F(Registration, StrictModeTurnsARepairIntoAnError) {
    write("vendors/crlf.icd", MockDriver().write(*this, "crlf.so") + "\r\n");
    environment.set("ANYCL_STRICT", "1");
    expect_fixed(finding("error manifest-broken", {"CRLF", "ANYCL_STRICT"}));
    EXPECT_EQ(devices().size(), 2);
}

}  // namespace
}  // namespace anycl::test
