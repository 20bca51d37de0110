// This describes a launch of either kernel for sliding sums. Each split of the taps has work-groups
// of its own, and a row of the results.

typedef struct {
    long signal_offset;
    long signal_size;
    long taps_offset;
    long taps_stride;
    long taps_size;
    long first;
    long count;
    long tiles;
    long taps_per_split;
} anycl_sliding_plan;
