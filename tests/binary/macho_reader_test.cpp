#include <set>

#include "binary/graphs.hpp"
#include "binary/macho_file.hpp"
#include "binary/macho_fixtures.hpp"

namespace anycl::binary {
namespace {

using namespace std::string_literals;
using test::big_endian;
using test::little_endian;
using test::Macho;
using test::MachoBytes;

class MachoReader : public Resolving {
protected:
    static MachoFile parse(const std::string& bytes) {
        Input input(bytes);
        return read_macho(input, Detail::symbols, "");
    }

    /// Returns each import as "_f 1 weak".
    static Names imports_of(const MachoBytes& file) {
        constexpr const char* bindings[] = {"", " lazy", " weak"};
        Names lines;
        for (const auto& [import, binding] : parse(file.bytes()).imports) {
            lines.push_back(text::concat(import.name, ' ', import.ordinal,
                                         bindings[static_cast<int>(binding)]));
        }
        return lines;
    }

    std::string error_of(const std::string& bytes) {
        return read_interface(box.write("file", bytes)).error;
    }

    /// Returns the lines of a listing by llvm-objdump that hold `mark`, each cut into words.
    std::vector<Names> listing(const std::string& path, const char* option, const char* mark) {
        std::vector<Names> rows;
        for (const auto& line :
             text::split(box.run({"llvm-objdump", "--macho", option, path}).output, "\n")) {
            if (text::contains(line, mark)) rows.push_back(text::split(line, " \t"));
        }
        return rows;
    }

