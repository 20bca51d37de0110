// This is the code that the kernels of the factorisations share. T is the type of an element, and P
// that of its parts. A work-group consists of teams of ANYCL_TEAM work-items, and each team has a
// task of its own, so that small matrices fill work-groups too. A team without a task must still
// reach each barrier.
//
// Most of these kernels run in a few warps, whose time goes by the number of their instructions. So
// a loop over columns stays rolled, and shifts a work-item's registers to bring the next column to
// the front. Unrolled, it would be fetched from memory to be run once.

#define ANYCL_TEAMS (ANYCL_GROUP / ANYCL_TEAM)
#define ANYCL_ROLLED _Pragma("unroll 1")

ANYCL_GROUP_INLINE int anycl_team(void) { return anycl_work_item() / ANYCL_TEAM; }
ANYCL_GROUP_INLINE int anycl_member(void) { return anycl_work_item() % ANYCL_TEAM; }
ANYCL_GROUP_INLINE long anycl_team_task(void) {
    return (long)anycl_group_id() * ANYCL_TEAMS + anycl_team();
}

// This says where a stack of matrices lies in its memory, in elements.
typedef struct {
    long first;
    long matrix_stride;
    long row_stride;
    long column_stride;
} anycl_layout;

typedef struct {
    global T* corner;
    long row_stride;
    long column_stride;
} anycl_matrix;

ANYCL_GROUP_INLINE anycl_matrix anycl_matrix_of(global T* memory, anycl_layout layout, long index) {
    const anycl_matrix matrix = {memory + layout.first + index * layout.matrix_stride,
                                 layout.row_stride, layout.column_stride};
    return matrix;
}

// A stride that is known to be 1 saves the arithmetic on addresses.
ANYCL_GROUP_INLINE anycl_matrix anycl_column_major(global T* memory, anycl_layout layout,
                                                   long index) {
    layout.row_stride = 1;
    return anycl_matrix_of(memory, layout, index);
}

#define ANYCL_AT(matrix, row, column) \
    (matrix).corner[(row) * (matrix).row_stride + (column) * (matrix).column_stride]

// Returns the part of a matrix that starts at this element.
ANYCL_GROUP_INLINE anycl_matrix anycl_part_from(anycl_matrix matrix, long row, long column) {
    matrix.corner = &ANYCL_AT(matrix, row, column);
    return matrix;
}

#if ANYCL_IS_COMPLEX

ANYCL_GROUP_INLINE T anycl_from_real(P a) { return (T)(a, 0); }
ANYCL_GROUP_INLINE P anycl_real(T a) { return a.x; }
ANYCL_GROUP_INLINE P anycl_imag(T a) { return a.y; }
ANYCL_GROUP_INLINE T anycl_conjugate(T a) { return (T)(a.x, -a.y); }
ANYCL_GROUP_INLINE P anycl_modulus(T a) { return hypot(a.x, a.y); }
// This is cheaper than the modulus, and within a factor of 1.5 of it.
ANYCL_GROUP_INLINE P anycl_size(T a) { return fabs(a.x) + fabs(a.y); }
ANYCL_GROUP_INLINE T anycl_times(T a, T b) {
    return (T)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
// Returns a - b * c, in a form that contracts to four multiply-adds.
ANYCL_GROUP_INLINE T anycl_less_product(T a, T b, T c) {
    return (T)(a.x - b.x * c.x + b.y * c.y, a.y - b.x * c.y - b.y * c.x);
}
// The square of the modulus could overflow, so it is not formed.
ANYCL_GROUP_INLINE T anycl_reciprocal(T a) {
    const T unit = anycl_conjugate(a) / fmax(fabs(a.x), fabs(a.y));
    return unit / anycl_times(a, unit).x;
}

#else

ANYCL_GROUP_INLINE T anycl_from_real(P a) { return a; }
ANYCL_GROUP_INLINE P anycl_real(T a) { return a; }
ANYCL_GROUP_INLINE P anycl_imag(T a) { return 0; }
ANYCL_GROUP_INLINE T anycl_conjugate(T a) { return a; }
ANYCL_GROUP_INLINE P anycl_modulus(T a) { return fabs(a); }
ANYCL_GROUP_INLINE P anycl_size(T a) { return fabs(a); }
ANYCL_GROUP_INLINE T anycl_times(T a, T b) { return a * b; }
ANYCL_GROUP_INLINE T anycl_less_product(T a, T b, T c) { return a - b * c; }
ANYCL_GROUP_INLINE T anycl_reciprocal(T a) { return 1 / a; }

#endif

ANYCL_GROUP_INLINE T anycl_conjugate_if(int conjugates, T a) {
    return conjugates ? anycl_conjugate(a) : a;
}

// A division takes dozens of instructions, so a divisor that serves many is prepared once. It is
// multiplied by `scale` to keep its reciprocal in range.
typedef struct {
    T scaled;
    T reciprocal;
    T scale;
} anycl_divisor;

ANYCL_GROUP_INLINE anycl_divisor anycl_divisor_of(T number) {
    const P size = anycl_size(number);
    const P scale = size < 0x1p-100f ? 0x1p60f : size > 0x1p100f ? 0x1p-60f : 1;
    const anycl_divisor divisor = {number * scale, anycl_reciprocal(number * scale),
                                   anycl_from_real(scale)};
    return divisor;
}

// The correction makes a quotient exact where it can be, so that equal rows cancel completely.
ANYCL_GROUP_INLINE T anycl_over(T number, anycl_divisor divisor) {
    const T scaled = number * anycl_real(divisor.scale);
    const T rough = anycl_times(scaled, divisor.reciprocal);
    const T remainder = anycl_less_product(scaled, rough, divisor.scaled);
    const T corrected = rough + anycl_times(remainder, divisor.reciprocal);
    return isnan(anycl_size(corrected)) ? rough : corrected;
}
