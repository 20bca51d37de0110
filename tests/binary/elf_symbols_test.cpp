// Each test checks one rule of symbol binding against a run of the program.
#include "binary/graphs.hpp"

namespace anycl::binary {
namespace {

// A call into libc gives a library a table of symbol versions, as real ones have.
const std::string has_f = "int getpid(void); int f(void) { return getpid() < 0; }";
const std::string calls_g = "int g(void); int f(void) { return g(); }";

class ElfSymbols : public Resolving {
protected:
    std::string libf(const std::string& source, Names flags = {}) {
        return test::elf_library(box, "libf.so", source, std::move(flags));
    }
    std::string versions(std::string_view script) { return test::version_script(box, script); }
    void link_program(Names flags = {}) {
        flags.insert(flags.end(), {box.path("libf.so"), "-Wl,-rpath,$ORIGIN:$ORIGIN/spare"});
        program = test::elf_program(box, "program", flags);
    }
    /// Returns the graph's problems, after checking that the program runs, or fails, as expected.
    Names problems_when(bool runs) {
        EXPECT_EQ(box.run({program}).succeeded(), runs);
        return problems(graph_of(program));
    }
    /// Builds a program that opens its argument with dlopen().
    std::string opener(Names flags, const std::string& more = "") {
        flags.insert(flags.begin(), "-Wl,--no-as-needed");
        return box.compile("host",
                           "#include <dlfcn.h>\n"
                           "int main(int n, char** v) { return !dlopen(v[1], RTLD_NOW); }" +
                               more,
                           flags);
    }

