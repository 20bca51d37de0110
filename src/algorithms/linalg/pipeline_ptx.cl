// These are the PTX instructions of the pipelined product, which need compute capability 8.0. They
// address local memory by 32-bit byte offsets.

// Starts to copy `size` bytes, which is 4 or 16. Both addresses must be multiples of it.
ANYCL_INLINE void anycl_copy_async(uint to, global const T* from, int size) {
    if (size == 16)
        __asm__ volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"(to), "l"(from));
    else
        __asm__ volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], 4;" ::"r"(to), "l"(from));
}

// Reads only the first `valid` bytes, and fills the rest with zeros.
ANYCL_INLINE void anycl_copy_padded_async(uint to, global const T* from, int size, int valid) {
    if (size == 16) {
        __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from),
                         "r"(valid));
    } else {
        __asm__ volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(to), "l"(from),
                         "r"(valid));
    }
}

// Makes a group of the copies that this work-item has started since the last call.
ANYCL_INLINE void anycl_commit_copies(void) {
    __asm__ volatile("cp.async.commit_group;" ::: "memory");
}

// Waits until only this work-item's latest `pending` groups of copies can be incomplete.
#define ANYCL_AWAIT_COPIES(pending) \
    __asm__ volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory")

// Returns a value of which the compiler knows no bits. Otherwise it would turn the addition of a
// constant into an OR, which cannot become part of a load instruction.
ANYCL_INLINE uint anycl_opaque(uint value) {
    __asm__("mov.b32 %0, %0;" : "+r"(value));
    return value;
}

ANYCL_INLINE float4 anycl_load_float4(uint from) {
    float a, b, c, d;
    __asm__ volatile("ld.shared.v4.f32 {%0, %1, %2, %3}, [%4];"
                     : "=f"(a), "=f"(b), "=f"(c), "=f"(d)
                     : "r"(from)
                     : "memory");
    return (float4)(a, b, c, d);
}

// Loads four matrices of 8 rows of 16 bytes. Each lane names one row, and gets a word of each
// matrix.
ANYCL_INLINE uint4 anycl_load_matrices(uint row, bool transposes) {
    uint a, b, c, d;
    if (transposes) {
        __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                         : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                         : "r"(row)
                         : "memory");
    } else {
        __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                         : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                         : "r"(row)
                         : "memory");
    }
    return (uint4)(a, b, c, d);
}

#if ANYCL_ELEMENT_SIZE == 8
ANYCL_INLINE double anycl_load_factor(uint from) {
    double factor;
    __asm__ volatile("ld.shared.f64 %0, [%1];" : "=d"(factor) : "r"(from) : "memory");
    return factor;
}
#else
ANYCL_INLINE uint anycl_load_factor(uint from) {
    uint bits;
    __asm__ volatile("ld.shared.b32 %0, [%1];" : "=r"(bits) : "r"(from) : "memory");
    return bits;
}
#endif

ANYCL_INLINE uint anycl_round_to_tf32(uint bits) {
    uint rounded;
#if ANYCL_COMPUTE_CAPABILITY >= 90
    __asm__("cvt.rn.tf32.f32 %0, %1;" : "=r"(rounded) : "f"(as_float(bits)));
#else
    __asm__("cvt.rna.tf32.f32 %0, %1;" : "=r"(rounded) : "f"(as_float(bits)));
#endif
    return rounded;
}

ANYCL_INLINE uint anycl_round_to_halves(float low, float high) {
    uint pair;
    __asm__("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
    return pair;
}

// A warp adds the product of 16 rows and 8 columns to its sums. Each lane has two sums in an upper
// row, and two in the row that is 8 lower. `left` holds the factors of the first and then of the
// second row.
#if ANYCL_ELEMENT_SIZE == 8
ANYCL_INLINE void anycl_mma(double* upper, double* lower, const double* left, const double* right) {
#if ANYCL_COMPUTE_CAPABILITY >= 90
    __asm__ volatile(
        "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
        "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+d"(upper[0]), "+d"(upper[1]), "+d"(lower[0]), "+d"(lower[1])
        : "d"(left[0]), "d"(left[1]), "d"(right[0]));
#else
    __asm__ volatile(
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%4}, {%6}, {%0, %1};\n"
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2, %3}, {%5}, {%6}, {%2, %3};"
        : "+d"(upper[0]), "+d"(upper[1]), "+d"(lower[0]), "+d"(lower[1])
        : "d"(left[0]), "d"(left[1]), "d"(right[0]));
#endif
}
#else
#if ANYCL_ELEMENT_SIZE == 2
#define ANYCL_MMA_FORM "m16n8k16.row.col.f32.f16.f16.f32"
#else
#define ANYCL_MMA_FORM "m16n8k8.row.col.f32.tf32.tf32.f32"
#endif
ANYCL_INLINE void anycl_mma(float* upper, float* lower, const uint* left, const uint* right) {
    __asm__ volatile("mma.sync.aligned." ANYCL_MMA_FORM
                     " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+f"(upper[0]), "+f"(upper[1]), "+f"(lower[0]), "+f"(lower[1])
                     : "r"(left[0]), "r"(left[2]), "r"(left[1]), "r"(left[3]), "r"(right[0]),
                       "r"(right[1]));
}
#endif
