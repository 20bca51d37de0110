// The libraries come from clang and lld, which build for macOS on Linux too.
#include "os/mach_o.hpp"

#include <gmock/gmock.h>

#include "support/sandbox.hpp"
#include "text/strings.hpp"

namespace anycl::os::mach_o {
namespace {

using State = LibraryFile::State;
using testing::ElementsAre;
using testing::HasSubstr;

class MachO : public testing::Test {
protected:
    std::string link(const std::string& architecture, std::vector<std::string> flags) const {
        const auto source = box.write("x.c", R"(
            int imported(void);
            static int private_function(void) { return imported(); }
            int main(void) { return private_function(); }
            #ifdef __arm64__
            int only_on_arm = 1;
            #endif)");
        flags.insert(flags.begin(), {"clang", "--target=" + architecture + "-apple-macos11",
                                     "-fuse-ld=lld", "-nostdlib", "-Wl,-undefined,dynamic_lookup",
                                     source, "-o", box.path("linked")});
        const auto result = box.run(flags);
        EXPECT_TRUE(result.succeeded()) << result.errors;
        return test::read(box.path("linked"));
    }

    std::string library(const std::string& architecture) const {
        return link(architecture, {"-shared", "-Wl,-install_name,@rpath/libx.1.dylib"});
    }

    /// Joins thin files as lipo does, or with `width` 8 as `lipo -fat64`.
    static std::string universal(const std::vector<std::string>& parts, int width = 4) {
        constexpr std::size_t alignment = 1 << 14;
        std::string table;
        const auto add = [&table](std::uint64_t number, int size = 4) {
            while (size-- > 0) table += static_cast<char>(number >> (8 * size));
        };
        add(width == 8 ? 0xcafebabf : 0xcafebabe);
        add(parts.size());
        std::string file;
        for (const auto& part : parts) {
            file.resize((file.size() / alignment + 1) * alignment);
            table += {part[7], part[6], part[5], part[4], part[11], part[10], part[9], part[8]};
            add(file.size(), width);
            add(part.size(), width);
            add(14);
            add(0, width - 4);
            file += part;
        }
        return file.replace(0, table.size(), table);
    }

    LibraryFile inspected(std::string_view bytes, Processor processor = Processor::arm64) const {
        return inspect(box.write("file", bytes), processor);
    }

    /// Returns the header and the load commands, which is what os/macos takes from memory.
    static std::string_view start_of(const std::string& file) {
        const auto byte = [&file](int at) { return static_cast<unsigned char>(file[at]); };
        return std::string_view(file).substr(0, 32 + byte(20) + 256 * byte(21));
    }

    test::Sandbox box;
};

TEST_F(MachO, ALibraryIsLoadableOnlyOnItsProcessor) {
    const auto bytes = library("arm64");
    EXPECT_EQ(inspected(bytes).state, State::loadable);
    EXPECT_EQ(inspected(bytes).soname, "libx.1.dylib");
    const auto under_rosetta = inspected(bytes, Processor::x86_64);
    EXPECT_EQ(under_rosetta.state, State::foreign);
    EXPECT_EQ(under_rosetta.problem, "is built for arm64, and this program for x86_64");
    EXPECT_EQ(inspected(universal({bytes}), Processor::x86_64).problem, under_rosetta.problem);
}

TEST_F(MachO, ABundleIsLoadableAndOtherFilesAreNot) {
    EXPECT_EQ(inspected(link("arm64", {"-bundle"})).state, State::loadable);
    EXPECT_EQ(inspected(link("arm64", {})).problem, "is not a shared library");
    EXPECT_EQ(inspected("").problem, "is empty");
    EXPECT_EQ(inspected("\177ELF").problem, "is a Linux library");
    EXPECT_EQ(inspect(box.path("absent"), Processor::arm64).problem, "does not exist");
    // Java's class files start as universal files do.
    EXPECT_EQ(inspected({"\xca\xfe\xba\xbe\0\0\0\x41", 8}).state, State::invalid);
}

TEST_F(MachO, EachProcessorSeesTheSymbolsOfItsOwnPart) {
    const std::vector parts{library("x86_64"), library("arm64")};
    for (const int width : {4, 8}) {
        const auto path = box.write("universal", universal(parts, width));
        for (const auto processor : {Processor::x86_64, Processor::arm64}) {
            EXPECT_EQ(inspect(path, processor).soname, "libx.1.dylib");
            const auto mentions = [&](auto name) { return mentions_symbol(path, processor, name); };
            EXPECT_TRUE(mentions("main") && mentions("imported"));
            EXPECT_FALSE(mentions("private_function") || mentions("mai") || mentions("ain"));
            EXPECT_EQ(mentions("only_on_arm"), processor == Processor::arm64);
        }
    }
}

TEST_F(MachO, NoCutFileIsLoadable) {
    const auto thin = library("arm64");
    for (const auto& whole : {thin, universal({thin})}) {
        for (std::size_t size = 0; size < whole.size(); size += size < 64 ? 1 : 997)
            EXPECT_EQ(inspected(whole.substr(0, size)).state, State::invalid) << size;
        EXPECT_THAT(inspected(whole.substr(0, whole.size() - 1)).problem, HasSubstr("truncated"));
    }
}

TEST_F(MachO, ADamagedFileIsRefusedWithAReason) {
    const auto whole = library("arm64");
    int refused = 0;
    for (std::size_t at = 0; at < start_of(whole).size(); at += 4) {
        const auto path = box.write("damaged", std::string(whole).replace(at, 4, 4, '\xff'));
        const auto file = inspect(path, Processor::arm64);
        EXPECT_EQ(file.problem.empty(), file.state == State::loadable) << at;
        EXPECT_FALSE(mentions_symbol(path, Processor::arm64, "absent")) << at;
        refused += file.state != State::loadable;
    }
    EXPECT_GT(refused, 10);
}

TEST_F(MachO, AMappedImageHoldsItsCodeAndDataButNotPageZero) {
    const auto program = link("arm64", {});
    const auto module = mapped_module(start_of(program));
    const auto header = reinterpret_cast<std::uintptr_t>(program.data());
    EXPECT_EQ(module.base, header - 0x1'0000'0000);
    EXPECT_TRUE(module.holds_code(program.data()));
    EXPECT_FALSE(module.holds(reinterpret_cast<const void*>(header - 1)));
    const auto* data = reinterpret_cast<const void*>(module.segments.back().begin);
    EXPECT_TRUE(module.holds(data) && !module.holds_code(data));
}

TEST_F(MachO, TheSearchHasTheVariableThenTheRunPathsThenTheFallback) {
    const auto program = link(
        "arm64",
        {"-Wl,-rpath,@loader_path/../lib,-rpath,relative,-rpath,/opt/x,-rpath,@executable_path"});
    Environment environment({"DYLD_LIBRARY_PATH=/a::/b"});
    const auto search = [&] { return library_search(start_of(program), "/e/bin/p", environment); };
    EXPECT_THAT(search().program_folders,
                ElementsAre("/a", "/b", "/e/bin/../lib", "/opt/x", "/e/bin"));
    EXPECT_THAT(search().system_folders, ElementsAre("/usr/local/lib", "/usr/lib"));
    environment.set("DYLD_FALLBACK_LIBRARY_PATH", "/c");
    EXPECT_THAT(search().system_folders, ElementsAre("/c"));
}

}  // namespace
}  // namespace anycl::os::mach_o
