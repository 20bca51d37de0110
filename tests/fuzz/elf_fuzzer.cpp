#include "binary/elf_file.hpp"
#include "binary/fixtures.hpp"
#include "fuzz/fuzzer.hpp"

namespace anycl::fuzz {

std::vector<std::string> seeds() {
    const test::Sandbox box;
    const std::string small = "-Wl,-s,-z,noseparate-code,-z,norelro,-z,max-page-size=16";
    const auto library = test::elf_library(
        box, "libf.so", "int puts(const char*); int f(void) { return puts(\"\"); }",
        {small, test::version_script(box, "V1 { f; };"), "-Wl,--hash-style=sysv,-rpath,$ORIGIN"});
    const auto program = test::elf_program(box, "program", {small, library});
    return {test::read(library), test::read(program)};
}

bool accepts(std::string_view bytes) {
    try {
        binary::Input input(bytes);
        const auto file = binary::read_elf(input, binary::Detail::symbols);
        for (const auto& [name, found] : file.exports) {
            if (!found.version.empty() && !file.satisfies({name, found.version})) {
                throw std::logic_error("an export does not satisfy an import of itself");
            }
        }
        return true;
    } catch (const binary::BadFile&) {
        return false;
    }
}

}  // namespace anycl::fuzz
