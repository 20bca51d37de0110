#include "explain/explain.hpp"

#include <array>
#include <random>
#include <set>
#include <sstream>

#include <gmock/gmock.h>

#include "explain/table.hpp"
#include "text/strings.hpp"

namespace anycl::explain {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Match best(std::string_view text) {
    const auto matches = recognise(text);
    return matches.empty() ? Match{} : matches.front();
}

std::string likeliest(std::string_view text) {
    const auto findings = best(text).findings;
    return findings.empty() ? "" : findings.front();
}

std::string_view code_in(std::string_view text) {
    for (const auto& match : recognise(text)) {
        if (match.code) return match.code->name;
    }
    return "";
}

std::vector<const Symptom*> all_symptoms() {
    std::vector<const Symptom*> symptoms;
    for (const auto& topic : table().topics) {
        for (const auto& symptom : topic.symptoms) symptoms.push_back(&symptom);
    }
    return symptoms;
}

TEST(Symptoms, EachExampleMatchesItsOwnSymptom) {
    for (const auto* symptom : all_symptoms()) {
        EXPECT_FALSE(symptom->examples.empty() && symptom->descriptions.empty());
        for (const auto& example : symptom->examples)
            EXPECT_EQ(best(example).meaning, symptom->meaning) << example;
    }
}

TEST(Symptoms, NameRealFindingsAndCodes) {
    const std::set<std::string> ids{
#define ANYCL_FINDING(enumerator, name) name,
#include "doctor/findings.def"
    };
    for (const auto* symptom : all_symptoms()) {
        EXPECT_THAT(symptom->findings, testing::IsSubsetOf(ids));
        for (const auto& key : symptom->keys) {
            EXPECT_TRUE(!key.starts_with("CL_") || code_in(key) == key) << key;
        }
    }
}

TEST(Codes, EachIsKnownInEverySpelling) {
    constexpr std::array settings{"", "OpenCL error ", "main.c:7: clFinish failed: "};
    std::size_t turn = 0;
    for (const auto& [name, code, explanation] : api::error_codes()) {
        if (code == CL_SUCCESS) continue;
        const auto bare = name.substr(3);
        const auto words = text::lower(text::replace_all(bare, "_", " "));
        std::ostringstream hex;
        hex << "0x" << std::hex << code;
        for (const auto& spelling :
             {std::string(name), text::lower(name), std::string(bare), words, hex.str(),
              std::to_string(code), std::to_string(static_cast<std::uint32_t>(code)),
              std::to_string(static_cast<std::uint64_t>(code))}) {
            const auto text = settings.at(turn++ % settings.size()) + spelling;
            EXPECT_EQ(code_in(text), name) << text;
        }
    }
    EXPECT_EQ(code_in("0"), "CL_SUCCESS");
    EXPECT_EQ(code_in("error -11"), "CL_BUILD_PROGRAM_FAILURE");
    EXPECT_EQ(code_in("clGetPlatformIDs(-10\n01)"), "CL_PLATFORM_NOT_FOUND_KHR");
    EXPECT_EQ(code_in("clFinish: -1\n1 test failed"), "CL_DEVICE_NOT_FOUND");
    EXPECT_EQ(code_in("clFinish(q) != CL_INVALID_VALUE: error -5"), "CL_OUT_OF_RESOURCES");
    EXPECT_EQ(code_in("\u20111001"), "CL_PLATFORM_NOT_FOUND_KHR");
    EXPECT_EQ(code_in("Err-1001"), "CL_PLATFORM_NOT_FOUND_KHR");
    EXPECT_EQ(code_in("OpenCL error \u221254"), "CL_INVALID_WORK_GROUP_SIZE");
}

TEST(Codes, OtherNumbersNearOpenCLAreNotErrorCodes) {
    for (const char* text :
         {"OpenCL error with llvm-15 on 2020-11-05", "OpenCL failed at x = -1.5",
          R"(error: openat(AT_FDCWD, "/etc/OpenCL/layers") = -1 ENOENT)",
          "Unhandled exception in igdrcl64.dll: reading location 0xFFFFFFFFFFFFFFFF.",
          "OpenCV Error: Unknown error code -6 (OpenCL function is not available)",
          "ocl.cpp:12: error: (-5:Bad argument)", "Failed to build program: exit status -1",
          "tonemap_opencl: error code: -38 (Function not implemented)",
          "The GPU failed to perform image processing because of an error. Error code: -1.",
          "import pyopencl\n\nProcess finished with exit code -11", "OpenCL: GL_INVALID_VALUE"})
        EXPECT_EQ(code_in(text), "") << text;
}

TEST(Explain, NeverGuesses) {
    for (const char* text : {
             "ImportError: DLL load failed while importing _multiarray_umath: The specified "
             "procedure could not be found.",
             "ImportError: DLL load failed while importing _clustering",
             "  File \"cv2.py\", line 1\nImportError: DLL load failed: The specified procedure "
             "could not be found.",
             "libfoo.so.1: cannot open shared object file: No such file or directory",
             "libstdc++.so.6: version `GLIBCXX_3.4.29' not found (required by scipy/_fft.so)",
             "Traceback (most recent call last):\nZeroDivisionError: division by zero",
             "PermissionError: [Errno 13] Permission denied: '/etc/shadow'",
             "undefined symbol: clock_gettime",
             "main.c:3:5: error: use of undeclared identifier 'x'",
             "12:30:45: error: the disk is full",
             "Segmentation fault (core dumped)",
             "NSURLErrorDomain Code=-1001 \"The request timed out.\"",
             "usb 1-1: device descriptor read/64, error -71",
             "It is -11 degrees outside",
             "ValueError: invalid value",
             "VK_ERROR_OUT_OF_HOST_MEMORY",
             "CUDA_ERROR_INVALID_VALUE",
             "error: device not found",
             "Devices: 0",
             "Platform #0: Android\n  Device 0 is a phone",
             "could not load open_clip",
             "libOpenCL.so.1 => /usr/lib/libOpenCL.so.1 (0x7f00)\nlibfoo.so.2 => not found",
             "LLVM ERROR: out of memory\nAllocation failed\nerror: could not compile `serde`",
             "kernel self-test failed: aes",
             "configuration: --enable-opencl\nmuxer: error code -5\nSegmentation fault",
             "-5 degrees",
             "",
             "11",
             "-20",
             "?!",
         })
        EXPECT_THAT(recognise(text), IsEmpty()) << text;
}

TEST(Explain, AMacsMessageGetsNoOtherMeaning) {
    const std::pair<const char*, const char*> cases[] = {
        {"ld: library not found for -lOpenCL", "-framework OpenCL"},
        {"a.c:1:10: fatal error: 'OpenCL/opencl.h' file not found", "xcode-select"},
        {"Undefined symbols for architecture arm64: \"_clGetPlatformIDs\"", "-framework OpenCL"},
        {"Undefined symbols for architecture x86_64:\n  \"_clFinish\", referenced from:",
         "without -framework"},
        {"Undefined symbols for architecture arm64: \"_clSVMAlloc\"", "stops at OpenCL 1.2"},
        {"[CL_DEVICE_NOT_AVAILABLE] : OpenCL Error : Error: build program driver returned (-2)",
         "failed to build"},
        {"Library not loaded: @rpath/libOpenCL.1.dylib\n  Reason: mapping process and mapped file "
         "(non-platform) have different Team IDs",
         "hardened runtime"},
    };
    for (const auto& [text, meaning] : cases)
        EXPECT_THAT(recognise(text),
                    ElementsAre(testing::Field(&Match::meaning, HasSubstr(meaning))))
            << text;
}

TEST(Explain, OtherLanguagesMatch) {
    const std::pair<const char*, const char*> cases[] = {
        {"Unable to open /dev/kfd read-write: Keine Berechtigung", "device-permission"},
        {"Unable to open /dev/kfd read-write: 没有那个文件或目录", "device-node-missing"},
        {"libOpenCL.so.1: невозможно открыть разделяемый объектный файл", "loader-missing"},
        {"DLL load failed while importing _cl: 找不到指定的模块。", "loader-missing"},
        {"DLL load failed while importing _cl: La procédure spécifiée est introuvable.",
         "loader-outdated"},
        {"DLL load failed while importing _cl: \xcd\xe5 \xed\xe0\xe9\xe4\xe5\xed",
         "loader-outdated"},
        {"无法定位程序输入点 clRetainDevice 于动态链接库 OpenCL.dll 上。", "loader-outdated"},
        {"OpenCL.dll が見つからないため、コードの実行を続行できません。", "loader-missing"}};
    for (const auto& [text, id] : cases) EXPECT_EQ(likeliest(text), id) << text;
}

TEST(Explain, TheCauseComesBeforeItsConsequences) {
    const auto matches = recognise(
        "hashcat (v6.2.6) starting\n\nclGetPlatformIDs(): CL_PLATFORM_NOT_FOUND_KHR\n\n"
        "Cannot access /dev/kfd: Permission denied.\n");
    ASSERT_EQ(matches.size(), 2);
    EXPECT_EQ(matches[0].excerpt, "Cannot access /dev/kfd: Permission denied.");
    EXPECT_THAT(matches[0].findings, ElementsAre("device-permission"));
    EXPECT_EQ(matches[1].code->code, -1001);
}

TEST(Explain, AFallbackYieldsToAnAnswerThatSaysMore) {
    const auto matches = recognise(
        "terminate called after throwing an instance of 'cl::Error'\n  what():  clGetPlatformIDs");
    ASSERT_EQ(matches.size(), 1);
    EXPECT_THAT(matches[0].findings, Contains("no-driver"));
}

TEST(Explain, ALinkersUndefinedSymbolIsNotTheLoaders) {
    EXPECT_THAT(best("ld.lld: error: undefined symbol: clFinish").meaning, HasSubstr("-lOpenCL"));
}

TEST(Explain, ABuildLogGetsItsFirstErrorAndAHint) {
    const auto match = best(
        "Build on <pyopencl.Device 'Iris'>:\n\n"
        "1:2:9: warning: unused variable 'i'\n"
        "1:3:5: error: unknown type name 'half4'\n"
        "1:4:5: error: expected ';'\n");
    EXPECT_THAT(match.excerpt, HasSubstr("half4"));
    EXPECT_THAT(match.details, ElementsAre(HasSubstr("cl_khr_fp16")));
    EXPECT_EQ(match.next, "anycl check kernel.cl");
    EXPECT_EQ(likeliest("input.cl:1:10: fatal error: 'opencl-c-base.h' file not found"),
              "compiler-broken");
}

std::string platform(std::string_view name, std::string_view device = "",
                     std::string_view type = "") {
    const auto start = text::concat("  Platform Name    ", name, "\nNumber of devices    ");
    if (device.empty()) return start + "0\n\n";
    return text::concat(start, "1\n  Device Name    ", device, "\n  Device Type    ", type, "\n\n");
}

TEST(Clinfo, SaysWhatAListingShows) {
    const auto gpu = platform("NVIDIA CUDA", "Tesla T4", "GPU");
    const auto cpu = platform("PoCL", "pthread", "CPU");
    const std::string closing =
        "NULL platform behavior\n  clCreateContextFromType(NULL, CL_DEVICE_TYPE_CPU)  No devices "
        "found in platform\n    Device Name    Tesla T4\n";

    const auto healthy = recognise(gpu + closing);
    ASSERT_EQ(healthy.size(), 1);
    EXPECT_THAT(healthy[0].findings, IsEmpty());
    EXPECT_THAT(healthy[0].details, ElementsAre("NVIDIA CUDA: 1 device, Tesla T4"));

    const auto mixed = best(platform("Clover") + gpu + closing);
    EXPECT_THAT(mixed.meaning, HasSubstr("There are devices"));
    EXPECT_THAT(mixed.details, Contains("Clover: no device"));
    const auto one_line = text::join(text::split("Number of platforms 1 " + gpu, " \n"), " ");
    EXPECT_EQ(best(one_line).details, healthy[0].details);
    EXPECT_EQ(likeliest(cpu), "gpu-uncovered");
    EXPECT_THAT(best(text::replace_all(cpu, "devices    1", "devices    3")).meaning,
                HasSubstr("cut short"));
    EXPECT_EQ(likeliest(gpu + gpu), "driver-duplicate");
    EXPECT_EQ(likeliest(platform("rusticl")), "device-permission");
    EXPECT_THAT(best("Platform #0: rusticl\nPlatform #1: Intel\n `-- Device #0: Arc\n").details,
                ElementsAre("rusticl: no device", "Intel: 1 device, Arc"));
}

/// Changes a message as terminals, mail and editors do.
std::string mangled(const std::string& message, std::mt19937& random) {
    const auto sometimes = [&random] { return random() % 2 == 0; };
    const auto width = 30 + random() % 60;
    const std::string margin = sometimes() ? "> > " : "";
    const std::string line_end = sometimes() ? "\r\n" : "\n";
    const bool is_coloured = sometimes();
    std::string text;
    for (std::size_t at = 0; at < message.size(); at += width) {
        const auto line = message.substr(at, width);
        text += margin + (is_coloured ? "\x1b[1;31m" + line + "\x1b[0m" : line) + line_end;
    }
    if (sometimes()) return text;
    std::string wide = "\xFF\xFE";
    for (const char letter : text) wide += {letter, '\0'};
    return wide;
}

TEST(Explain, PastingDoesNotChangeTheAnswer) {
    std::mt19937 random(1);
    for (const auto* symptom : all_symptoms()) {
        for (const auto& example : symptom->examples) {
            for (int round = 0; round < 4; ++round) {
                const auto text = mangled(example, random);
                EXPECT_EQ(best(text).meaning, symptom->meaning)
                    << text::replace_all(text, {"\0", 1}, "");
            }
        }
    }
}

TEST(Explain, AnExcerptIsShortWhateverTheText) {
    std::mt19937 random(2);
    const auto& phrases = table().vocabulary;
    constexpr std::string_view marks{" \n:-_[(>\x1b\xe2\xff\0", 12};
    for (int round = 0; round < 100; ++round) {
        std::string text;
        for (auto count = random() % 200; count > 0; --count)
            text += phrases[random() % phrases.size()] + marks[random() % marks.size()];
        for (const auto& match : recognise(text)) {
            EXPECT_THAT(match.excerpt.size(), testing::AllOf(testing::Gt(0), testing::Le(600)));
        }
    }
}

}  // namespace
}  // namespace anycl::explain