    std::string program;
};

TEST_F(ElfSymbols, ALazyFunctionFailsOnlyWhenCalled) {
    libf("int g(void); int unused(void) { return g(); }" + has_f);
    link_program();
    EXPECT_THAT(problems_when(true), ElementsAre("at call: libf.so needs g"));
    box.environment.set("LD_BIND_NOW", "1");
    EXPECT_THAT(problems_when(false), ElementsAre("error: libf.so needs g"));
}

TEST_F(ElfSymbols, AFileMayAskForImmediateBinding) {
    libf("int g(void); int unused(void) { return g(); }" + has_f, {"-Wl,-z,now"});
    link_program();
    EXPECT_THAT(problems_when(false), ElementsAre("error: libf.so needs g"));
}

TEST_F(ElfSymbols, AnAddressIsNeededAtOnce) {
    libf("int g(void); void* unused(void) { return g; }" + has_f);
    link_program();
    EXPECT_THAT(problems_when(false), ElementsAre("error: libf.so needs g"));
}

TEST_F(ElfSymbols, AWeakSymbolMayBeAbsent) {
    libf("__attribute__((weak)) int g(void); int f(void) { return g != 0; }");
    link_program();
    EXPECT_THAT(problems_when(true), IsEmpty());
}

TEST_F(ElfSymbols, ACopiedVariableMustStillBeInALibrary) {
    program = box.compile("program", "extern int v; int main(void) { return v; }",
                          {"-fno-pic", "-no-pie", libf("int v;"), "-Wl,-rpath,$ORIGIN"});
    EXPECT_THAT(problems_when(true), IsEmpty());
    libf(has_f);
    EXPECT_THAT(problems_when(false), ElementsAre("error: program needs v"));
}

TEST_F(ElfSymbols, AnyLoadedLibraryMayDefineASymbol) {
    libf(calls_g);
    link_program({test::elf_library(box, "libg.so", "int g(void) { return 0; }")});
    EXPECT_THAT(problems_when(true), IsEmpty());
}

TEST_F(ElfSymbols, AMissingVersionNamesItsSymbolsAndTheCopyThatHasThem) {
    const auto spare = box.copy(libf(has_f, {versions("V2 { f; };")}), "spare/libf.so");
    link_program();
    libf(has_f, {versions("V1 { f; };")});
    EXPECT_THAT(problems_when(false), ElementsAre("error: program needs libf.so V2",
                                                  "at call: program needs libf.so f V2"));
    EXPECT_EQ(graph_of(program).problems[0].would_do, spare);

    test::elf_library(box, "spare/libf.so", "int g;", {versions("V2 { g; };")});
    EXPECT_EQ(graph_of(program).problems[0].would_do, "");
}

TEST_F(ElfSymbols, ALibraryWithoutVersionsIsOnlyAWarning) {
    libf(has_f, {versions("V1 { f; };")});
    link_program();
    libf(has_f);
    EXPECT_THAT(problems_when(true), ElementsAre("warning: program needs libf.so"));
}

TEST_F(ElfSymbols, AWeakVersionIsOnlyAWarning) {
    libf(has_f, {versions("V2 { f; };")});
    link_program();
    // No linker flag asks for this. The flags follow the ELF hash of the version's name.
    auto bytes = test::read(program);
    bytes.at(bytes.find(test::little_endian('V' * 16 + '2')) + 4) = 2;
    box.write("program", bytes);
    libf("int g;" + has_f, {versions("V1 { g; };")});
    EXPECT_THAT(problems_when(true), ElementsAre("warning: program needs libf.so V2"));
}

TEST_F(ElfSymbols, AHiddenVersionServesOnlyThoseWhoNameIt) {
    const std::string retired = R"(int old(void) { return 0; } asm(".symver old, f@V2");)";
    const auto script = versions("V1 { old; }; V2 { f; };");
    libf(has_f);
    link_program();
    libf(retired, {script});
    EXPECT_THAT(problems_when(false), ElementsAre("at call: program needs f"));

    libf(has_f, {versions("V2 { f; };")});
    link_program();
    libf(retired, {script});
    EXPECT_THAT(problems_when(true), IsEmpty());
}

TEST_F(ElfSymbols, APluginAloneRaisesNoAlarmOverItsHostsSymbols) {
    const auto plugin = test::elf_library(box, "plugin.so", calls_g);
    const auto alone = graph_of(plugin);
    EXPECT_THAT(problems(alone), IsEmpty());
    EXPECT_THAT(alone.left_to_host, ElementsAre("g"));

    for (const bool exported : {true, false}) {
        process.host = opener({exported ? "-rdynamic" : "-s"}, "int g(void) { return 0; }");
        EXPECT_EQ(box.run({process.host, plugin}).succeeded(), exported);
        EXPECT_EQ(graph_of(plugin).loads(), exported);
    }
    process.opens_lazily = true;
    EXPECT_THAT(problems(graph_of(plugin)), ElementsAre("at call: plugin.so needs g"));
}

TEST_F(ElfSymbols, OnlyAVersionedNameMakesALibraryOfWhatLinksTheSystemsLibraries) {
    const Names links{"-l:libresolv.so.2"};
    EXPECT_TRUE(graph_of(test::elf_library(box, "libplugin.so", calls_g, links)).loads());
    EXPECT_FALSE(graph_of(test::elf_library(box, "libreal.so.1", calls_g, links)).loads());
}

TEST_F(ElfSymbols, ALibraryAloneIsNotExcusedWhenItsDependencyFallsShort) {
    const auto library =
        libf(calls_g, {test::elf_library(box, "libg.so", ""), "-Wl,-rpath,$ORIGIN"});
    EXPECT_THAT(problems(graph_of(library)), ElementsAre("error: libf.so needs g"));
}

TEST_F(ElfSymbols, APythonExtensionGetsOnlyPythonsSymbolsOnTrust) {
    const std::string source =
        "int PyLong_Check(void), g(void); double cbrt(double);"
        "double PyInit_m(double x) { return PyLong_Check() + g() + cbrt(x); }";
    const auto module = test::elf_library(box, "env/lib/python3.9/site-packages/m.so", source);
    const auto alone = graph_of(module);
    EXPECT_THAT(alone.left_to_host, ElementsAre("PyLong_Check"));
    EXPECT_THAT(problems(alone), ElementsAre("error: m.so needs g"));

    box.copy(opener({"-rdynamic", "-lm"}, "int PyLong_Check, g;"), "env/bin/python3.9");
    const auto hosted = graph_of(module);
    EXPECT_EQ(hosted.modules[0].name, "python3.9");
    EXPECT_THAT(problems(hosted), IsEmpty());
}

TEST_F(ElfSymbols, TheHostsCopyOfALibraryBreaksADriver) {
    const auto old = test::elf_library(box, "conda/libg.so", "int h;");
    const auto good = test::elf_library(box, "system/libg.so", "int g(void) { return 0; }");
    const auto driver = libf(calls_g, {good, "-Wl,-rpath,$ORIGIN/system"});
    EXPECT_TRUE(graph_of(driver).loads());

    process.host = opener({old, "-Wl,-rpath,$ORIGIN/conda"});
    EXPECT_FALSE(box.run({process.host, driver}).succeeded());
    const auto graph = graph_of(driver);
    EXPECT_THAT(problems(graph), ElementsAre("error: libf.so needs libg.so g"));
    EXPECT_TRUE(graph.modules[*graph.find("libg.so")].in_host);
    EXPECT_EQ(graph.problems.at(0).would_do, good);
}

TEST_F(ElfSymbols, AnOpenedLibraryInheritsTheHostsRpath) {
    const auto driver = libf(calls_g, {test::elf_library(box, "lib/libg.so", "int g(void) {}")});
    process.host = opener({"-Wl,--disable-new-dtags,-rpath,$ORIGIN/lib"});
    EXPECT_TRUE(box.run({process.host, driver}).succeeded());
    EXPECT_EQ(place(graph_of(driver), "libg.so"), "lib/libg.so by rpath");
}

}  // namespace
}  // namespace anycl::binary
