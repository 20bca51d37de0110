// Imports come from chained fixups, bind opcodes or the symbol table, by the age of the file.
// Exports come from a trie or the symbol table.
#include <algorithm>

#include "binary/macho_file.hpp"

namespace anycl::binary {
namespace {

using MachoBinding = MachoFile::Binding;

enum MachoSymbolCommand : std::uint32_t {
    lc_symtab = 0x2,
    lc_dyld_info = 0x22,
    lc_dyld_info_only = 0x80000022,
    lc_dyld_exports_trie = 0x80000033,
    lc_dyld_chained_fixups = 0x80000034,
};

/// Reads a table whose items vary in length.
struct MachoCursor {
    Input& input;
    std::string_view bytes;
    std::uint64_t at = 0;

    bool is_at_end() const { return at >= bytes.size(); }
    std::uint8_t byte() { return Fields{bytes}.u8(at++); }

    /// Reads a number in LEB128.
    std::uint64_t number() {
        std::uint64_t value = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            const std::uint64_t next = byte();
            value |= (next & 0x7F) << shift;
            if (next < 0x80) return value;
        }
        damaged("a number is too long");
    }

    std::string_view string() {
        const auto found = input.string_in(bytes, at);
        at += found.size() + 1;
        return found;
    }
};

class MachoSymbolReader {
public:
    MachoSymbolReader(const MachoLayout& layout, MachoFile& file)
        : layout_(layout), input_(layout.input), file_(file) {}

    void read() {
        const auto* fixups = layout_.find(lc_dyld_chained_fixups);
        const auto* info = layout_.find(lc_dyld_info_only);
        if (!info) info = layout_.find(lc_dyld_info);
        if (fixups) {
            read_chained_imports(layout_.table(*fixups, 8, "fixups"));
        } else if (info) {
            // The weak binds between these two only replace a binding, and never fail.
            read_binds(layout_.table(*info, 16, "binds"), MachoBinding::at_load);
            read_binds(layout_.table(*info, 32, "lazy binds"), MachoBinding::at_call);
        }

        std::string trie;
        if (const auto* command = layout_.find(lc_dyld_exports_trie)) {
            trie = layout_.table(*command, 8, "exports");
        } else if (info) {
            trie = layout_.table(*info, 40, "exports");
        }
        if (!trie.empty()) read_trie(trie);

        const bool lacks_imports = !fixups && !info;
        const auto* symbols = layout_.find(lc_symtab);
        if (symbols && (lacks_imports || trie.empty())) {
            read_symbol_table(*symbols, lacks_imports, trie.empty());
        }
    }

private:
    /// The addresses that are bound do not matter here, so an opcode's repeats cost nothing.
    void read_binds(std::string_view opcodes, MachoBinding binding) {
        enum Opcode : std::uint8_t {
            done,
            set_small_ordinal,
            set_ordinal,
            set_special_ordinal,
            set_symbol,
            set_type,
            set_addend,
            set_segment,
            advance,
            bind,
            bind_and_advance,
            bind_and_step,
            bind_repeatedly,
            threaded,
        };
        MachoCursor cursor{input_, opcodes};
        std::optional<std::string_view> name;
        std::int64_t ordinal = 0;
        bool is_weak = false;
        bool is_recorded = false;
        while (!cursor.is_at_end()) {
            const auto byte = cursor.byte();
            const int opcode = byte >> 4;
            const int operand = byte & 0xF;
            bool binds = opcode >= bind && opcode <= bind_repeatedly;
            switch (opcode) {
                case done:
                    // Each lazy bind ends with this opcode.
                    if (binding == MachoBinding::at_load) return;
                    break;
                case set_small_ordinal: ordinal = operand; break;
                case set_ordinal: ordinal = static_cast<std::int64_t>(cursor.number()); break;
                case set_special_ordinal: ordinal = operand == 0 ? 0 : operand - 16; break;
                case set_symbol:
                    name = cursor.string();
                    is_weak = (operand & 1) != 0;
                    break;
                case set_addend:
                case set_segment:
                case advance:
                case bind_and_advance: cursor.number(); break;
                case bind_repeatedly:
                    binds = cursor.number() > 0;
                    cursor.number();
                    break;
                case threaded:
                    if (operand == 0) cursor.number();
                    break;
                case set_type:
                case bind:
                case bind_and_step: break;
                default: damaged("a bind opcode is unknown");
            }
            if (opcode >= set_small_ordinal && opcode <= set_symbol) is_recorded = false;
            if (!binds || is_recorded) continue;
            if (!name) damaged("a bind has no symbol");
            add_macho_import(input_, file_, *name, ordinal, is_weak ? MachoBinding::weak : binding);
            is_recorded = true;
        }
    }

