// The dynamic symbols of an ELF file, with their versions and the time at which each is bound.
#include <algorithm>

#include "binary/elf_layout.hpp"

namespace anycl::binary {
namespace {

constexpr std::uint64_t most_symbols = 2'000'000;
constexpr std::size_t most_versions = 4096;
constexpr std::size_t most_definitions_of_a_name = 64;
constexpr std::uint16_t hidden_bit = 0x8000;
constexpr std::uint16_t elf_code_of_mips = 8;
constexpr std::uint16_t elf_code_of_s390 = 22;

/// What relocations do with a symbol. A later value overrides an earlier one.
enum class Use : std::uint8_t { none, call, address, copy };

struct Symbol {
    std::uint32_t name = 0;
    bool defined = false;
    bool visible = false;
    bool weak = false;
};

class SymbolReader {
public:
    SymbolReader(const ElfLayout& layout, ElfFile& file) : layout_(layout), file_(file) {}

    void read() {
        file_.strings = std::make_unique<const std::string>(layout_.read(
            layout_.value(Tag::strings), layout_.value(Tag::strings_size), "string table"));
        if (layout_.has(Tag::version_definitions)) read_version_definitions();
        if (layout_.has(Tag::version_needs)) read_version_needs();
        const auto hashed = layout_.has(Tag::gnu_hash) ? count_by_gnu_hash() : count_by_hash();
        check_limit(hashed, most_symbols, "symbols");
        // MIPS binds through its GOT, with no relocations to say when.
        const bool is_mips = layout_.machine == elf_code_of_mips;
        uses_.resize(hashed, is_mips ? Use::address : Use::none);
        if (!is_mips) read_relocations();
        read_symbols();
    }

private:
    std::string_view string_at(std::uint64_t offset) const {
        return layout_.input.string_in(*file_.strings, offset);
    }

    std::string_view version_name_at(std::uint64_t offset) const {
        const auto name = string_at(offset);
        check_limit(name.size(), 1024, "bytes in a version's name");
        return name;
    }

    /// Visits a list whose records end with the distance to the next.
    template <typename Visit>
    void walk_versions(std::uint64_t address, std::size_t record_size, const Visit& visit) {
        for (std::uint32_t step = 1; step != 0; address += step) {
            check_limit(++version_records_, most_versions, "symbol versions");
            const auto bytes = layout_.read(address, record_size, "version table");
            visit(address, layout_.fields(bytes));
            step = layout_.fields(bytes).u32(record_size - 4);
        }
    }

    void read_version_definitions() {
        constexpr std::uint16_t names_the_file = 1;
        walk_versions(layout_.value(Tag::version_definitions), 20, [&](auto at, Fields record) {
            if (record.u16(2) & names_the_file) return;
            const auto names = layout_.read(at + record.u32(12), 4, "version table");
            file_.versions.push_back(version_name_at(layout_.fields(names).u32(0)));
            versions_[record.u16(4) & ~hidden_bit] = {.version = file_.versions.back()};
        });
    }

    void read_version_needs() {
        constexpr std::uint16_t weak = 2;
        walk_versions(layout_.value(Tag::version_needs), 16, [&](auto at, Fields library) {
            walk_versions(at + library.u32(8), 16, [&](auto, Fields record) {
                file_.version_needs.push_back({version_name_at(library.u32(4)),
                                               version_name_at(record.u32(8)),
                                               (record.u16(4) & weak) != 0});
                versions_[record.u16(6) & ~hidden_bit] = file_.version_needs.back();
            });
        });
    }

    std::uint64_t count_by_hash() const {
        if (!layout_.has(Tag::hash)) return 0;
        const std::size_t size = layout_.machine == elf_code_of_s390 ? layout_.word_size : 4;
        const auto header = layout_.read(layout_.value(Tag::hash), 2 * size, "hash table");
        return layout_.fields(header).number(size, size);
    }

    /// The table states no count: the last symbol ends the chain of the highest bucket.
    std::uint64_t count_by_gnu_hash() const {
        const auto header_bytes = layout_.read(layout_.value(Tag::gnu_hash), 16, "hash table");
        const auto header = layout_.fields(header_bytes);
        const std::uint64_t first_hashed = header.u32(4);
        const auto address = layout_.value(Tag::gnu_hash) + 16 + header.u32(8) * layout_.word_size;
        check_limit(header.u32(0), most_symbols, "symbols");
        const auto buckets = layout_.read(address, header.u32(0) * 4ULL, "hash table");

        std::uint64_t last = 0;
        for (std::size_t at = 0; at < buckets.size(); at += 4) {
            last = std::max<std::uint64_t>(last, layout_.fields(buckets).u32(at));
        }
        if (last == 0 || last < first_hashed) return first_hashed;
        for (;; ++last) {
            const auto link = address + buckets.size() + (last - first_hashed) * 4;
            if (layout_.fields(layout_.read(link, 4, "hash table")).u32(0) & 1) return last + 1;
        }
    }

