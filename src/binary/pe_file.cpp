#include "binary/pe_file.hpp"

#include <algorithm>

#include "binary/machines.hpp"
#include "binary/pe_layout.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl::binary {
namespace {

constexpr std::size_t most_exports = 65'536;  // an ordinal has 16 bits
constexpr std::size_t longest_dll_name = 1024;

std::string machine_name(const PeLayout& layout) {
    const auto* known = std::ranges::find(machines, layout.machine, &Machine::pe_code);
    if (layout.machine != 0 && known != std::end(machines)) return std::string(known->name);
    return text::concat("machine ", layout.machine);
}

class ImportReader {
public:
    ImportReader(Input& input, PeLayout& layout, PeFile& file)
        : input_(input), layout_(layout), file_(file) {}

    void read_direct() {
        for (auto at = layout_.table(PeLayout::imports).address; at != 0; at += 20) {
            const auto bytes = layout_.read(at, 20, "import table");
            const Fields entry{bytes};
            if (entry.u32(12) == 0 || entry.u32(16) == 0) break;
            // Some linkers leave out the list of names, and keep them in the list of addresses.
            add(entry.u32(12), entry.u32(0) != 0 ? entry.u32(0) : entry.u32(16), 0, false);
        }
    }

    void read_delayed() {
        const auto table = layout_.table(PeLayout::delay_imports);
        // Windows never reads this table, so not every linker ends it with an empty entry.
        for (auto at = table.address; at != 0 && table.holds(at + 31); at += 32) {
            const auto bytes = layout_.read(at, 32, "delay import table");
            const Fields entry{bytes};
            if (entry.u32(4) == 0) break;
            // Visual C++ 6 wrote absolute addresses.
            const bool is_relative = (entry.u32(0) & 1) != 0 || entry.u32(4) < layout_.image_base;
            const auto base = is_relative ? 0 : layout_.image_base;
            add(entry.u32(4) - base, entry.u32(16) - base, base, true);
        }
    }

private:
    void add(std::uint64_t name, std::uint64_t list, std::uint64_t base, bool delayed) {
        check_limit(file_.dependencies.size() + 1, 1024, "needed libraries");
        PeFile::Dependency dependency{layout_.string_at(name, "import table"), delayed};
        check_limit(dependency.name.size(), longest_dll_name, "bytes in a DLL's name");
        for (;; list += layout_.word_size) {
            const auto entry = layout_.number(list, layout_.word_size, "import table");
            if (entry == 0) break;
            const bool by_ordinal = entry >> (8 * layout_.word_size - 1) != 0;
            // A name follows a two-byte hint, which is only a hint.
            dependency.symbols.push_back(by_ordinal
                                             ? text::concat('#', entry & 0xFFFF)
                                             : layout_.string_at(entry - base + 2, "import table"));
            input_.count_import(dependency.symbols.back().size());
        }
        file_.dependencies.push_back(std::move(dependency));
    }