    /// dyld resolves the whole table of imports, so the chains need not be walked.
    void read_chained_imports(std::string_view bytes) {
        if (bytes.empty()) return;
        const auto table = layout_.fields(bytes);
        const auto format = table.u32(20);
        if (table.u32(0) != 0 || format < 1 || format > 3 || table.u32(24) != 0) {
            damaged("its fixups have an unknown format");
        }
        const std::uint64_t record_size = 2U << format;
        const int ordinal_bits = format == 3 ? 16 : 8;
        const std::int64_t ordinals = 1 << ordinal_bits;
        for (std::uint64_t i = 0; i < table.u32(16); ++i) {
            const auto record = table.number(table.u32(8) + i * record_size, format == 3 ? 8 : 4);
            const auto name_at = table.u32(12) + (record >> (format == 3 ? 32 : 9));
            // The last 15 values are the negative ordinals.
            auto ordinal = static_cast<std::int64_t>(record % ordinals);
            if (ordinal > ordinals - 16) ordinal -= ordinals;
            const bool is_weak = (record >> ordinal_bits & 1) != 0;
            add_macho_import(input_, file_, input_.string_in(bytes, name_at), ordinal,
                             is_weak ? MachoBinding::weak : MachoBinding::at_load);
        }
    }

    void read_trie(std::string_view trie) {
        struct Edge {
            std::uint64_t node = 0;
            std::size_t prefix_size = 0;
            std::string_view label;
        };
        std::vector<Edge> pending(1);
        std::vector<bool> seen(trie.size());
        std::string name;
        while (!pending.empty()) {
            const auto edge = pending.back();
            pending.pop_back();
            name.resize(edge.prefix_size);
            name += edge.label;

            MachoCursor cursor{input_, trie, edge.node};
            const auto facts_size = cursor.number();
            if (seen[edge.node]) damaged("its trie of exports has a loop");
            seen[edge.node] = true;
            if (facts_size > trie.size()) damaged("a record lies outside its table");
            if (facts_size > 0) read_export(name, cursor);
            cursor.at += facts_size;
            for (int children = cursor.byte(); children > 0; --children) {
                input_.spend(sizeof(Edge));
                const auto label = cursor.string();
                pending.push_back({cursor.number(), name.size(), label});
            }
        }
    }

    void read_export(std::string_view name, MachoCursor facts) {
        constexpr std::uint64_t reexported = 0x8;
        if ((facts.number() & reexported) == 0) return add_export(name, {"", MachoFile::in_itself});
        const auto ordinal = facts.number();
        if (ordinal == 0 || ordinal > file_.libraries.size()) {
            damaged("a symbol is re-exported from a library that it does not list");
        }
        add_export(name, {std::string(facts.string()), static_cast<int>(ordinal)});
    }

    void read_symbol_table(const Fields& command, bool for_imports, bool for_exports) {
        constexpr std::uint32_t two_level_names = 0x80;
        constexpr std::uint8_t debugging = 0xE0;
        constexpr std::uint8_t external = 0x1;
        constexpr std::uint16_t weak_reference = 0x40;
        const std::uint64_t record_size = 8 + layout_.word_size;
        const auto bytes = layout_.read(command.u32(8), command.u32(12) * record_size, "symbols");
        const auto names = layout_.table(command, 16, "names");
        const auto records = layout_.fields(bytes);
        for (std::uint64_t at = 0; at < bytes.size(); at += record_size) {
            const auto type = records.u8(at + 4);
            if ((type & (debugging | external)) != external) continue;
            // A prebound symbol, of kind 0xC, is undefined too.
            const bool is_undefined = (type & 0xE) == 0 || (type & 0xE) == 0xC;
            if (is_undefined ? !for_imports : !for_exports) continue;
            const auto name = input_.string_in(names, records.u32(at));
            if (!is_undefined) {
                add_export(name, {"", MachoFile::in_itself});
                continue;
            }
            const auto description = records.u16(at + 6);
            int ordinal = description >> 8;
            if (ordinal >= 0xFE) ordinal -= 0x100;
            if ((layout_.flags & two_level_names) == 0) ordinal = MachoFile::in_any_file;
            const bool is_weak = (description & weak_reference) != 0;
            add_macho_import(input_, file_, name, ordinal,
                             is_weak ? MachoBinding::weak : MachoBinding::at_load);
        }
    }

    void add_export(std::string_view name, MachoFile::Import origin) {
        input_.spend(name.size());
        file_.exports.emplace(name, std::move(origin));
        check_limit(file_.exports.size(), 2'000'000, "exports");
    }

    const MachoLayout& layout_;
    Input& input_;
    MachoFile& file_;
};

}  // namespace

void add_macho_import(Input& input, MachoFile& file, std::string_view name, std::int64_t ordinal,
                      MachoBinding binding) {
    if (ordinal < MachoFile::in_weak_definitions || ordinal > std::ssize(file.libraries)) {
        damaged("a symbol is bound to a library that it does not list");
    }
    // A symbol may be named any number of times, and each costs a lookup.
    input.spend(name.size() + sizeof(MachoFile::Import));
    const auto [entry, is_new] =
        file.imports.try_emplace({std::string(name), static_cast<int>(ordinal)}, binding);
    if (is_new) input.count_import(name.size());
    entry->second = std::min(entry->second, binding);
}

void read_macho_symbols(const MachoLayout& layout, MachoFile& file) {
    MachoSymbolReader(layout, file).read();
}

}  // namespace anycl::binary
