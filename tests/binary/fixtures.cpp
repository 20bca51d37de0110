#include "binary/fixtures.hpp"

#include <stdexcept>

#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::test {
namespace {

void run_tool(const Sandbox& box, const Names& command) {
    const auto result = box.run(command);
    if (!result.succeeded()) throw std::runtime_error(command[0] + " failed: " + result.errors);
}

std::string tool(int bits, std::string_view name) {
    return text::concat(bits == 64 ? "x86_64" : "i686", "-w64-mingw32-", name);
}

std::string definitions(std::string_view dll, const Names& symbols) {
    return text::concat("LIBRARY \"", dll, "\"\nEXPORTS\n", text::join(symbols, "\n"), '\n');
}

std::string first_word(const std::string& line) { return text::split(line, " ").front(); }

std::string source_of(const Pe& pe) {
    std::string source = pe.source + '\n';
    std::string calls;
    for (const auto& line : pe.exports) {
        if (!text::contains(line, "=")) source += "void " + first_word(line) + "(void) {}\n";
    }
    for (const auto& import : pe.imports) {
        for (const auto& line : import.symbols) {
            source += "void " + first_word(line) + "(void);\n";
            calls += first_word(line) + "();";
        }
    }
    if (!pe.delayed.empty()) source += "void __delayLoadHelper2(void) {}\n";
    return source + "void start(void) {" + calls + "}\n";
}

/// LLVM's linker delays only what it is given as a DLL.
std::string import_library(const Sandbox& box, const Pe& pe, const Pe::Import& import) {
    const auto name = "imports/" + import.dll;
    if (!pe.delayed.empty()) return Pe{import.symbols}.build(box, name);
    const auto list = box.write(name + ".def", definitions(import.dll, import.symbols));
    run_tool(box, {tool(pe.bits, "dlltool"), "-t", box.path(name), "-d", list, "-l", list + ".a"});
    return list + ".a";
}

std::string manifest_resource(const Sandbox& box, const Pe& pe, bool is_program) {
    const auto file = box.write("sources/manifest.xml", pe.manifest);
    const auto script =
        box.write("sources/manifest.rc", text::concat(is_program ? 1 : 2, " 24 \"", file, "\"\n"));
    run_tool(box, {tool(pe.bits, "windres"), script, script + ".o"});
    return script + ".o";
}

std::string utf16(std::string_view ascii) {
    std::string wide;
    for (const char letter : ascii) wide += little_endian(letter, 2);
    return wide;
}

}  // namespace

std::string elf_library(const Sandbox& box, std::string_view path, std::string_view source,
                        Names flags) {
    flags.insert(flags.begin(),
                 {"-shared", "-Wl,--no-as-needed,-z,lazy,-soname," + os::file_name(path)});
    return box.compile(path, source, flags);
}

std::string elf_program(const Sandbox& box, std::string_view path, Names flags) {
    flags.insert(flags.begin(), "-Wl,--no-as-needed,--allow-shlib-undefined,-z,lazy");
    return box.compile(path, "int f(void); int main(void) { return f(); }", flags);
}

std::string version_script(const Sandbox& box, std::string_view script) {
    return "-Wl,--version-script=" + box.write("sources/" + text::checksum(script), script);
}

std::string Pe::build(const Sandbox& box, std::string_view path) const {
    const bool is_program = path.ends_with(".exe");
    const auto stem = "sources/" + os::file_name(path);
    const auto object = box.path(stem + ".o");
    run_tool(box, {tool(bits, "gcc"), "-w", "-c", box.write(stem + ".c", source_of(*this)), "-o",
                   object});

    Names link{tool(bits, "ld")};
    if (!delayed.empty()) link = {"ld.lld", "-m", "i386pep"};
    for (const auto& dll : delayed) link.push_back("--delayload=" + dll);
    link.insert(link.end(),
                {"-s", "-e", bits == 64 ? "start" : "_start", "-o", box.write(path, ""), object});
    if (!is_program) link.emplace_back("--shared");
    if (!exports.empty()) {
        link.push_back(box.write(stem + ".def", definitions(os::file_name(path), exports)));
    }
    if (!manifest.empty()) link.push_back(manifest_resource(box, *this, is_program));
    for (const auto& import : imports) link.push_back(import_library(box, *this, import));
    run_tool(box, link);
    return box.path(path);
}

std::string api_set_schema(std::string_view set, std::string_view host, std::string_view importer,
                           std::string_view special) {
    constexpr std::size_t header_size = 28;
    constexpr std::size_t hosts_at = header_size + 24;
    constexpr std::size_t names_at = hosts_at + 2 * 20;
    std::string names;
    const auto name = [&names](std::string_view text) {
        auto reference = little_endian(names_at + names.size()) + little_endian(2 * text.size());
        names += utf16(text);
        return reference;
    };
    const auto zero = little_endian(0);
    std::string schema = little_endian(6) + zero + zero + little_endian(1) +
                         little_endian(header_size) + zero + zero;
    schema += zero + name(set) + little_endian(2 * set.rfind('-')) + little_endian(hosts_at) +
              little_endian(2);
    for (const auto& [user, dll] : {std::pair{std::string_view(), host}, {importer, special}}) {
        schema += zero + name(user);
        schema += name(dll);
    }
    return schema + names;
}

std::string section_source(std::string_view section, std::string_view bytes) {
    auto source = text::concat("__attribute__((section(\"", section, "\"))) char contents[] = {");
    for (const char byte : bytes) source += text::concat(static_cast<int>(byte), ',');
    return source + "};";
}

std::string library_cache(const Names& paths) {
    std::string table = "glibc-ld.so.cache1.1" + little_endian(paths.size()) + std::string(24, 0);
    const auto strings_at = table.size() + 24 * paths.size();
    std::string strings;
    for (const auto& path : paths) {
        const auto at = strings_at + strings.size();
        const bool is_tuned = text::contains(path, "glibc-hwcaps");
        table += little_endian(0x0303) + little_endian(at + path.rfind('/') + 1) +
                 little_endian(at) + little_endian(0) + little_endian(is_tuned ? 1ULL << 62 : 0, 8);
        strings += path + '\0';
    }
    return table + strings;
}

std::string little_endian(std::uint64_t value, std::size_t size) {
    std::string bytes;
    for (; bytes.size() < size; value >>= 8) bytes += static_cast<char>(value & 0xFF);
    return bytes;
}

}  // namespace anycl::test
