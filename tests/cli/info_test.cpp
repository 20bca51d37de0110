#include <set>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "mock/machine.hpp"
#include "text/strings.hpp"

namespace anycl::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

json report_of(const Machine& machine) {
    return json::parse(machine.anycl({"info", "--json"}).output);
}

/// Splits a value of clinfo --raw into words, so that their order does not matter.
std::multiset<std::string> words_of(const std::string& raw) {
    std::multiset<std::string> words;
    for (std::string word : text::split(raw, " |:")) {
        if (word.starts_with("0x")) word = std::to_string(std::stoull(word, nullptr, 16));
        if (word != "CL_NONE") words.insert(word);
    }
    return words;
}

std::string in_raw_form(const json& value, bool is_version) {
    if (value.is_boolean()) return value.get<bool>() ? "CL_TRUE" : "CL_FALSE";
    if (value.is_number()) return value.dump();
    if (value.is_object())
        return in_raw_form(value["name"], false) + ' ' + in_raw_form(value["version"], true);
    if (value.is_array()) {
        std::string all;
        for (const json& element : value) all += in_raw_form(element, false) + ' ';
        return all;
    }
    if (!is_version) return value;
    const auto parts = text::split(value.get<std::string>(), ".");
    return std::to_string(std::stoi(parts.at(0)) << 22 | std::stoi(parts.at(1)) << 12 |
                          std::stoi(parts.at(2)));
}

struct InfoOnRealDriver : testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, InfoOnRealDriver,
                         testing::Values("libpocl.so.2", "libMesaOpenCL.so.1",
                                         "libRusticlOpenCL.so.1",
                                         "/usr/lib/oclgrind/liboclgrind-rt-icd.so"));

TEST_P(InfoOnRealDriver, TheReportHasEveryPropertyOfClinfo) {
    Machine machine;
    machine.add_manifest("real", GetParam());
    // PoCL's memory size otherwise follows the machine's, which may change between two runs.
    machine.environment.set("LP_CL", "1")
        .set("RUSTICL_ENABLE", "llvmpipe")
        .set("POCL_MEMORY_LIMIT", "1");
    const json report = report_of(machine);
    json ours = report["platforms"].at(0)["properties"];
    ours.update(report["platforms"][0]["devices"].at(0)["properties"]);
    ours.update(report["loader"]["properties"]);

    // clinfo hides this bit for all types but float; anycl shows what the driver says.
    if (ours.contains("CL_DEVICE_DOUBLE_FP_CONFIG")) {
        std::erase(ours["CL_DEVICE_DOUBLE_FP_CONFIG"].get_ref<json::array_t&>(),
                   "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT");
    }

    int compared = 0;
    for (const std::string& line : text::split(machine.run({"clinfo", "--raw"}).output, "\n")) {
        const std::size_t start = line.find("CL_");
        if (start == std::string::npos) continue;
        const std::string name = line.substr(start, line.find(' ', start) - start);
        const std::string theirs = line.substr(start + name.size());
        if (text::contains(theirs, ": error ")) continue;
        EXPECT_TRUE(ours.contains(name)) << name;
        if (!ours.contains(name) || name.starts_with("CL_ICDL_")) continue;
        EXPECT_EQ(words_of(in_raw_form(ours[name], text::contains(name, "NUMERIC_VERSION"))),
                  words_of(theirs))
            << name;
        ++compared;
    }
    EXPECT_GT(compared, 60);
}

TEST(Info, KnowsEveryQueryThatClinfoKnows) {
    std::string tables;
    for (const char* name : {"queries", "device_queries", "device_extension_queries"}) {
        tables += read(text::concat(ANYCL_SOURCE_DIR "/include/anycl/detail/", name, ".def"));
    }
    tables += read(ANYCL_SOURCE_DIR "/src/api/constants.def") +
              read(ANYCL_SOURCE_DIR "/src/api/extension_constants.def") +
              read(ANYCL_SOURCE_DIR "/src/api/errors.def");
    const std::string clinfo = read(os::find_program("clinfo", Sandbox().environment));
    int names = 0;
    for (const std::string& name : text::split(clinfo, std::string_view("\0 ", 2))) {
        if (!name.starts_with("CL_DEVICE_") && !name.starts_with("CL_PLATFORM_")) continue;
        // clinfo prints its own blend of the two names of this constant.
        if (name == "CL_DEVICE_PARTITION_BY_NAMES_INTEL_EXT") continue;
        EXPECT_TRUE(text::contains(tables, name.ends_with(',') ? name : name + ',')) << name;
        ++names;
    }
    EXPECT_GT(names, 200);
}

TEST(Info, ShowsTheIndexThatSelectsEachDeviceAndItsDriver) {
    Machine machine;
    const auto library =
        machine.add("two", MockDriver().device("gpu", "first").device("gpu", "se\x1b[2Jcond"));
    machine.environment.set("ANYCL_DEVICES", "1");
    const auto result = machine.anycl({"info"});
    EXPECT_TRUE(result.succeeded());
    EXPECT_THAT(result.output, AllOf(HasSubstr("Device 1: se\\x1b[2Jcond"), HasSubstr(library),
                                     Not(HasSubstr("first")), Not(HasSubstr("CL_DEVICE_NAME"))));
    EXPECT_THAT(machine.anycl({"info", "--all"}).output,
                AllOf(HasSubstr("CL_DEVICE_NAME"), Not(HasSubstr("\x1b"))));
}