    static std::string with_processor(std::uint32_t type, std::uint32_t subtype) {
        return MachoBytes().bytes().replace(4, 8, little_endian(type) + little_endian(subtype));
    }
};

TEST_F(MachoReader, AgreesWithObjdump) {
    // More than 15 libraries need the long form of an ordinal.
    Macho library{.exports = {"f", "fg", "fgh", "fh", "z"}, .flags = {"-rpath", "@loader_path"}};
    for (int i = 0; i < 18; ++i) {
        const auto name = text::concat('s', i);
        library.imports.push_back(name + (i % 2 == 0 ? "()" : ""));
        library.flags.push_back(test::system_stub(box, "/usr/lib/lib" + name + ".dylib", {name}));
    }
    const auto path = library.build(box, "libf.dylib");
    const auto file = parse(test::read(path));

    Names needs{file.install_name};
    for (const auto& needed : file.libraries) needs.push_back(needed.name);
    Names listed_needs;
    for (const auto& row : listing(path, "--dylibs-used", "version"))
        listed_needs.push_back(row[0]);
    EXPECT_EQ(needs, listed_needs);

    std::set<std::string> symbols;
    for (const auto& [name, origin] : file.exports) symbols.insert(name);
    for (const auto& [import, binding] : file.imports) {
        const auto& from = file.libraries.at(import.ordinal - 1).name;
        symbols.insert(
            text::concat(binding == MachoFile::Binding::at_call ? "--lazy-bind " : "--bind ", from,
                         ' ', import.name));
    }
    std::set<std::string> listed;
    for (const auto& row : listing(path, "--exports-trie", "0x0")) listed.insert(row[1]);
    for (const char* option : {"--bind", "--lazy-bind"}) {
        for (const auto& row : listing(path, option, " lib")) {
            listed.insert(
                text::concat(option, " /usr/lib/", row[row.size() - 2], ".dylib ", row.back()));
        }
    }
    EXPECT_EQ(symbols, listed);
    EXPECT_EQ(listed.size(), 24);
}

TEST_F(MachoReader, AnInterfaceSpellsSymbolsAsDlsymDoes) {
    const auto path =
        box.write("old", MachoBytes().needs("/a").symbol_table("_g", 1, "_f").bytes());
    EXPECT_TRUE(read_interface(path).value.defines("f"));
    EXPECT_THAT(read_interface(path).value.imports, ElementsAre("g"));
}

TEST_F(MachoReader, ImportsInEveryFormat) {
    const auto file = [] { return MachoBytes().needs("/a").needs("/b"); };
    for (const int format : {1, 2, 3}) {
        EXPECT_THAT(imports_of(file().chained_import(format, 2, false, "_f")), ElementsAre("_f 2"));
        EXPECT_THAT(imports_of(file().chained_import(format, -2, true, "_f")),
                    ElementsAre("_f -2 weak"));
    }
    EXPECT_THAT(imports_of(file().symbol_table("_f", 2, "_g")), ElementsAre("_f 2"));
    EXPECT_THAT(imports_of(file().symbol_table("_f", 0xFF, "_g")), ElementsAre("_f -1"));
    EXPECT_THAT(imports_of(file().binds("\x3D\x41_f\0\x90\x12\x40_g\0\xB1\x40_unused\0\0\x90"s)),
                ElementsAre("_f -3 weak", "_g 2"));
}

TEST_F(MachoReader, ABindThatRepeatsForEverIsOneImport) {
    const auto opcodes = "\x30\x40_f\0\xC0"s + std::string(8, '\xFF') + "\x7F\x08";
    EXPECT_THAT(imports_of(MachoBytes().binds(opcodes)), ElementsAre("_f 0"));
}

TEST_F(MachoReader, ChoosesASlice) {
    const auto intel = with_processor(0x1000007, 3);
    const auto arm = with_processor(0x100000C, 0);
    const auto authenticated = with_processor(0x100000C, 0x80000002);
    for (const std::size_t word_size : {4, 8}) {
        const auto path = box.write("all", test::universal({intel, authenticated, arm}, word_size));
        EXPECT_THAT(read_interface(path).value.slices, ElementsAre("x86-64", "arm64e", "aarch64"));
        EXPECT_EQ(read_interface(path).value.machine, "aarch64");
        EXPECT_EQ(read_interface(path, "x86-64").value.machine, "x86-64");
    }
    const auto apples = box.write("apples", test::universal({intel, authenticated}));
    EXPECT_EQ(read_interface(apples, "aarch64").value.machine, "arm64e");
}

TEST_F(MachoReader, AFileForPowerPcIsReadButWouldNotLoad) {
    const auto header = big_endian(0xFEEDFACE) + big_endian(0x12) + big_endian(0) + big_endian(2) +
                        big_endian(1) + big_endian(40) + big_endian(0);
    const auto library = big_endian(0xC) + big_endian(40) + big_endian(24) + std::string(12, '\0') +
                         "/usr/lib/libold\0"s;
    const auto graph = graph_of(box.write("program", header + library));
    EXPECT_EQ(graph.modules[0].file.defect, "is for ppc, which no current macOS runs");
    EXPECT_EQ(graph.modules.at(1).name, "/usr/lib/libold");
    EXPECT_FALSE(graph.loads());
}

TEST_F(MachoReader, SaysWhatElseAFileIs) {
    EXPECT_EQ(error_of("\xCA\xFE\xBA\xBE\0\0\0\x41 and so on"s), "is a Java class file");
    EXPECT_EQ(error_of(MachoBytes().bytes().replace(12, 1, "\1")),
              "is an object file, which is never loaded");
    EXPECT_EQ(error_of(test::universal({"!<arch>\n" + std::string(60, ' ')})),
              "is an archive, which is never loaded");
}

TEST_F(MachoReader, RefusesDamage) {
    const auto whole = test::read(Macho{.exports = {"f"}}.build(box, "libf.dylib"));
    EXPECT_THAT(error_of(whole.substr(0, whole.size() - 1)), HasSubstr("is cut short"));
    EXPECT_THAT(error_of(test::universal({whole}).substr(0, 20'000)), HasSubstr("aarch64 slice"));
    EXPECT_THAT(error_of(MachoBytes().needs("/a").bytes().replace(36, 1, "\0"s)),
                HasSubstr("impossible size"));
    EXPECT_THAT(error_of(MachoBytes().exports("\0\1a\0\0"s).bytes()), HasSubstr("has a loop"));
    EXPECT_THAT(error_of(MachoBytes().binds("\x11\x40_f\0\x90"s).bytes()),
                HasSubstr("does not list"));
    EXPECT_THAT(error_of(MachoBytes().binds("\x90").bytes()), HasSubstr("has no symbol"));
    EXPECT_THAT(error_of(MachoBytes().binds(std::string(12, '\x80')).bytes()),
                HasSubstr("too long"));
}

TEST_F(MachoReader, HasLimits) {
    EXPECT_THAT(error_of(MachoBytes().bytes().replace(16, 4, 4, '\xFF')),
                HasSubstr("65536 load commands"));
    EXPECT_THAT(error_of(big_endian(0xCAFEBABF) + big_endian(UINT32_MAX)), HasSubstr("32 slices"));
    MachoBytes greedy;
    for (int i = 0; i < 1025; ++i) greedy.needs("/a");
    EXPECT_THAT(error_of(greedy.bytes()), HasSubstr("1024 needed libraries"));
    // Two bytes bind a name of a megabyte anew.
    auto opcodes = '\x40' + std::string(1 << 20, 'f') + '\0';
    for (int i = 0; i < 1000; ++i) opcodes += "\x30\x90";
    EXPECT_THAT(error_of(MachoBytes().binds(opcodes).bytes()), HasSubstr("256 MiB"));
}

TEST_F(MachoReader, ARunPathMayComeTwiceOnlyFromAnOldSdk) {
    const auto built_with = [](std::uint32_t sdk) {
        return MachoBytes()
            .command(0x24, little_endian(11 << 16) + little_endian(sdk << 16))
            .text(0x8000001C, "/a")
            .text(0x8000001C, "/a")
            .bytes();
    };
    EXPECT_EQ(error_of(built_with(14)), "");
    EXPECT_EQ(error_of(built_with(26)), "names the run path /a twice, which dyld refuses");
}

}  // namespace
}  // namespace anycl::binary
