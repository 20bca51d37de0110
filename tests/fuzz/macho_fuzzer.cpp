#include "binary/macho_file.hpp"
#include "binary/macho_fixtures.hpp"
#include "fuzz/fuzzer.hpp"

namespace anycl::fuzz {

std::vector<std::string> seeds() {
    using namespace std::string_literals;
    using test::MachoBytes;
    const test::Sandbox box;
    const auto system = test::system_stub(box, "/usr/lib/libz.1.dylib", {"a", "b", "c"});
    const test::Macho library{
        {"f", "fg", "h"}, {"a", "b()", "c?"}, {system, "-rpath", "/r"}, "x86_64"};
    const auto chained = MachoBytes(MachoBytes::program)
                             .needs("/a")
                             .chained_import(3, 1, true, "_a")
                             .exports("\0\1_f\0\6\5\x08\1_g\0\0"s)
                             .signature(0x10000, "<plist/>")
                             .bytes();
    const auto old = MachoBytes().needs("/a", 0x20).symbol_table("_a", 1, "_f").bytes();
    const auto bound = MachoBytes().needs("/a").binds("\x20\1\x40_f\0\x70\0\xC0\2\x08\0"s).bytes();
    return {test::read(library.build(box, "libf.dylib")), chained, old, bound,
            test::universal({chained})};
}

bool accepts(std::string_view bytes) {
    try {
        binary::Input input(bytes);
        const auto file = binary::read_macho(input, binary::Detail::symbols, "x86-64");
        // The resolver uses ordinals as indexes.
        const auto check = [&](int ordinal, int least) {
            if (ordinal < least || ordinal > std::ssize(file.libraries)) {
                throw std::logic_error("an ordinal names no library");
            }
        };
        for (const auto& [import, binding] : file.imports)
            check(import.ordinal, binary::MachoFile::in_weak_definitions);
        for (const auto& [name, origin] : file.exports)
            check(origin.ordinal, binary::MachoFile::in_itself);
        return true;
    } catch (const binary::BadFile&) {
        return false;
    }
}

}  // namespace anycl::fuzz
