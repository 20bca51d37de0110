#include "binary/graphs.hpp"
#include "binary/pe_file.hpp"

namespace anycl::binary {
namespace {

using Export = Interface::Export;
using test::little_endian;

class Readers : public Resolving {
protected:
    std::string versioned_library(Names flags = {}) {
        flags.push_back(test::version_script(box, "V1 { f; }; V2 { global: g; local: *; } V1;"));
        return test::elf_library(box, "libf.so", "int f, g, secret;", flags);
    }
    std::string error_of(const std::string& bytes) {
        return read_interface(box.write("patched", bytes)).error;
    }
};

TEST_F(Readers, ElfOfEitherWidthAndHashStyle) {
    for (const int bits : {32, 64}) {
        for (const std::string style : {"gnu", "sysv"}) {
            const auto file = read_interface(versioned_library(
                {text::concat("-m", bits), "-nostdlib", "-Wl,--hash-style=" + style}));
            EXPECT_EQ(file.value.bits, bits);
            EXPECT_EQ(file.value.soname, "libf.so");
            EXPECT_THAT(file.value.versions, ElementsAre("V1", "V2"));
            EXPECT_THAT(file.value.exports, ElementsAre(Export{"f", "V1"}, Export{"g", "V2"}));
            EXPECT_TRUE(file.value.defines("g"));
            EXPECT_FALSE(file.value.defines("secret"));
        }
    }
}

TEST_F(Readers, BigEndianElf) {
    const auto source = box.write("f.c", "int g(void); int f(void) { return g(); }");
    for (const auto& [target, machine] : {std::pair{"powerpc64", "ppc64"}, {"powerpc", "ppc"}}) {
        const auto built =
            box.run({"clang", text::concat("--target=", target, "-linux-gnu"), "-fPIC", "-shared",
                     "-nostdlib", "-fuse-ld=lld", source, "-o", box.path("f.so")});
        ASSERT_TRUE(built.succeeded()) << built.errors;
        EXPECT_TRUE(read_interface(box.path("f.so")).value.defines("f"));
        const auto graph = graph_of(box.path("f.so"));
        EXPECT_EQ(graph.machine, machine);
        EXPECT_THAT(graph.left_to_host, ElementsAre("g"));
    }
}

TEST_F(Readers, ElfWithoutSectionHeaders) {
    auto bytes = test::read(versioned_library());
    bytes.resize(Fields{bytes}.u32(40));
    bytes.replace(40, 8, little_endian(0, 8)).replace(58, 6, little_endian(0, 6));
    EXPECT_THAT(read_interface(box.write("stripped", bytes)).value.exports,
                ElementsAre(Export{"f", "V1"}, Export{"g", "V2"}));
}

TEST_F(Readers, PeOfEitherWidth) {
    for (const int bits : {32, 64}) {
        const auto dll =
            Pe{{"g", "f", "h @9 NONAME"}, {{"Other.dll", {"x"}}}, bits}.build(box, "a.dll");
        const auto file = read_interface(dll).value;
        EXPECT_EQ(file.machine, bits == 64 ? "x86-64" : "i386");
        EXPECT_EQ(file.soname, "a.dll");
        EXPECT_THAT(file.needs, ElementsAre("Other.dll"));
        EXPECT_THAT(file.exports, ElementsAre(Export{"f"}, Export{"g"}));
    }
}

TEST_F(Readers, AFileThatIsCutShortSaysSo) {
    for (const auto& path : {versioned_library(), Pe{{"f"}}.build(box, "a.dll")}) {
        const auto bytes = test::read(path);
        for (std::size_t size = 4; size < bytes.size() / 2; size += 1 + size / 8) {
            EXPECT_THAT(error_of(bytes.substr(0, size)), HasSubstr("is cut short")) << size;
        }
        const auto graph = graph_of(box.write("short", bytes.substr(0, 700)));
        EXPECT_FALSE(graph.loads());
        EXPECT_THAT(graph.modules[0].file.defect, HasSubstr("ends after 700 bytes"));
    }
}

TEST_F(Readers, AbsurdCountsAreRefused) {
    auto elf = test::read(versioned_library());
    EXPECT_EQ(error_of(elf.replace(56, 2, "\xFF\xFF")), "is past the limit of 1024 segments");

    auto pe = test::read(Pe{{"f"}}.build(box, "a.dll"));
    const auto counts = pe.find(little_endian(1) + little_endian(1) + little_endian(1));
    EXPECT_EQ(error_of(pe.replace(counts + 4, 4, little_endian(~0U))),
              "is past the limit of 65536 exports");
}

TEST_F(Readers, OverlappingNamesExhaustTheAllowance) {
    const auto table = std::string(1 << 20, 'x') + '\0';
    Input input{std::string_view(table)};
    const auto read_all = [&] {
        for (std::size_t offset = 0; offset < table.size(); ++offset)
            input.string_in(table, offset);
    };
    EXPECT_THAT(read_all, testing::ThrowsMessage<BadFile>(HasSubstr("limit of 256 MiB")));
}

TEST_F(Readers, ImportedNamesHaveALimitOfTheirOwn) {
    std::string assembly;
    // The linker stores a name that ends another only once, so the file stays small.
    for (int size = 8000; size < 10'500; ++size) {
        assembly += ".quad " + std::string(size, 'x') + "\\n";
    }
    const auto library = test::elf_library(box, "libf.so", "asm(\".data\\n" + assembly + "\");");
    EXPECT_EQ(read_interface(library).error, "is past the limit of 16 MiB of imported names");
}

TEST_F(Readers, OtherFilesAreNamedForWhatTheyAre) {
    EXPECT_EQ(error_of(""), "is empty");
    EXPECT_EQ(error_of("#!/bin/sh\r\n"), "is a script, run by /bin/sh");
    EXPECT_EQ(error_of("INPUT(libf.so.1)"), "is not an ELF, PE or Mach-O file");
    EXPECT_THAT(read_interface(box.compile("f.o", "int f;", {"-c"})).error,
                HasSubstr("object file"));
    EXPECT_EQ(read_interface(box.root()).error, "is a folder");
}

TEST(Manifests, NameOnlyTheAssembliesThatTheyDependOn) {
    EXPECT_THAT(assemblies_in(R"(<assembly><assemblyIdentity name="Me"/><dependency>
        <dependentAssembly><assemblyIdentity type='win32'
            name = 'Microsoft.VC90.CRT' version='9.0'/></dependentAssembly></dependency>
        <assemblyIdentity name="Other"/></assembly>)"),
                ElementsAre("Microsoft.VC90.CRT"));
}

}  // namespace
}  // namespace anycl::binary