TEST(Info, ShowsWhatIsNativeEmulatedOrRefused) {
    const Machine machine;
    machine.add("old", MockDriver().version(1, 1));
    const json functions = report_of(machine)["platforms"][0]["functions"];
    EXPECT_EQ(functions["clCreateUserEvent"], "native");
    EXPECT_EQ(functions["clEnqueueFillBuffer"], "emulated");
    EXPECT_EQ(functions["clCreatePipe"], "refused");

    const auto count = [&](const char* kind) {
        return std::ranges::count_if(functions,
                                     [kind](const json& entry) { return entry == kind; });
    };
    EXPECT_THAT(machine.anycl({"info"}).output,
                HasSubstr(text::concat(count("native"), " native, ", count("emulated"),
                                       " emulated, ", count("refused"), " refused")));
    EXPECT_THAT(machine.anycl({"info", "--all"}).output,
                AllOf(testing::ContainsRegex("clEnqueueFillBuffer +emulated: "),
                      testing::ContainsRegex("clCreatePipe +refused: "),
                      Not(HasSubstr("clCreateUserEvent"))));
}

TEST(Info, OutlivesACompilerThatFails) {
    for (const char* how : {"crash", "error"}) {
        const Machine machine;
        machine.add("bad", MockDriver().fails("build", how));
        const json device = report_of(machine)["platforms"][0]["devices"][0];
        EXPECT_EQ(device["properties"]["CL_DEVICE_NAME"], "bad");
        EXPECT_THAT(device["failures"].value("CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", ""),
                    HasSubstr("build"));
    }
}

/// An OpenCL 1.1 driver whose answers have the wrong sizes, and that aborts on newer queries.
constexpr const char* odd_driver = R"(
#include <stdlib.h>
#include <string.h>
#define GIVE(data, n) { if (out) memcpy(out, data, n); if (size) *size = n; return 0; }
#define TEXT(text) GIVE(text, sizeof text)
static void* table[89];
static void *platform = table, *device = table;
static int list(void* object, void** ids, unsigned* count) {
    if (ids) *ids = object;
    if (count) *count = 1;
    return 0;
}
static int platforms(unsigned n, void** ids, unsigned* count) { return list(&platform, ids, count); }
static int devices(void* p, long type, unsigned n, void** ids, unsigned* count) {
    return list(&device, ids, count);
}
static int info(void* object, unsigned id, size_t room, void* out, size_t* size) {
    switch (id) {
        case 0x0901: case 0x102F: TEXT("OpenCL 1.1 odd")
        case 0x0902: case 0x0920: case 0x102B: TEXT("odd")
        case 0x0904: TEXT("cl_khr_icd")
        case 0x1030: TEXT("cl_nv_device_attribute_query cl_amd_device_attribute_query")
        case 0x1000: GIVE(&(unsigned long long){4}, 8)
        case 0x102E: GIVE("UNTERMINATED", 12)
        case 0x101F: GIVE("ab", 2)
        case 0x1005: if (size) *size = -8; return 0;
        case 0x4003: GIVE(&(unsigned long long){32}, 8)
        case 0x4037: GIVE(((unsigned char[24]){1, [21] = 0xC1, 2, 3}), 24)
    }
    if ((id >= 0x103E && id < 0x4000) || id > 0x404F) abort();
    return -30;
}
void* clGetExtensionFunctionAddress(const char* name) {
    table[1] = table[3] = info;
    table[2] = devices;
    if (!strcmp(name, "clGetPlatformInfo")) return info;
    return strcmp(name, "clIcdGetPlatformIDsKHR") ? 0 : platforms;
})";

TEST(Info, AsksOnlyWhatIsOfferedAndSurvivesBadAnswers) {
    const Machine machine;
    machine.add_manifest("odd", machine.compile("odd.so", odd_driver, {"-shared", "-fPIC"}));
    const json device = report_of(machine)["platforms"].at(0)["devices"].at(0);
    const json& properties = device["properties"];
    EXPECT_EQ(properties["CL_DEVICE_PROFILE"], "UNTERMINATED");
    EXPECT_EQ(properties["CL_DEVICE_WARP_SIZE_NV"], 32);
    EXPECT_EQ(properties["CL_DEVICE_TOPOLOGY_AMD"], "0000:c1:02.3");
    EXPECT_THAT(device["failures"].value("CL_DEVICE_MAX_WORK_ITEM_SIZES", ""),
                HasSubstr("wrong size"));
    EXPECT_THAT(device["failures"].value("CL_DEVICE_GLOBAL_MEM_SIZE", ""), HasSubstr("2 bytes"));
    EXPECT_THAT(device["failures"].value("CL_DEVICE_ADDRESS_BITS", ""),
                HasSubstr("CL_INVALID_VALUE"));
}

TEST(Info, SaysWhyThereIsNoPlatform) {
    const Machine machine;
    machine.add_manifest("gone", "/nowhere/libgone.so");
    const auto result = machine.anycl({"info"});
    EXPECT_EQ(result.code, 1);
    EXPECT_THAT(result.errors, AllOf(HasSubstr("gone.icd"), HasSubstr("anycl doctor")));

    const json report = report_of(machine);
    EXPECT_EQ(report["schema"], 1);
    EXPECT_EQ(report["platforms"], json::array());
    EXPECT_THAT(report.value("error", ""), HasSubstr("gone.icd"));
}

}  // namespace
}  // namespace anycl::test
