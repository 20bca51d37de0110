#include "binary/graphs.hpp"
#include "binary/macho_fixtures.hpp"
#include "os/system.hpp"

namespace anycl::binary {
namespace {

using test::little_endian;
using test::MachoBytes;

/// The sandbox is the Mac's disk.
class MachoSearching : public Resolving {
protected:
    static constexpr std::uint32_t install_name = 0xD;
    static constexpr std::uint32_t run_path = 0x8000001C;

    MachoSearching() { process.root = box.root(); }

    static MachoBytes program() { return built_with(14, MachoBytes::program); }
    static MachoBytes library() { return built_with(14, MachoBytes::library); }
    static MachoBytes built_with(std::uint32_t sdk, MachoBytes::Type type,
                                 std::uint32_t platform = 1) {
        return MachoBytes(type).command(
            0x32, little_endian(platform) + little_endian(12 << 16) + little_endian(sdk << 16, 8));
    }

    std::string put(std::string_view path, const MachoBytes& file = library()) {
        return box.write(path, file.bytes());
    }
    std::string put_for_intel(std::string_view path) {
        return box.write(path, library().bytes().replace(4, 4, little_endian(0x1000007)));
    }
};

TEST_F(MachoSearching, RunPathsComeFromTheWholeChainNearestFirst) {
    put("app/lib/liba.dylib", library()
                                  .needs("@rpath/libb.dylib")
                                  .needs("@rpath/libc1.dylib")
                                  .text(run_path, "@loader_path/own"));
    for (const char* path : {"app/lib/own/libb.dylib", "app/lib/libb.dylib", "app/lib/libc1.dylib"})
        put(path);
    const auto graph = graph_of(
        put("app/bin/p",
            program().needs("@rpath/liba.dylib").text(run_path, "@executable_path/../lib")));
    EXPECT_THAT(problems(graph), IsEmpty());
    EXPECT_EQ(place(graph, "libb"), "app/lib/own/libb.dylib by lc-rpath");
    EXPECT_THAT(shadowed(graph, "libb"), ElementsAre("app/lib/libb.dylib by lc-rpath"));
    EXPECT_EQ(graph.modules[*graph.find("libc1")].file.how(), "LC_RPATH of p");
}

TEST_F(MachoSearching, TheWayDownDecidesWhoseRunPathsAreInherited) {
    put("liba.dylib", library().needs("/libb.dylib").text(run_path, "/private"));
    put("libb.dylib", library().needs("@rpath/libf.dylib"));
    put("private/libf.dylib");
    EXPECT_TRUE(graph_of(put("p", program().needs("/liba.dylib").needs("/libb.dylib"))).loads());
    EXPECT_FALSE(graph_of(put("q", program().needs("/libb.dylib").needs("/liba.dylib"))).loads());
}

TEST_F(MachoSearching, LoaderPathIsTheFolderBehindALink) {
    put("Cellar/liba.dylib", library().needs("@loader_path/LibF.dylib"));
    put("Cellar/libf.dylib");
    box.link("/Cellar/liba.dylib", "lib/liba.dylib");
    const auto graph = graph_of(put("p", program().needs("/lib/liba.dylib")));
    EXPECT_THAT(text::lower(place(graph, "libf")), "cellar/libf.dylib by loader-path");
}

TEST_F(MachoSearching, ALoadedInstallNameWins) {
    put("host/libf.dylib", library().needs("@rpath/libf.dylib", install_name));
    put("plugin/libf.dylib");
    const auto user = [](MachoBytes file) {
        return file.needs("@rpath/libf.dylib").text(run_path, "@loader_path");
    };
    const auto plugin = put("plugin/p.dylib", user(library()));
    process.loaded = {box.path("host/libf.dylib")};
    EXPECT_EQ(place(graph_of(plugin), "libf"), "host/libf.dylib by loaded");
    process.loaded = {};
    process.host = put("host/p", user(program()));
    EXPECT_EQ(place(graph_of(plugin), "libf"), "host/libf.dylib by lc-rpath");
    EXPECT_THAT(shadowed(graph_of(plugin), "libf"), ElementsAre("plugin/libf.dylib by lc-rpath"));
}

TEST_F(MachoSearching, WhatCannotBeLoadedIsPassedOver) {
    put_for_intel("a/libf.dylib");
    box.write("b/libf.dylib", "text");
    put("c/libf.dylib", built_with(14, MachoBytes::library, 2));
    put("d/libf.dylib", program());
    auto file = program().needs("@rpath/libf.dylib");
    for (const char* folder : {"/a", "/b", "/c", "/d", "/e"}) file.text(run_path, folder);
    const auto graph = graph_of(put("p", file));
    EXPECT_EQ(graph.problems.at(0).kind, Problem::Kind::unusable_library);
    EXPECT_EQ(graph.modules[1].file.defect, "is for x86-64, not aarch64");
    EXPECT_EQ(graph.modules[1].shadowed.at(1).defect, "is for iOS, not macOS");
    put("e/libf.dylib");
    EXPECT_EQ(place(graph_of(box.path("p")), "libf"), "e/libf.dylib by lc-rpath");
}

TEST_F(MachoSearching, ADriverMustHaveTheArchitectureOfTheProcess) {
    const auto arm = program().bytes();
    process.host = box.write(
        "p", test::universal({arm, std::string(arm).replace(4, 4, little_endian(0x1000007))}));
    const auto driver = put("libpocl.dylib");
    process.machine = "aarch64";
    EXPECT_TRUE(graph_of(driver).loads());
    process.machine = "x86-64";
    const auto graph = graph_of(driver);
    EXPECT_THAT(problems(graph), ElementsAre("error: p needs libpocl.dylib"));
    EXPECT_EQ(graph.modules[graph.root].file.defect, "is for aarch64, not x86-64");
}

TEST_F(MachoSearching, TheSystemsLibrariesNeedNoFile) {
    const auto graph = graph_of(
        put("p", program()
                     .needs("/System/Library/Frameworks/OpenCL.framework/Versions/A/OpenCL")
                     .needs("/usr/lib/libnovel.dylib")
                     .needs("@rpath/libswiftCore.dylib")
                     .needs("@rpath/libOpenCL.dylib")
                     .text(run_path, "/usr/lib/swift")
                     .text(run_path, "/usr/lib")));
    for (const char* name : {"OpenCL", "libnovel", "libswift"})
        EXPECT_EQ(place(graph, name), "shared-cache");
    EXPECT_THAT(problems(graph), ElementsAre("error: p needs @rpath/libOpenCL.dylib"));
}

TEST_F(MachoSearching, AFolderOfTheMacIsCheckedOnlyWithItsFiles) {
    const auto path = put("p", program().needs("/opt/homebrew/lib/libanycl-none.dylib"));
    EXPECT_FALSE(graph_of(path).loads());
    process.root = "";
    EXPECT_EQ(place(graph_of(path), "libanycl"), os::is_macos() ? "missing" : "not-checked");
    EXPECT_EQ(graph_of(path).problems.size(), 1);
    EXPECT_FALSE(graph_of(put("q", program().needs(box.path("libgone.dylib")))).loads());
}

TEST_F(MachoSearching, VariablesOverrideEvenAFullPath) {
    put("lib/libz.1.dylib");
    put("frameworks/OpenCL.framework/Versions/A/OpenCL");
    put("lib/OpenCL");
    box.environment.set("DYLD_LIBRARY_PATH", "/none:/lib")
        .set("DYLD_FRAMEWORK_PATH", "/frameworks");
    const auto graph = graph_of(
        put("p", program()
                     .needs("/usr/lib/libz.1.dylib")
                     .needs("/System/Library/Frameworks/OpenCL.framework/Versions/A/OpenCL")));
    EXPECT_EQ(place(graph, "libz"), "lib/libz.1.dylib by dyld-library-path");
    EXPECT_THAT(shadowed(graph, "libz"), ElementsAre("/usr/lib/libz.1.dylib by shared-cache"));
    EXPECT_THAT(place(graph, "OpenCL"), HasSubstr("Versions/A/OpenCL by dyld-framework-path"));
}

TEST_F(MachoSearching, ARestrictedProgramIgnoresTheVariables) {
    put("lib/libf.dylib");
    box.environment.set("DYLD_LIBRARY_PATH", "/lib");
    const auto user = [] { return program().needs("/libf.dylib"); };
    constexpr std::uint32_t hardened = 0x10000;
    EXPECT_TRUE(graph_of(put("signed", user().signature(0x2))).loads());
    EXPECT_TRUE(graph_of(put("usr/local/bin/p", user())).loads());
    EXPECT_FALSE(graph_of(put("usr/bin/p", user())).loads());
    EXPECT_THAT(graph_of(put("hardened", user().signature(hardened))).ignored_variables,
                ElementsAre("DYLD_LIBRARY_PATH"));
    const std::string key = "<key>com.apple.security.cs.allow-dyld-environment-variables</key>\n";
    EXPECT_TRUE(graph_of(put("entitled", user().signature(hardened, key + "<true/>"))).loads());
    EXPECT_FALSE(graph_of(put("denied", user().signature(hardened, key + "<false/>"))).loads());
}

TEST_F(MachoSearching, AProgramMaySetVariablesForItself) {
    put("app/lib/libf.dylib");
    const auto file =
        program().needs("/libf.dylib").text(0x27, "DYLD_LIBRARY_PATH=@executable_path/lib");
    EXPECT_EQ(place(graph_of(put("app/p", file)), "libf"),
              "app/lib/libf.dylib by dyld-library-path");
}

TEST_F(MachoSearching, OnlyOldFilesHaveFallbacksOfTheirOwn) {
    put("usr/local/lib/libf.dylib");
    const auto old = put("old", built_with(12, MachoBytes::program).needs("/gone/libf.dylib"));
    const auto recent =
        put("recent", built_with(13, MachoBytes::program).needs("/gone/libf.dylib"));
    EXPECT_EQ(place(graph_of(old), "libf"), "usr/local/lib/libf.dylib by fallback-path");
    EXPECT_FALSE(graph_of(recent).loads());
    put("spare/libf.dylib");
    box.environment.set("DYLD_FALLBACK_LIBRARY_PATH", "/spare");
    for (const auto& path : {old, recent})
        EXPECT_EQ(place(graph_of(path), "libf"), "spare/libf.dylib by fallback-path");
}

TEST_F(MachoSearching, EachKindOfMissingLibraryHasItsEffect) {
    // The second weak library is in the form of macOS 15, which has a marker and flags.
    const auto marked = little_endian(28) + little_endian(0x1A741800) + little_endian(0, 8) +
                        little_endian(1) + "/marked" + '\0';
    box.environment.set("DYLD_INSERT_LIBRARIES", "/inserted");
    const auto file = program()
                          .needs("/lazy", 0x20)
                          .needs("/weak", 0x80000018)
                          .command(0xC, marked)
                          .needs("/upward", 0x80000023);
    EXPECT_THAT(problems(graph_of(put("p", file))),
                ElementsAre("error: p needs /inserted", "warning: p needs /weak",
                            "warning: p needs /marked", "error: p needs /upward",
                            "at call: p needs /lazy"));
}

TEST_F(MachoSearching, ALibraryMayCountOnItsProgram) {
    const auto file =
        library().needs("@rpath/libf.dylib").needs("@executable_path/../Frameworks/libf.dylib");
    const auto path = put("Miner.app/Contents/PlugIns/liba.dylib", file);
    EXPECT_EQ(place(graph_of(path), "libf"), "left-to-host");
    EXPECT_TRUE(graph_of(path).loads());

    put("Miner.app/Contents/Frameworks/libf.dylib");
    put("Miner.app/Contents/MacOS/Miner", program().text(run_path, "@loader_path/../Frameworks"));
    EXPECT_EQ(place(graph_of(path), "libf"),
              "Miner.app/Contents/Frameworks/libf.dylib by lc-rpath");
    EXPECT_THAT(problems(graph_of(path)), IsEmpty());
}

TEST_F(MachoSearching, DlopenTriesRunPathsAndThenTheWorkingFolder) {
    put("lib/libf.dylib");
    put("work/libf.dylib");
    process.host = put("p", program().text(run_path, "/lib"));
    process.working_folder = box.path("work");
    const auto graph = resolve_name("libf.dylib", process).value;
    EXPECT_EQ(place(graph, "libf"), "lib/libf.dylib by lc-rpath");
    EXPECT_THAT(shadowed(graph, "libf"), ElementsAre("work/libf.dylib by working-folder"));
    EXPECT_FALSE(resolve_name("libOpenCL.dylib", process).value.loads());
}

TEST_F(MachoSearching, AFileForALaterSystemIsAWarning) {
    const auto path = put("p", program());
    box.write("System/Library/CoreServices/SystemVersion.plist",
              "<key>ProductVersion</key>\n\t<string>11.7.10</string>");
    EXPECT_THAT(problems(graph_of(path)), ElementsAre("warning: p needs p 12.0"));
    process.system_version = "12";
    EXPECT_THAT(problems(graph_of(path)), IsEmpty());
}

}  // namespace
}  // namespace anycl::binary
