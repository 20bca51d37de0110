// These are the warp and work-group collectives, in three versions: NVIDIA's own instructions
// (ANYCL_PTX), Khronos sub-groups (ANYCL_SUB_GROUPS), and local memory.
//
// A work-group has exactly ANYCL_GROUP work-items, in warps of ANYCL_WARP. Declare its kernel with
// ANYCL_GROUP_KERNEL, and number its work-items by anycl_work_item(). The WHOLE WORK-GROUP must
// reach each operation together. Only with ANYCL_PTX may one warp call an operation alone.
// `scratch` is `local TYPE scratch[ANYCL_SCRATCH_SIZE]`, and is free again when an operation
// returns.

#define ANYCL_WARP (ANYCL_GROUP < 32 ? ANYCL_GROUP : 32)
#define ANYCL_WARPS (ANYCL_GROUP / ANYCL_WARP)
#define ANYCL_SCRATCH_SIZE (ANYCL_PTX || ANYCL_SUB_GROUPS ? ANYCL_WARPS : ANYCL_GROUP)
#define ANYCL_GROUP_INLINE ANYCL_FUNCTION __attribute__((always_inline))

#if ANYCL_SUB_GROUPS && defined(cl_intel_required_subgroup_size)
#define ANYCL_REQUIRE_WARP_SIZE __attribute__((intel_reqd_sub_group_size(32)))
#else
#define ANYCL_REQUIRE_WARP_SIZE
#endif
#define ANYCL_GROUP_KERNEL \
    kernel __attribute__((reqd_work_group_size(ANYCL_GROUP, 1, 1))) ANYCL_REQUIRE_WARP_SIZE

#if ANYCL_SUB_GROUPS
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#define ANYCL_WORK_ITEM (get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id())
#else
#define ANYCL_WORK_ITEM get_local_id(0)
#endif
ANYCL_GROUP_INLINE uint anycl_work_item(void) {
#if defined(POCL_DEVICE_ADDRESS_BITS) && __clang_major__ >= 17
    // If PoCL 7 can recompute a load's address, it repeats the load after a barrier, when the
    // memory has changed. It cannot recompute a volatile value.
    volatile uint item = ANYCL_WORK_ITEM;
    return item;
#else
    return ANYCL_WORK_ITEM;
#endif
}
ANYCL_GROUP_INLINE uint anycl_lane(void) { return anycl_work_item() % ANYCL_WARP; }
ANYCL_GROUP_INLINE uint anycl_warp(void) { return anycl_work_item() / ANYCL_WARP; }
// Returns a bit for each lower lane, in the format of a ballot.
ANYCL_GROUP_INLINE uint anycl_lower_lanes_mask(void) { return (1U << anycl_lane()) - 1; }

ANYCL_GROUP_INLINE uint anycl_popcount(uint bits) {
#if defined(__OPENCL_C_VERSION__) && __OPENCL_C_VERSION__ >= 120
    return popcount(bits);
#else
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24;
#endif
}

// anycl_warp_barrier() orders a warp's accesses to local memory. anycl_ballot() returns a bit for
// each lane of this warp whose `vote` is not zero.
#if ANYCL_PTX

ANYCL_GROUP_INLINE void anycl_warp_barrier(void) {
    __asm__ volatile("bar.warp.sync -1;" ::: "memory");
}
ANYCL_GROUP_INLINE uint anycl_ballot(local uint* scratch, uint vote) {
    uint votes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                     : "=r"(votes)
                     : "r"(vote));
    return votes;
}
ANYCL_GROUP_INLINE uint anycl_shuffle_word(uint word, uint lane) {
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(lane));
    return word;
}

#elif ANYCL_SUB_GROUPS

// A sub-group holds one warp or several.
ANYCL_GROUP_INLINE void anycl_warp_barrier(void) { sub_group_barrier(CLK_LOCAL_MEM_FENCE); }
ANYCL_GROUP_INLINE uint anycl_ballot(local uint* scratch, uint vote) {
    const uint4 votes = sub_group_ballot(vote != 0);
    const uint warp = get_sub_group_local_id() / 32;
    return warp == 0 ? votes.x : warp == 1 ? votes.y : warp == 2 ? votes.z : votes.w;
}
ANYCL_GROUP_INLINE uint anycl_shuffle_word(uint word, uint lane) {
    return sub_group_shuffle(word, (get_sub_group_local_id() & ~31U) + lane % 32);
}

#else

ANYCL_GROUP_INLINE void anycl_warp_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE); }
ANYCL_GROUP_INLINE uint anycl_ballot(local uint* scratch, uint vote) {
    scratch[anycl_work_item()] = (uint)(vote != 0) << anycl_lane();
    barrier(CLK_LOCAL_MEM_FENCE);
    uint votes = 0;
    for (uint lane = 0; lane < ANYCL_WARP; ++lane)
        votes |= scratch[anycl_warp() * ANYCL_WARP + lane];
    barrier(CLK_LOCAL_MEM_FENCE);
    return votes;
}

