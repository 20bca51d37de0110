#include "binary/macho_layout.hpp"

#include <algorithm>
#include <tuple>

#include "text/strings.hpp"

namespace anycl::binary {
namespace {

constexpr std::uint32_t thin_magic_32 = 0xFEEDFACE;
constexpr std::uint32_t thin_magic_64 = 0xFEEDFACF;
constexpr std::uint32_t universal_magic_32 = 0xCAFEBABE;
constexpr std::uint32_t universal_magic_64 = 0xCAFEBABF;

std::uint32_t magic_of(std::string_view start, bool big_endian) {
    return start.size() < 4 ? 0 : Fields{start, big_endian}.u32(0);
}

bool is_thin_magic(std::uint32_t magic) { return magic == thin_magic_32 || magic == thin_magic_64; }

bool is_universal(std::string_view start) {
    const auto magic = magic_of(start, true);
    return magic == universal_magic_32 || magic == universal_magic_64;
}

struct MachoProcessor {
    std::uint32_t type = 0;
    std::uint32_t subtype = 0;

    /// The top byte of the subtype holds capabilities.
    MachoProcessor(const Fields& fields, std::uint64_t at)
        : type(fields.u32(at)), subtype(fields.u32(at + 4) & 0xFFFFFF) {}

    /// Haswell's x86_64h counts as x86-64, though not every Mac can run it.
    bool is_haswell() const { return name() == "x86-64" && subtype == 8; }

    std::string name() const {
        switch (type) {
            case 0x7: return "i386";
            case 0x1000007: return "x86-64";
            case 0xC: return "arm";
            case 0x100000C: return subtype == 2 ? "arm64e" : "aarch64";
            case 0x200000C: return "arm64_32";
            case 0x12: return "ppc";
            case 0x1000012: return "ppc64";
            default: return text::concat("processor ", type);
        }
    }

    /// The slice with the lowest rank is chosen.
    auto rank(std::string_view wanted) const {
        const auto own = name();
        return std::tuple(own != wanted, !macho_slice_fits(own, wanted), own != "aarch64",
                          own != "arm64e", own != "x86-64", is_haswell());
    }
};

}  // namespace

bool has_macho_magic(std::string_view start) {
    return is_thin_magic(magic_of(start, false)) || is_thin_magic(magic_of(start, true)) ||
           (is_universal(start) && !is_java_class(start));
}

bool is_java_class(std::string_view start) {
    // Java's version stands where the number of slices would.
    constexpr std::uint32_t first_version = 45;
    if (start.size() < 8 || magic_of(start, true) != universal_magic_32) return false;
    const auto major_version = Fields{start, true}.u16(6);
    return major_version >= first_version && major_version < 256;
}

bool macho_slice_fits(std::string_view slice, std::string_view process) {
    // Pointer authentication is off in an arm64 process, which is how it loads Apple's libraries.
    return slice == process || (slice == "arm64e" && process == "aarch64");
}

MachoLayout::MachoLayout(Input& file, std::string_view wanted) : input(file), size_(file.size()) {
    if (is_universal(read(0, 4, "header"))) choose_slice(wanted);
    read_commands();
    if (slices.empty()) slices.push_back(machine);
}

void MachoLayout::choose_slice(std::string_view wanted) {
    const auto header = read(0, 8, "header");
    const std::size_t word = magic_of(header, true) == universal_magic_64 ? 8 : 4;
    const std::uint64_t record_size = word == 8 ? 32 : 20;
    const auto count = Fields{header, true}.u32(4);
    if (count == 0) damaged("it has no slices");
    check_limit(count, 32, "slices");

    const auto bytes = read(8, count * record_size, "list of slices");
    const Fields records{bytes, true, word};
    std::uint64_t best = 0;
    for (std::uint64_t at = 0; at < bytes.size(); at += record_size) {
        const MachoProcessor processor(records, at);
        // dyld refuses the file if any slice is cut short, even one that it has no use for.
        require(records.word(at + 8), records.word(at + 8 + word), processor.name() + " slice");
        if (std::ranges::count(slices, processor.name()) == 0) slices.push_back(processor.name());
        if (processor.rank(wanted) < MachoProcessor(records, best).rank(wanted)) best = at;
    }
    machine = MachoProcessor(records, best).name();
    start_ = records.word(best + 8);
    size_ = records.word(best + 8 + word);
}

void MachoLayout::read_commands() {
    const auto bytes = read(0, 28, "header");
    if (bytes.starts_with("!<arch>")) throw BadFile("is an archive, which is never loaded");
    big_endian = is_thin_magic(magic_of(bytes, true));
    const auto magic = magic_of(bytes, big_endian);
    if (!is_thin_magic(magic)) damaged("its slice is not a Mach-O file");
    word_size = magic == thin_magic_64 ? 8 : 4;

    const auto header = fields(bytes);
    const auto own_machine = MachoProcessor(header, 4).name();
    if (!slices.empty() && own_machine != machine) {
        damaged(text::concat("its ", machine, " slice is for ", own_machine));
    }
    machine = own_machine;
    file_type = header.u32(12);
    flags = header.u32(24);

    check_limit(header.u32(16), 65'536, "load commands");
    command_bytes_ = read(24 + word_size, header.u32(20), "load commands");
    std::string_view rest = command_bytes_;
    while (commands.size() < header.u32(16)) {
        const auto size = rest.size() < 8 ? 0 : fields(rest).u32(4);
        if (size < 8 || size > rest.size()) damaged("a load command has an impossible size");
        commands.push_back({fields(rest).u32(0), fields(rest.substr(0, size))});
        rest.remove_prefix(size);
    }
}

void MachoLayout::require(std::uint64_t offset, std::uint64_t length, std::string_view what) const {
    if (length == 0 || (offset <= size_ && length <= size_ - offset)) return;
    if (size_ == input.size()) input.require(offset, length, what);
    damaged(text::concat("its slice ends before the end of its ", what));
}

std::string MachoLayout::read(std::uint64_t offset, std::uint64_t length,
                              std::string_view what) const {
    require(offset, length, what);
    return length == 0 ? "" : input.read(start_ + offset, length, what);
}

std::string MachoLayout::table(const Fields& command, std::size_t at, std::string_view what) const {
    return read(command.u32(at), command.u32(at + 4), what);
}

const Fields* MachoLayout::find(std::uint32_t kind) const {
    const auto found = std::ranges::find(commands, kind, &Command::kind);
    return found == commands.end() ? nullptr : &found->fields;
}

}  // namespace anycl::binary
