#include "doctor/intel_gpus.hpp"

#include <algorithm>

namespace anycl::doctor {

const IntelGeneration* intel_generation(std::uint32_t pci_device) {
    using enum IntelGeneration::Runtime;
    struct Range {
        std::uint32_t first;
        std::uint32_t last;
        IntelGeneration generation;
    };
    // The ids are those of Linux's pciids.h and the runtime's devices_base.inl. The first match
    // wins, so the models that came late precede their generation.
    // clang-format off
    static constexpr Range ranges[] = {
        {0x2562, 0x2592, {"Gen2 or Gen3",    none}},
        {0x3577, 0x358e, {"Gen2",            none}},
        {0x2772, 0x27ae, {"Gen3",            none}},
        {0x2972, 0x2a42, {"Gen3 or Gen4",    none}},
        {0x2e02, 0x2e92, {"Gen4",            none}},
        {0xa001, 0xa011, {"Pineview",        none}},
        {0x0042, 0x0046, {"Ironlake",        none}},
        {0x0102, 0x0126, {"Sandy Bridge",    none}},
        {0x0152, 0x016a, {"Ivy Bridge",      beignet}},
        {0x0f30, 0x0f33, {"Bay Trail",       beignet}},
        {0x0402, 0x042e, {"Haswell",         beignet}},
        {0x0a02, 0x0a2e, {"Haswell",         beignet}},
        {0x0c02, 0x0c2e, {"Haswell",         beignet}},
        {0x0d02, 0x0d2e, {"Haswell",         beignet}},
        // These two generations are not older than Broadwell, but neither runtime supports them.
        {0x22b0, 0x22b3, {"Cherry Trail",    beignet}},
        {0x5a40, 0x5a5c, {"Cannon Lake",     none}},

        {0x1602, 0x163e, {"Broadwell",       legacy}},
        {0x1902, 0x193d, {"Skylake",         legacy}},
        {0x0a84, 0x0a84, {"Apollo Lake",     legacy}},
        {0x1a84, 0x1a85, {"Apollo Lake",     legacy}},
        {0x5a84, 0x5a85, {"Apollo Lake",     legacy}},
        {0x3184, 0x3185, {"Gemini Lake",     legacy}},
        {0x5902, 0x593b, {"Kaby Lake",       legacy}},
        {0x87c0, 0x87ca, {"Amber Lake",      legacy}},
        {0x3ea0, 0x3ea4, {"Whiskey Lake",    legacy}},
        {0x3e90, 0x3ea9, {"Coffee Lake",     legacy}},
        {0x9b21, 0x9bf6, {"Comet Lake",      legacy}},
        {0x8a50, 0x8a71, {"Ice Lake",        legacy}},
        {0x4500, 0x4571, {"Elkhart Lake",    legacy}},
        {0x4e51, 0x4e71, {"Jasper Lake",     legacy}},

        {0x9a40, 0x9af8, {"Tiger Lake",      current}},
        {0x4c80, 0x4c9a, {"Rocket Lake",     current}},
        {0x4905, 0x4909, {"DG1",             current, "21.44"}},
        {0x4680, 0x4693, {"Alder Lake",      current, "",      "5.16"}},
        {0x4626, 0x46c3, {"Alder Lake",      current, "21.34", "5.17"}},
        {0x46d0, 0x46d2, {"Alder Lake-N",    current, "22.30", "5.18"}},
        {0x46d3, 0x46d4, {"Twin Lake",       current, "24.13", "6.9"}},
        {0xa780, 0xa78b, {"Raptor Lake",     current, "22.11", "5.17"}},
        {0xa7aa, 0xa7ad, {"Raptor Lake",     current, "24.09", "6.7"}},
        {0xa720, 0xa7a9, {"Raptor Lake",     current, "22.16", "5.19"}},
        {0x56ba, 0x56bf, {"Alchemist",       current, "24.13"}},
        {0x5690, 0x56c2, {"Alchemist",       current, "22.27", "6.2"}},
        {0x0b69, 0x0b6e, {"Ponte Vecchio",   current, "23.48"}},
        {0x0bd0, 0x0bdb, {"Ponte Vecchio",   current, "22.15"}},
        {0x7d41, 0x7d41, {"Arrow Lake",      current, "23.52", "6.9"}},
        {0x7d51, 0x7d51, {"Arrow Lake",      current, "23.52", "6.9"}},
        {0x7dd1, 0x7dd1, {"Arrow Lake",      current, "23.52", "6.9"}},
        {0x7d67, 0x7d67, {"Arrow Lake",      current, "23.43", "6.7"}},
        {0xb640, 0xb640, {"Arrow Lake",      current}},
        {0x7d40, 0x7dd5, {"Meteor Lake",     current, "22.53", "6.7"}},
        {0x6420, 0x64b0, {"Lunar Lake",      current, "24.31", "6.12"}},
        {0xe209, 0xe209, {"Battlemage",      current, "25.31"}},
        {0xe202, 0xe20d, {"Battlemage",      current, "24.31", "6.12"}},
        {0xe211, 0xe211, {"Battlemage",      current, "25.18"}},
        {0xe212, 0xe212, {"Battlemage",      current, "24.31", "6.12"}},
        {0xe210, 0xe216, {"Battlemage",      current, "25.09"}},
        {0xe220, 0xe223, {"Battlemage",      current, "25.27"}},
        {0xb084, 0xb087, {"Panther Lake",    current, "25.31", "6.17"}},
        {0xb080, 0xb0b0, {"Panther Lake",    current, "25.05", "6.17"}},
        {0xfd80, 0xfd81, {"Wildcat Lake",    current, "25.27"}},
        {0xd740, 0xd745, {"Nova Lake",       current, "26.01"}},
        {0xd74a, 0xd75f, {"Nova Lake",       current, "26.18"}},
        {0x674c, 0x674c, {"Crescent Island", current, "26.01"}},
        {0x674d, 0x6750, {"Crescent Island", current, "26.31"}},
    };
    // clang-format on
    const auto found = std::ranges::find_if(ranges, [pci_device](const Range& range) {
        return range.first <= pci_device && pci_device <= range.last;
    });
    return found == std::end(ranges) ? nullptr : &found->generation;
}

}  // namespace anycl::doctor
