// RTLD_DEEPBIND would bind a library's own functions too, but also its malloc() and `environ`,
// which breaks a program that replaces them. So only the slots in question are written.
#include <algorithm>
#include <span>

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include "os/library.hpp"

namespace anycl::os {
namespace {

using Address = ElfW(Addr);

/// A module as the dynamic linker has mapped it.
struct MappedImage {
    Address base = 0;
    std::span<const ElfW(Phdr)> segments;

    const ElfW(Phdr) * segment_at(Address address, ElfW(Word) type) const {
        const auto found = std::ranges::find_if(segments, [&](const auto& segment) {
            return segment.p_type == type && address - base - segment.p_vaddr < segment.p_memsz;
        });
        return found == segments.end() ? nullptr : &*found;
    }

    /// Returns the value of an entry of the dynamic section, or 0.
    Address value_of(ElfW(Sxword) tag) const {
        const auto dynamic = std::ranges::find(segments, PT_DYNAMIC, &ElfW(Phdr)::p_type);
        if (dynamic == segments.end()) return 0;
        const auto* entry = reinterpret_cast<const ElfW(Dyn)*>(base + dynamic->p_vaddr);
        while (entry->d_tag != DT_NULL && entry->d_tag != tag) ++entry;
        return entry->d_tag == tag ? entry->d_un.d_val : 0;
    }

    /// Some dynamic linkers add the base to the section's addresses, and some leave them alone.
    template <typename Entry>
    const Entry* table(ElfW(Sxword) tag) const {
        const Address address = value_of(tag);
        return reinterpret_cast<const Entry*>(address < base ? base + address : address);
    }
};

MappedImage mapped_image_of(const Module& module) {
    MappedImage image{.base = module.base};
    const auto match = [](dl_phdr_info* info, std::size_t, void* wanted) {
        auto& result = *static_cast<MappedImage*>(wanted);
        if (info->dlpi_addr == result.base) result.segments = {info->dlpi_phdr, info->dlpi_phnum};
        return 0;
    };
    dl_iterate_phdr(match, &image);
    return image;
}

void overwrite_slot(const MappedImage& image, Address slot, Address value) {
    const auto* segment = image.segment_at(slot, PT_LOAD);
    if (!segment || (segment->p_flags & PF_W) == 0) return;
    // The linker has made each whole page of the RELRO segment read-only.
    const auto page_size = static_cast<Address>(sysconf(_SC_PAGESIZE));
    const Address page = slot - slot % page_size;
    auto* start = reinterpret_cast<void*>(page);
    const bool is_sealed = image.segment_at(page + page_size - 1, PT_GNU_RELRO) != nullptr;
    if (mprotect(start, page_size, PROT_READ | PROT_WRITE) != 0) return;
    *reinterpret_cast<Address*>(slot) = value;
    if (is_sealed) mprotect(start, page_size, PROT_READ);
}

/// In writable memory, each kind of relocation that names a function stores that function's
/// address.
template <typename Relocation>
void rebind(const MappedImage& image, ElfW(Sxword) list, ElfW(Sxword) size,
            std::string_view prefix) {
    const auto* symbols = image.table<ElfW(Sym)>(DT_SYMTAB);
    const auto* names = image.table<char>(DT_STRTAB);
    const auto count = image.value_of(size) / sizeof(Relocation);
    for (const Relocation& relocation : std::span(image.table<Relocation>(list), count)) {
        const auto& symbol = symbols[relocation.r_info >> (sizeof(Address) == 8 ? 32 : 8)];
        if (symbol.st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol.st_info) == STT_FUNC &&
            std::string_view(names + symbol.st_name).starts_with(prefix)) {
            overwrite_slot(image, image.base + relocation.r_offset, image.base + symbol.st_value);
        }
    }
}

}  // namespace

void bind_to_own_functions(const Module& module, std::string_view prefix) {
    const auto image = mapped_image_of(module);
    rebind<ElfW(Rela)>(image, DT_RELA, DT_RELASZ, prefix);
    rebind<ElfW(Rel)>(image, DT_REL, DT_RELSZ, prefix);
    if (image.value_of(DT_PLTREL) == DT_RELA) {
        rebind<ElfW(Rela)>(image, DT_JMPREL, DT_PLTRELSZ, prefix);
    } else {
        rebind<ElfW(Rel)>(image, DT_JMPREL, DT_PLTRELSZ, prefix);
    }
}

}  // namespace anycl::os
