#include "binary/macho_fixtures.hpp"

#include <algorithm>
#include <stdexcept>

#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::test {
namespace {

constexpr std::size_t macho_tables_at = 512;

std::string source_of(const Macho& file) {
    std::string source;
    std::string calls;
    for (const auto& name : file.exports) source += "void " + name + "(void) {}\n";
    for (const auto& import : file.imports) {
        const auto name = import.substr(0, import.find_first_of("(?"));
        source += text::concat("void ", name, "(void)",
                               import.ends_with('?') ? " __attribute__((weak_import));\n" : ";\n");
        if (import.ends_with("()")) {
            calls += import + ';';
        } else {
            source +=
                text::concat("__attribute__((used)) static void* at_", name, " = ", name, ";\n");
        }
    }
    return source + "__attribute__((visibility(\"hidden\"))) int main(void) {" + calls + "}\n";
}

std::string text_stub(const Sandbox& box, std::string_view install_name, std::string_view symbols) {
    const std::string targets = "targets: [ arm64-macos, x86_64-macos ]\n";
    return box.write(
        "sdk/" + text::checksum(install_name) + ".tbd",
        text::concat("--- !tapi-tbd\ntbd-version: 4\n", targets, "install-name: '", install_name,
                     "'\nexports:\n  - ", targets, "    symbols: [ ", symbols, " ]\n...\n"));
}

}  // namespace

std::string Macho::build(const Sandbox& box, std::string_view path) const {
    const auto source = box.write("sources/macho.c", source_of(*this));
    const Names compile{
        "clang", "--target=" + arch + "-apple-macos11", "-w", "-c", source, "-o", source + ".o"};
    Names link{"ld.lld", "-flavor",           "darwin",     "-arch", arch,
               "-o",     box.write(path, ""), source + ".o"};
    link.insert(link.end(), {"-platform_version", "macos", "11.0", "14.0"});
    if (path.ends_with(".so")) link.emplace_back("-bundle");
    if (path.ends_with(".dylib")) {
        link.insert(link.end(), {"-dylib", "-install_name", "@rpath/" + os::file_name(path)});
    }
    link.insert(link.end(), flags.begin(), flags.end());
    // Lazy binding goes through a function of the system's.
    if (std::ranges::any_of(imports, [](const auto& name) { return name.ends_with("()"); })) {
        link.push_back(text_stub(box, "/usr/lib/libSystem.dylib", "dyld_stub_binder"));
    }
    for (const auto& command : {compile, link}) {
        const auto result = box.run(command);
        if (!result.succeeded()) throw std::runtime_error(command[0] + " failed: " + result.errors);
    }
    return box.path(path);
}

std::string system_stub(const Sandbox& box, std::string_view install_name, const Names& exports) {
    return text_stub(box, install_name, '_' + text::join(exports, ", _"));
}

MachoBytes& MachoBytes::command(std::uint32_t kind, std::string body) {
    body.resize((body.size() + 7) / 8 * 8);
    commands_ += little_endian(kind) + little_endian(8 + body.size()) + body;
    ++count_;
    return *this;
}

MachoBytes& MachoBytes::needs(std::string_view name, std::uint32_t kind) {
    return command(kind, text::concat(little_endian(24), std::string(12, '\0'), name, '\0'));
}

MachoBytes& MachoBytes::text(std::uint32_t kind, std::string_view value) {
    return command(kind, text::concat(little_endian(12), value, '\0'));
}

MachoBytes& MachoBytes::table(std::uint32_t kind, std::string_view bytes) {
    return command(kind, store(bytes));
}

MachoBytes& MachoBytes::binds(std::string_view opcodes) {
    return command(0x80000022, std::string(8, '\0') + store(opcodes) + std::string(24, '\0'));
}

MachoBytes& MachoBytes::chained_import(int format, int ordinal, bool is_weak,
                                       std::string_view name) {
    // The name follows an empty one, so that its offset is 1.
    auto record = little_endian(ordinal, 1) + little_endian(is_weak ? 3 : 2, 3);
    if (format == 3)
        record = little_endian(ordinal, 2) + little_endian(is_weak ? 1 : 0, 2) + little_endian(1);
    record.resize(2U << format);
    const auto header = little_endian(0, 8) + little_endian(28) +
                        little_endian(28 + record.size()) + little_endian(1) +
                        little_endian(format) + little_endian(0);
    return table(0x80000034, text::concat(header, record, '\0', name, '\0'));
}

MachoBytes& MachoBytes::signature(std::uint32_t flags, std::string_view entitlements) {
    const auto index =
        big_endian(2) + big_endian(0) + big_endian(28) + big_endian(5) + big_endian(44);
    const auto directory =
        big_endian(0xFADE0C02) + big_endian(16) + big_endian(0) + big_endian(flags);
    return table(0x1D, text::concat(big_endian(0xFADE0CC0), big_endian(52 + entitlements.size()),
                                    index, directory, big_endian(0xFADE7171),
                                    big_endian(8 + entitlements.size()), entitlements));
}

MachoBytes& MachoBytes::symbol_table(std::string_view import, int ordinal,
                                     std::string_view defined) {
    const auto symbol = [](std::size_t name_at, int type, int from) {
        return little_endian(name_at) + little_endian(type, 3) + little_endian(from, 1) +
               little_endian(0, 8);
    };
    const auto symbols = store(symbol(0, 0x1, ordinal) + symbol(import.size() + 1, 0xF, 0));
    const auto names = store(text::concat(import, '\0', defined, '\0'));
    return command(0x2, symbols.substr(0, 4) + little_endian(2) + names);
}

std::string MachoBytes::store(std::string_view bytes) {
    auto place = little_endian(macho_tables_at + tables_.size()) + little_endian(bytes.size());
    tables_ += bytes;
    return place;
}

std::string MachoBytes::bytes() const {
    constexpr std::uint32_t two_level_names = 0x80;
    auto file = little_endian(0xFEEDFACF) + little_endian(0x100000C, 8) + little_endian(type_) +
                little_endian(count_) + little_endian(commands_.size()) +
                little_endian(two_level_names, 8) + commands_;
    if (tables_.empty()) return file;
    if (file.size() > macho_tables_at) throw std::length_error("the commands reach the tables");
    file.resize(macho_tables_at);
    return file + tables_;
}

std::string universal(const Names& slices, std::size_t word_size) {
    constexpr int alignment = 14;
    auto header = big_endian(word_size == 4 ? 0xCAFEBABE : 0xCAFEBABF) + big_endian(slices.size());
    std::string file(1, '\0');
    for (const auto& slice : slices) {
        file.resize((((file.size() - 1) >> alignment) + 1) << alignment);
        for (const int at : {7, 6, 5, 4, 11, 10, 9, 8}) header += slice[at];
        header += big_endian(file.size(), word_size) + big_endian(slice.size(), word_size) +
                  big_endian(alignment) + std::string(word_size - 4, '\0');
        file += slice;
    }
    return file.replace(0, header.size(), header);
}

std::string big_endian(std::uint64_t value, std::size_t size) {
    const auto bytes = little_endian(value, size);
    return {bytes.rbegin(), bytes.rend()};
}

}  // namespace anycl::test
