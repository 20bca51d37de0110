// Sums the products of a vector of taps with each window of a signal. A work-item keeps the sums of
// WIDTH neighbouring windows in registers, so that each tap, and each element that it loads, serves
// many products. A GPU's work-group first stages its part of both vectors in local memory.
//
// The signal is not padded with zeros, as their products with an infinite tap would be NaN.

#define TILE (GROUP * WIDTH)

#if defined(IS_BOOLEAN)
#define ADD(a, b) (a | b)
#define MULTIPLY_ADD(sum, a, b) (sum | (a && b))
#elif defined(IS_INTEGER)
#define ADD(a, b) (T)(a + b)
// The unsigned factor keeps narrow types from overflowing as int.
#define MULTIPLY_ADD(sum, a, b) (T)(sum + 1u * a * b)
#elif defined(IS_REAL)
#define ADD(a, b) (a + b)
#define MULTIPLY_ADD(sum, a, b) (sum + a * b)
#else
#define ADD(a, b) (a + b)
#define MULTIPLY_ADD(sum, a, b) (sum + a * b.xx + a.yx * (T)(-b.y, b.y))
#endif

#if ANYCL_GPU
#define SPACE local
#define INDEX int
// A GPU keeps an array in registers only if all its indices are constants.
#define ANYCL_UNROLL_ON_GPU ANYCL_UNROLL
#else
#define SPACE global
#define INDEX long
#define ANYCL_UNROLL_ON_GPU
#endif

// Adds the products of `count` taps to the totals. Tap k meets `signal[origin + k + i]` in window
// i. `position` is the place of `signal[origin]` in the whole signal, which has `size` elements.
ANYCL_FUNCTION void anycl_add_block(T* totals, SPACE const T* signal, INDEX origin, long position,
                                    long size, SPACE const T* taps, INDEX stride, int count) {
    // The elements k + i exist from `begin` up to `end`.
    const int begin = (int)clamp(-position, 0L, (long)(BLOCK + WIDTH));
    const int end = (int)clamp(size - position, 0L, (long)(BLOCK + WIDTH));
    const int inside_end = min(count, end - (WIDTH - 1));

    T sums[WIDTH];
    ANYCL_UNROLL for (int i = 0; i < WIDTH; ++i) sums[i] = (T)(0);
    int k = begin;
    for (; k + UNROLLED_TAPS <= inside_end; k += UNROLLED_TAPS) {
        SPACE const T* window = signal + (origin + k);
        ANYCL_UNROLL for (int j = 0; j < UNROLLED_TAPS; ++j) {
            const T tap = taps[(k + j) * stride];
            ANYCL_UNROLL for (int i = 0; i < WIDTH; ++i) {
                sums[i] = MULTIPLY_ADD(sums[i], window[i + j], tap);
            }
        }
    }
#if UNROLLED_TAPS > 1
    for (; k < inside_end; ++k) {
        const T tap = taps[k * stride];
        ANYCL_UNROLL for (int i = 0; i < WIDTH; ++i) {
            sums[i] = MULTIPLY_ADD(sums[i], signal[origin + k + i], tap);
        }
    }
#endif
    ANYCL_UNROLL for (int i = 0; i < WIDTH; ++i) totals[i] = ADD(totals[i], sums[i]);
    if (begin == 0 && k == count) return;

    // The taps before `begin`, and those from k on, lie inside the signal for only some windows.
    ANYCL_UNROLL_ON_GPU for (int i = 0; i < WIDTH; ++i) {
        const int last = min(count, end - i);
        T sum = (T)(0);
        for (int j = max(begin - i, 0); j < min(begin, last); ++j)
            sum = MULTIPLY_ADD(sum, signal[origin + j + i], taps[j * stride]);
        for (int j = k; j < last; ++j)
            sum = MULTIPLY_ADD(sum, signal[origin + j + i], taps[j * stride]);
        totals[i] = ADD(totals[i], sum);
    }
}

// Each split of the taps has `groups` work-groups.
kernel void anycl_sliding_sums(global const T* signal, global const T* taps, global T* results,
                               anycl_sliding_plan plan, long groups) {
    const long split = anycl_group_id() / groups;
    const long group = anycl_group_id() - split * groups;
    const long taps_begin = split * plan.taps_per_split;
    const long taps_end = min(taps_begin + plan.taps_per_split, plan.taps_size);
    signal += plan.signal_offset;
    taps += plan.taps_offset;
    results += split * plan.count;
    T totals[WIDTH];

#if ANYCL_GPU
    local T staged_signal[TILE + BLOCK];
    local T staged_taps[BLOCK];
    const int item = get_local_id(0);
    const long window = group * TILE;
    ANYCL_UNROLL for (int i = 0; i < WIDTH; ++i) totals[i] = (T)(0);

    for (long tap = taps_begin; tap < taps_end; tap += BLOCK) {
        const int count = (int)min((long)BLOCK, taps_end - tap);
        const long position = plan.first + window + tap;
        const int begin = (int)clamp(-position, 0L, (long)(TILE + BLOCK));
        const int end = (int)clamp(plan.signal_size - position, 0L, (long)(TILE + count - 1));
        if (begin >= end) continue;
        ANYCL_UNROLL for (int i = 0; i < TILE + BLOCK; i += GROUP) {
            const int at = i + item;
            if (begin <= at && at < end) staged_signal[at] = signal[position + at];
        }
        for (int i = item; i < count; i += GROUP)
            staged_taps[i] = taps[(tap + i) * plan.taps_stride];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (window + item * WIDTH < plan.count) {
            anycl_add_block(totals, staged_signal, item * WIDTH, position + item * WIDTH,
                            plan.signal_size, staged_taps, 1, count);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    // The totals pass through local memory, so that neighbouring work-items store neighbours.
    ANYCL_UNROLL for (int i = 0; i < WIDTH; ++i) staged_signal[item * WIDTH + i] = totals[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    const int windows = (int)min((long)TILE, plan.count - window);
    ANYCL_UNROLL for (int i = 0; i < TILE; i += GROUP) {
        if (i + item < windows) results[window + i + item] = staged_signal[i + item];
    }
#else
    const long tiles_each = (plan.tiles + groups - 1) / groups;
    const long windows_end = min((group + 1) * tiles_each * TILE, plan.count);
    for (long window = group * tiles_each * TILE; window < windows_end; window += TILE) {
        ANYCL_UNROLL for (int i = 0; i < WIDTH; ++i) totals[i] = (T)(0);
        for (long tap = taps_begin; tap < taps_end; tap += BLOCK) {
            const long position = plan.first + window + tap;
            if (position >= plan.signal_size || position + BLOCK + WIDTH < 0) continue;
            anycl_add_block(totals, signal, position, position, plan.signal_size,
                            taps + tap * plan.taps_stride, plan.taps_stride,
                            (int)min((long)BLOCK, taps_end - tap));
        }
        const int windows = (int)min((long)WIDTH, plan.count - window);
        for (int i = 0; i < windows; ++i) results[window + i] = totals[i];
    }
#endif
}