    void read_relocations() {
        const auto rel_size = 2 * layout_.word_size;
        const auto rela_size = 3 * layout_.word_size;
        const bool plt_has_addends = Tag{layout_.value(Tag::plt_relocation_kind)} == Tag::rela;
        note_uses(Tag::plt_relocations, Tag::plt_relocations_size,
                  plt_has_addends ? rela_size : rel_size, 0);
        note_uses(Tag::rela, Tag::rela_size, rela_size, layout_.value(Tag::relative_rela_count));
        note_uses(Tag::rel, Tag::rel_size, rel_size, layout_.value(Tag::relative_rel_count));
    }

    /// The first `relative` entries, which are nearly all, name no symbol and are not read.
    void note_uses(Tag table, Tag size, std::size_t entry_size, std::uint64_t relative) {
        const auto count = layout_.value(size) / entry_size;
        relative = std::min(relative, count);
        check_limit(count - relative, 2 * most_symbols, "relocations");
        const auto start = layout_.value(table) + relative * entry_size;
        const auto bytes = layout_.read(start, (count - relative) * entry_size, "relocation table");
        const auto entries = layout_.fields(bytes);
        const int type_bits = layout_.word_size == 8 ? 32 : 8;
        // On some processors the PLT's relocations are the tail of the others.
        const auto plt = layout_.value(Tag::plt_relocations);
        const auto plt_size = layout_.value(Tag::plt_relocations_size);

        for (std::size_t at = 0; at < bytes.size(); at += entry_size) {
            const auto info = entries.word(at + layout_.word_size);
            const auto index = info >> type_bits;
            check_limit(index, most_symbols, "symbols");
            auto use = start + at - plt < plt_size ? Use::call : Use::address;
            if (info - (index << type_bits) == file_.abi.copy_relocation) use = Use::copy;
            // A file without exports has an empty hash table, so only this counts its symbols.
            if (index >= uses_.size()) uses_.resize(index + 1);
            uses_[index] = std::max(uses_[index], use);
        }
    }

    Symbol symbol_at(const Fields& table, std::size_t at) const {
        enum Binding { local = 0, weak = 2 };
        enum Visibility { internal = 1, hidden = 2 };
        const auto facts = at + (layout_.word_size == 8 ? 4 : 12);
        const int binding = table.u8(facts) >> 4;
        const int visibility = table.u8(facts + 1) & 3;
        return {.name = table.u32(at),
                .defined = table.u16(facts + 2) != 0,
                .visible = binding != local && visibility != internal && visibility != hidden,
                .weak = binding == weak};
    }

    void read_symbols() {
        const auto size = 8 + 2 * layout_.word_size;
        const auto table =
            layout_.read(layout_.value(Tag::symbols), uses_.size() * size, "symbol table");
        const auto indices =
            layout_.read(layout_.value(Tag::symbol_versions),
                         layout_.has(Tag::symbol_versions) ? uses_.size() * 2 : 0, "version table");
        file_.exports.reserve(uses_.size());
        for (std::size_t i = 1; i < uses_.size(); ++i) {
            const auto symbol = symbol_at(layout_.fields(table), i * size);
            if (!symbol.visible) continue;
            add(symbol, uses_[i], indices.empty() ? 0 : layout_.fields(indices).u16(2 * i));
        }
    }

    void add(const Symbol& symbol, Use use, int version_index) {
        constexpr int first_version = 2;
        const auto name = string_at(symbol.name);
        const int index = version_index & ~hidden_bit;
        const auto& version = versions_[index];
        // A copied variable has its place in the program, and its value from a library.
        if (symbol.defined && use != Use::copy) {
            check_limit(file_.exports.count(name), most_definitions_of_a_name,
                        "versions of a symbol");
            file_.exports.emplace(name, ElfFile::Export{version.version, index != version_index,
                                                        index <= first_version});
        } else if (use != Use::none) {
            layout_.input.count_import(name.size() + version.version.size());
            file_.imports.push_back(
                {name, version.version, version.library, symbol.weak, use == Use::call});
        }
    }

    const ElfLayout& layout_;
    ElfFile& file_;
    /// The versions, by the index that symbols use. One that the file defines names no library.
    std::unordered_map<int, ElfFile::VersionNeed> versions_;
    std::size_t version_records_ = 0;
    std::vector<Use> uses_;
};

}  // namespace

void read_elf_symbols(const ElfLayout& layout, ElfFile& file) { SymbolReader(layout, file).read(); }

}  // namespace anycl::binary
