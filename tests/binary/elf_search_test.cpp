// Each test checks one rule of the dynamic linker. The copies of a library return different
// numbers, so that running the program shows which one the real linker took.
#include "binary/graphs.hpp"

namespace anycl::binary {
namespace {

constexpr int cannot_load = 127;

class ElfSearch : public Resolving {
protected:
    std::string libf(const std::string& folder, int result, Names flags = {}) {
        return test::elf_library(box, folder + "/libf.so",
                                 text::concat("int f(void) { return ", result, "; }"),
                                 std::move(flags));
    }
    /// Builds lib/libf.so, which returns what deep/libg.so does.
    std::string libf_over_libg(Names flags = {}) {
        flags.push_back(test::elf_library(box, "deep/libg.so", "int g(void) { return 5; }"));
        return test::elf_library(box, "lib/libf.so", "int g(void); int f(void) { return g(); }",
                                 flags);
    }
    static std::string rpath(const std::string& list) {
        return "-Wl,--disable-new-dtags,-rpath," + list;
    }
    static std::string runpath(const std::string& list) {
        return "-Wl,--enable-new-dtags,-rpath," + list;
    }

    /// Builds the program, and checks the verdict against a run of it.
    Graph check(Names flags, int status) { return check_built(build(std::move(flags)), status); }
    std::string build(Names flags) { return test::elf_program(box, "program", std::move(flags)); }
    Graph check_built(const std::string& program, int status) {
        EXPECT_EQ(box.run({program}).code, status);
        auto graph = graph_of(program);
        EXPECT_EQ(graph.loads(), status != cannot_load);
        return graph;
    }
};

TEST_F(ElfSearch, RpathGoesBeforeLibraryPath) {
    libf("variable", 2);
    box.environment.set("LD_LIBRARY_PATH", box.path("variable"));
    const auto graph = check({libf("lib", 1), rpath("$ORIGIN/lib")}, 1);
    EXPECT_EQ(place(graph, "libf"), "lib/libf.so by rpath");
    EXPECT_THAT(shadowed(graph, "libf"), ElementsAre("variable/libf.so by ld-library-path"));
}

TEST_F(ElfSearch, LibraryPathGoesBeforeRunpath) {
    libf("variable", 2);
    box.environment.set("LD_LIBRARY_PATH", "/absent;" + box.path("variable"));
    const auto graph = check({libf("lib", 1), runpath("${ORIGIN}/lib")}, 2);
    EXPECT_EQ(place(graph, "libf"), "variable/libf.so by ld-library-path");
    EXPECT_THAT(shadowed(graph, "libf"), ElementsAre("lib/libf.so by runpath"));
}

TEST_F(ElfSearch, AnEmptyEntryIsTheWorkingFolder) {
    const auto program = build({libf("here", 1)});
    process.working_folder = box.path("here");
    box.environment.set("LD_LIBRARY_PATH", "/absent:");
    EXPECT_EQ(box.run({"env", "-C", process.working_folder, program}).code, 1);
    EXPECT_EQ(place(graph_of(program), "libf"), "here/libf.so by ld-library-path");
}

TEST_F(ElfSearch, RpathIsInherited) {
    const auto graph = check({libf_over_libg(), rpath("$ORIGIN/lib:$ORIGIN/deep")}, 5);
    EXPECT_EQ(graph.modules[*graph.find("libg")].file.how(), "RPATH of program");
    EXPECT_THAT(graph.chain_to(*graph.find("libg")),
                ElementsAre(0, graph.find("libf"), graph.find("libg")));
}

TEST_F(ElfSearch, RunpathIsNotInherited) {
    const auto graph = check({libf_over_libg(), runpath("$ORIGIN/lib:$ORIGIN/deep")}, cannot_load);
    EXPECT_THAT(problems(graph), ElementsAre("error: libf.so needs libg.so"));
    EXPECT_EQ(graph.problems[0].would_do, box.path("deep/libg.so"));
}

TEST_F(ElfSearch, RunpathDisablesInheritedRpath) {
    const auto graph = check(
        {libf_over_libg({runpath("/absent")}), rpath("$ORIGIN/lib:$ORIGIN/deep")}, cannot_load);
    EXPECT_EQ(place(graph, "libg"), "missing");
}

TEST_F(ElfSearch, ALoadedNameIsNotSearchedAgain) {
    const auto own = test::elf_library(box, "own/libg.so", "int g(void) { return 6; }");
    const auto graph = check(
        {libf_over_libg({runpath(box.path("deep"))}), own, runpath("$ORIGIN/lib:$ORIGIN/own")}, 6);
    EXPECT_EQ(place(graph, "libg"), "own/libg.so by runpath");
    EXPECT_THAT(shadowed(graph, "libg"), ElementsAre("deep/libg.so by runpath"));
}

TEST_F(ElfSearch, OriginOfAProgramIsPastItsLinks) {
    const auto link = box.link(build({libf("lib", 1), runpath("$ORIGIN/lib")}), "bin/link");
    EXPECT_EQ(place(check_built(link, 1), "libf"), "lib/libf.so by runpath");
}

TEST_F(ElfSearch, LibAndPlatformExpandAsInTheLinker) {
    Names folders;
    for (const auto* lib : {"lib", "lib64", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"}) {
        for (const auto* platform : {"x86_64", "haswell", "aarch64"}) {
            folders.push_back(text::concat(lib, '/', platform, "/x"));
        }
    }
    const auto library = libf("built", 1);
    for (const auto& folder : folders) box.copy(library, folder + "/libf.so");
    const auto program = build({library, runpath("$ORIGIN/$LIB/${PLATFORM}/x")});
    const auto graph = check_built(program, 1);
    EXPECT_THAT(box.run({"ldd", program}).output,
                HasSubstr("=> " + graph.modules[*graph.find("libf")].file.path + ' '));
}

TEST_F(ElfSearch, TunedCopiesWinAsInTheLinker) {
    const auto library = libf("lib", 1);
    const auto program = build({library, runpath("$ORIGIN/lib")});
    for (const auto* folder : {"glibc-hwcaps/x86-64-v99", "x86_64", "tls", "glibc-hwcaps/x86-64-v2",
                               "glibc-hwcaps/x86-64-v3", "glibc-hwcaps/x86-64-v4"}) {
        box.copy(library, text::concat("lib/", folder, "/libf.so"));
        const auto graph = graph_of(program);
        EXPECT_THAT(box.run({"ldd", program}).output,
                    HasSubstr("=> " + graph.modules[*graph.find("libf")].file.path + ' '));
    }
}

TEST_F(ElfSearch, ACopyForAnotherProcessorIsPassedOver) {
    libf("narrow", 2, {"-m32", "-nostdlib"});
    const auto graph = check({libf("lib", 1), runpath("$ORIGIN/narrow:$ORIGIN/lib")}, 1);
    EXPECT_EQ(graph.modules[*graph.find("libf")].shadowed.at(0).defect, "is for i386, not x86-64");
}

TEST_F(ElfSearch, ADamagedCopyEndsTheSearch) {
    box.write("bad/libf.so", std::string(100, 'x'));
    const auto graph = check({libf("lib", 1), runpath("$ORIGIN/bad:$ORIGIN/lib")}, cannot_load);
    EXPECT_EQ(graph.problems.at(0).kind, Problem::Kind::unusable_library);
    EXPECT_EQ(graph.problems.at(0).would_do, box.path("lib/libf.so"));
}

TEST_F(ElfSearch, APreloadedLibraryWinsAndAMissingOneIsIgnored) {
    const auto program = build({libf("lib", 1), rpath("$ORIGIN/lib")});
    box.environment.set("LD_PRELOAD", "libabsent.so " + libf("other", 2));
    const auto graph = check_built(program, 2);
    EXPECT_EQ(place(graph, "libf"), "other/libf.so by own-path");
    EXPECT_THAT(problems(graph), ElementsAre("warning: program needs libabsent.so"));
}

TEST_F(ElfSearch, NodefaultlibBarsTheSystemFolders) {
    const auto graph =
        check({libf("lib", 1), runpath("$ORIGIN/lib"), "-Wl,-z,nodefaultlib"}, cannot_load);
    EXPECT_THAT(problems(graph), testing::Contains("error: program needs libc.so.6"));
}

TEST_F(ElfSearch, AMissingInterpreterStopsTheProgram) {
    const auto program = build({libf("lib", 1), runpath("$ORIGIN/lib"), "-Wl,-I,/lib/absent.so"});
    EXPECT_FALSE(box.run({program}).succeeded());
    EXPECT_THAT(problems(graph_of(program)), ElementsAre("error: program needs /lib/absent.so"));
}

TEST_F(ElfSearch, LibrariesMayNeedEachOther) {
    const auto library = libf_over_libg({runpath("$ORIGIN/../deep")});
    test::elf_library(box, "deep/libg.so", "int g(void) { return 7; }", {library});
    EXPECT_THAT(problems(check({library, runpath("$ORIGIN/lib")}, 7)), IsEmpty());
}

TEST_F(ElfSearch, AStaticProgramLoads) {
    for (const auto* kind : {"-static", "-static-pie"}) {
        const auto program = box.compile("static", "int main(void) { return 3; }", {kind});
        box.environment.set("LD_PRELOAD", "libabsent.so");
        EXPECT_EQ(check_built(program, 3).modules.size(), 1);
    }
}

TEST_F(ElfSearch, ARootHasItsOwnCacheAndKeepsItsLinks) {
    const auto library = libf("root/opt/real", 1, {"-nostdlib"});
    box.link("/opt/real/libf.so", "root/opt/cached/libf.so");
    box.copy(library, "root/usr/lib/libf.so");
    box.copy(library, "root/opt/glibc-hwcaps/x86-64-v99/libf.so");
    box.write("root/etc/ld.so.cache",
              test::library_cache({"/opt/glibc-hwcaps/x86-64-v99/libf.so", "/opt/cached/libf.so"}));
    process.root = box.path("root");
    const auto graph = graph_of(test::elf_library(box, "root/libuser.so", "", {library}));
    EXPECT_EQ(place(graph, "libf"), "root/opt/cached/libf.so by ld-so-cache");
    EXPECT_THAT(shadowed(graph, "libf"), ElementsAre("root/usr/lib/libf.so by system-folder"));
    EXPECT_THAT(problems(graph), ElementsAre("error: libuser.so needs libc.so.6"));
}

TEST_F(ElfSearch, ANameIsOpenedAsItsHostWould) {
    test::elf_library(box, "lib/libextra.so", "");
    process.host = build({libf("lib", 1), runpath("$ORIGIN/lib")});
    const auto found = resolve_name("libextra.so", process).value;
    EXPECT_EQ(place(found.modules.at(found.root).file), "lib/libextra.so by runpath");
    EXPECT_THAT(problems(resolve_name("libabsent.so", process).value),
                ElementsAre("error: program needs libabsent.so"));

    process.loaded = {test::elf_library(box, "mapped/libextra.so", "")};
    EXPECT_EQ(place(resolve_name("libextra.so", process).value, "libextra"),
              "mapped/libextra.so by loaded");
}

}  // namespace
}  // namespace anycl::binary