#endif

#if ANYCL_PTX || ANYCL_SUB_GROUPS
// Returns a bit for each lane of this warp whose `word` has the same low `bits` as this lane's.
ANYCL_GROUP_INLINE uint anycl_match_any(uint word, uint bits) {
    uint alike = ~0U;
    ANYCL_UNROLL
    for (uint bit = 0; bit < bits; ++bit) {
#if ANYCL_PTX
        uint votes;
        __asm__ volatile(
            "{ .reg .pred p; and.b32 %0, %1, %2; setp.ne.u32 p, %0, 0;"
            " vote.sync.ballot.b32 %0, p, -1; @!p not.b32 %0, %0; }"
            : "=r"(votes)
            : "r"(word), "r"(1U << bit));
#else
        const uint votes = anycl_ballot(0, word >> bit & 1) ^ ((word >> bit & 1) - 1);
#endif
        alike &= votes;
    }
    return alike;
}
#endif

#if ANYCL_PTX || ANYCL_SUB_GROUPS
#define ANYCL_UNROLL_STEPS ANYCL_UNROLL
#define ANYCL_SHUFFLE(type)                                                         \
    union {                                                                         \
        uint words[(sizeof(type) + 3) / 4];                                         \
        type whole;                                                                 \
    } moved = {{0}};                                                                \
    moved.whole = value;                                                            \
    ANYCL_UNROLL for (uint k = 0; k < (sizeof(type) + 3) / 4; ++k) moved.words[k] = \
        anycl_shuffle_word(moved.words[k], lane);                                   \
    return moved.whole;
#else
// Each unrolled copy of a barrier adds much to a CPU compiler's build time.
#define ANYCL_UNROLL_STEPS _Pragma("unroll 1")
#define ANYCL_SHUFFLE(type)                                         \
    scratch[anycl_work_item()] = value;                             \
    barrier(CLK_LOCAL_MEM_FENCE);                                   \
    value = scratch[anycl_warp() * ANYCL_WARP + lane % ANYCL_WARP]; \
    barrier(CLK_LOCAL_MEM_FENCE);                                   \
    return value;
#endif

// Redefine these two macros to give `combine` and the scans a first parameter, with its comma.
#define ANYCL_CONTEXT_PARAMETER
#define ANYCL_CONTEXT

// For any plain type and an associative `combine(earlier, later)`, this defines:
//   NAME_shuffle(scratch, value, lane)               the value of a lane, modulo the warp's size
//   NAME_warp_scan(scratch, value)                   an inclusive scan of the warp
//   NAME_group_scan(scratch, value, neutral, &all)   an exclusive scan of the work-group
#define ANYCL_DEFINE_SCANS(name, type, combine)                                                    \
    ANYCL_GROUP_INLINE type name##_shuffle(local type* scratch, type value,                        \
                                           uint lane){ANYCL_SHUFFLE(type)} ANYCL_GROUP_INLINE type \
        name##_warp_scan(ANYCL_CONTEXT_PARAMETER local type* scratch, type value) {                \
        ANYCL_UNROLL_STEPS for (uint distance = 1; distance < ANYCL_WARP; distance *= 2) {         \
            const type earlier = name##_shuffle(scratch, value, anycl_lane() - distance);          \
            if (anycl_lane() >= distance) value = combine(ANYCL_CONTEXT earlier, value);           \
        }                                                                                          \
        return value;                                                                              \
    }                                                                                              \
    ANYCL_GROUP_INLINE type name##_group_scan(ANYCL_CONTEXT_PARAMETER local type* scratch,         \
                                              type value, type neutral, type* all) {               \
        value = name##_warp_scan(ANYCL_CONTEXT scratch, value);                                    \
        const type in_warp = name##_shuffle(scratch, value, anycl_lane() - 1);                     \
        if (anycl_lane() == ANYCL_WARP - 1) scratch[anycl_warp()] = value;                         \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        type before = neutral;                                                                     \
        *all = scratch[0];                                                                         \
        ANYCL_UNROLL for (uint warp = 1; warp < ANYCL_WARPS; ++warp) {                             \
            if (warp == anycl_warp()) before = *all;                                               \
            *all = combine(ANYCL_CONTEXT * all, scratch[warp]);                                    \
        }                                                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        if (anycl_lane() > 0) before = combine(ANYCL_CONTEXT before, in_warp);                     \
        return before;                                                                             \
    }

#define ANYCL_PLUS(a, b) ((a) + (b))
ANYCL_DEFINE_SCANS(anycl_uint, uint, ANYCL_PLUS)