    Input& input_;
    PeLayout& layout_;
    PeFile& file_;
};

void read_exports(PeLayout& layout, PeFile& file) {
    constexpr std::string_view what = "export table";
    const auto table = layout.table(PeLayout::exports);
    if (table.address == 0) return;
    const auto bytes = layout.read(table.address, 40, what);
    const Fields header{bytes};
    const std::uint64_t first_ordinal = header.u32(16);
    const std::size_t slot_count = header.u32(20);
    const std::size_t name_count = header.u32(24);
    check_limit(std::max(slot_count, name_count), most_exports, "exports");
    if (header.u32(12) != 0) file.own_name = layout.string_at(header.u32(12), what);

    const auto slots = layout.read(header.u32(28), 4 * slot_count, what);
    const auto add = [&](std::string name, std::size_t slot) {
        const auto address = Fields{slots}.u32(4 * slot);
        if (address == 0) return;
        auto forward = table.holds(address) ? layout.string_at(address, what) : "";
        file.exports.emplace(std::move(name), std::move(forward));
    };
    for (std::size_t slot = 0; slot < slot_count; ++slot) {
        add(text::concat('#', first_ordinal + slot), slot);
    }
    const auto names = layout.read(header.u32(32), 4 * name_count, what);
    const auto slots_of_names = layout.read(header.u32(36), 2 * name_count, what);
    for (std::size_t i = 0; i < name_count; ++i) {
        add(layout.string_at(Fields{names}.u32(4 * i), what), Fields{slots_of_names}.u16(2 * i));
    }
}

/// Returns the entry with that number in a directory of the resource tree, or the first entry if no
/// number is given.
std::optional<std::uint64_t> find_resource(PeLayout& layout, std::uint64_t folder,
                                           std::optional<std::uint32_t> number) {
    const auto tree = layout.table(PeLayout::resources).address;
    const auto count = layout.number(folder + 12, 2, "resource table") +
                       layout.number(folder + 14, 2, "resource table");
    const auto bytes = layout.read(folder + 16, 8 * count, "resource table");
    for (std::size_t at = 0; at < bytes.size(); at += 8) {
        if (number && Fields{bytes}.u32(at) != number) continue;
        return tree + (Fields{bytes}.u32(at + 4) & 0x7FFFFFFF);
    }
    return std::nullopt;
}

/// The tree's three levels are the type, the number and the language.
void read_manifest(PeLayout& layout, PeFile& file) {
    constexpr std::uint32_t manifest_type = 24;
    const auto tree = layout.table(PeLayout::resources).address;
    auto entry = tree == 0 ? std::nullopt : find_resource(layout, tree, manifest_type);
    if (entry) entry = find_resource(layout, *entry, file.is_program ? 1 : 2);
    if (entry) entry = find_resource(layout, *entry, std::nullopt);
    if (!entry) return;
    const auto size = layout.number(*entry + 4, 4, "manifest");
    check_limit(size, 1 << 20, "bytes in its manifest");
    file.has_manifest = true;
    file.assemblies =
        assemblies_in(layout.read(layout.number(*entry, 4, "manifest"), size, "manifest"));
}

std::uint16_t read_dependent_load_flags(PeLayout& layout) {
    const auto table = layout.table(PeLayout::load_config).address;
    const std::uint64_t offset = layout.word_size == 8 ? 78 : 54;
    if (table == 0 || layout.number(table, 4, "load configuration") < offset + 2) return 0;
    return static_cast<std::uint16_t>(layout.number(table + offset, 2, "load configuration"));
}

/// Returns the value of an attribute in the text of one XML tag.
std::string attribute(std::string_view tag, std::string_view name) {
    const auto parts = text::split(tag, "\"'");
    for (std::size_t i = 0; i + 1 < parts.size(); ++i) {
        const auto words = text::split(parts[i], " \t\r\n=");
        if (!words.empty() && words.back() == name) return parts[i + 1];
    }
    return {};
}

}  // namespace

std::vector<std::string> assemblies_in(std::string_view manifest) {
    constexpr std::size_t most_assemblies = 64;
    std::vector<std::string> names;
    bool is_dependency = false;
    for (const auto& tag : text::split(text::decode(manifest).text, "<")) {
        const auto element = tag.substr(0, tag.find_first_of(" \t\r\n>"));
        if (element.ends_with("dependentAssembly")) is_dependency = !element.starts_with('/');
        if (!is_dependency || !element.ends_with("assemblyIdentity")) continue;
        auto name = attribute(tag, "name");
        if (!name.empty() && names.size() < most_assemblies) names.push_back(std::move(name));
    }
    return names;
}

PeFile read_pe(Input& input, Detail detail) {
    PeLayout layout(input);
    PeFile file{machine_name(layout), static_cast<int>(8 * layout.word_size), !layout.is_dll};
    if (detail == Detail::headers) return file;

    ImportReader imports(input, layout, file);
    imports.read_direct();
    imports.read_delayed();
    read_exports(layout, file);
    read_manifest(layout, file);
    file.dependent_load_flags = read_dependent_load_flags(layout);
    const auto api_sets = layout.section(".apiset");
    check_limit(api_sets.size, 4 << 20, "bytes of API sets");
    file.api_sets = layout.read(api_sets.address, api_sets.size, "API set schema");
    return file;
}

}  // namespace anycl::binary
