#include "binary/graphs.hpp"
#include "binary/macho_fixtures.hpp"

namespace anycl::binary {
namespace {

using namespace std::string_literals;
using test::Macho;
using test::MachoBytes;

class MachoSymbols : public Resolving {
protected:
    std::string user(std::string_view path, Names imports, Names flags) {
        flags.insert(flags.end(), {"-rpath", "@loader_path"});
        return Macho{.imports = std::move(imports), .flags = std::move(flags)}.build(box, path);
    }

    std::string library(std::string_view path, Names exports, Names flags = {}) {
        return Macho{.exports = std::move(exports), .flags = std::move(flags)}.build(box, path);
    }

    std::string lib_system() {
        return test::system_stub(box, "/usr/lib/libSystem.B.dylib", {"puts"});
    }
};

TEST_F(MachoSymbols, ATwoLevelNameIsLookedForInItsOwnLibrary) {
    const Names libraries{library("liba.dylib", {"f"}), library("libb.dylib", {"f"})};
    const auto program = user("p", {"f"}, libraries);
    const auto flat = user("flat", {"f"}, {"-flat_namespace", libraries[0], libraries[1]});
    EXPECT_THAT(problems(graph_of(program)), IsEmpty());
    library("liba.dylib", {"other"});
    EXPECT_THAT(problems(graph_of(program)), ElementsAre("error: p needs @rpath/liba.dylib _f"));
    EXPECT_THAT(problems(graph_of(flat)), IsEmpty());
    library("libb.dylib", {"other"});
    EXPECT_THAT(problems(graph_of(flat)), ElementsAre("error: flat needs _f"));
}

TEST_F(MachoSymbols, ALazySymbolWaitsUnlessItsFileIsOpenedAtOnce) {
    const Names flags{library("liba.dylib", {"called", "optional"})};
    const auto program = user("p", {"called()", "optional?"}, flags);
    const auto bundle = user("b.so", {"called()"}, flags);
    library("liba.dylib", {"other"});
    EXPECT_THAT(problems(graph_of(program)),
                ElementsAre("at call: p needs @rpath/liba.dylib _called"));
    EXPECT_FALSE(graph_of(bundle).loads());
    process.opens_lazily = true;
    EXPECT_TRUE(graph_of(bundle).loads());
}

TEST_F(MachoSymbols, AWeakLibraryMayBeAbsentIfItsSymbolsAreWeak) {
    const auto program = [&](bool is_weak) {
        return box.write("p", MachoBytes(MachoBytes::program)
                                  .needs("@loader_path/w", 0x80000018)
                                  .chained_import(1, 1, is_weak, "_f")
                                  .bytes());
    };
    EXPECT_THAT(problems(graph_of(program(true))), ElementsAre("warning: p needs @loader_path/w"));
    EXPECT_THAT(problems(graph_of(program(false))),
                testing::Contains("error: p needs @loader_path/w _f"));
}

TEST_F(MachoSymbols, ApplesFrameworkLacksTheFunctionsAfterOpenCL12) {
    const std::string name = "/System/Library/Frameworks/OpenCL.framework/Versions/A/OpenCL";
    const auto framework = test::system_stub(
        box, name, {"clRetainDevice", "clSVMAlloc", "clSVMFree", "clCloneKernel"});
    const auto program =
        user("p", {"clRetainDevice", "clSVMAlloc", "clSVMFree()", "clCloneKernel?"}, {framework});
    EXPECT_THAT(problems(graph_of(program)),
                testing::UnorderedElementsAre("error: p needs " + name + " _clSVMAlloc",
                                              "at call: p needs " + name + " _clSVMFree"));
    EXPECT_FALSE(graph_of(user("flat", {"clSVMAlloc"}, {"-flat_namespace", framework})).loads());
    const auto indirect = user("q", {"clSVMAlloc"}, {library("liba.dylib", {"clSVMAlloc"})});
    library("liba.dylib", {}, {"-reexport_library", framework});
    EXPECT_FALSE(graph_of(indirect).loads());
}

TEST_F(MachoSymbols, ReexportedLibrariesAreSearched) {
    const auto program = user("p", {"f"}, {library("liba.dylib", {"f"})});
    const auto inner = library("libinner.dylib", {"f"});
    library("liba.dylib", {}, {"-reexport_library", inner});
    EXPECT_THAT(problems(graph_of(program)), IsEmpty());
    library("liba.dylib", {}, {inner});
    EXPECT_FALSE(graph_of(program).loads());
    library("liba.dylib", {}, {"-reexport_library", lib_system()});
    EXPECT_THAT(problems(graph_of(program)), IsEmpty());
}

TEST_F(MachoSymbols, AReexportedSymbolMayChangeItsNameOrLoop) {
    const auto program = box.write("p", MachoBytes(MachoBytes::program)
                                            .needs("@loader_path/a")
                                            .chained_import(1, 1, false, "_f")
                                            .bytes());
    // The trie re-exports _f as the _g of the first library.
    box.write("a",
              MachoBytes().needs("@loader_path/b").exports("\0\1_f\0\6\5\x08\1_g\0\0"s).bytes());
    box.write("b", MachoBytes().symbol_table("_g", 0, "_g").bytes());
    EXPECT_THAT(problems(graph_of(program)), IsEmpty());
    box.write("b",
              MachoBytes().needs("@loader_path/a").exports("\0\1_g\0\6\5\x08\1_f\0\0"s).bytes());
    EXPECT_THAT(problems(graph_of(program)), ElementsAre("error: p needs @loader_path/a _f"));
}

TEST_F(MachoSymbols, ALazyLibraryListsItsOwnSymbols) {
    using test::little_endian;
    const auto record = little_endian(31) + std::string(12, '\0') + little_endian(1) +
                        little_endian(24) + little_endian(28) + "_f\0@loader_path/a\0"s;
    box.write("a", MachoBytes().bytes());
    EXPECT_THAT(problems(graph_of(box.write("b", MachoBytes().table(0x3A, record).bytes()))),
                ElementsAre("at call: b needs @loader_path/a _f"));
}

TEST_F(MachoSymbols, CompatibilityVersionsAreNotEnforced) {
    const auto program =
        user("p", {"f"}, {library("liba.dylib", {"f"}, {"-compatibility_version", "9"})});
    library("liba.dylib", {"f"}, {"-compatibility_version", "1"});
    EXPECT_THAT(problems(graph_of(program)), IsEmpty());
}

TEST_F(MachoSymbols, APythonModuleGetsItsSymbolsFromItsInterpreter) {
    const auto module = Macho{.exports = {"PyInit_m"},
                              .imports = {"PyOld", "PyNew", "anything"},
                              .flags = {"-undefined", "dynamic_lookup", lib_system()}}
                            .build(box, "lib/python3.12/site-packages/m.so");
    EXPECT_THAT(graph_of(module).left_to_host, ElementsAre("_PyNew", "_PyOld", "_anything"));
    library("bin/python3.12", {"PyOld"});
    const auto graph = graph_of(module);
    EXPECT_THAT(problems(graph), ElementsAre("error: m.so needs _PyNew"));
    EXPECT_THAT(graph.unchecked_symbols, ElementsAre("_anything"));
}

TEST_F(MachoSymbols, ABundleMayNameItsProgram) {
    const auto bundle = user("b.so", {"f"}, {"-bundle_loader", library("p", {"f"})});
    EXPECT_THAT(graph_of(bundle).left_to_host, ElementsAre("_f"));
    process.host = box.path("p");
    EXPECT_THAT(problems(graph_of(bundle)), IsEmpty());
    process.host = library("q", {"g"});
    EXPECT_THAT(problems(graph_of(bundle)), ElementsAre("error: b.so needs q _f"));
}

TEST_F(MachoSymbols, TheSystemsCopyWouldDoWhereAVariableHidesIt) {
    const auto program =
        user("p", {"iconv"}, {test::system_stub(box, "/usr/lib/libiconv.2.dylib", {"iconv"})});
    library("gnu/libiconv.2.dylib", {"libiconv"});
    box.environment.set("DYLD_LIBRARY_PATH", box.path("gnu"));
    EXPECT_EQ(graph_of(program).problems.at(0).would_do, "/usr/lib/libiconv.2.dylib");
}

}  // namespace
}  // namespace anycl::binary
