// Householder's reflection for a column, and what it does to the later ones, follow from two rows
// of numbers: the column's dot products with those columns below the diagonal, and the diagonal's
// own row. So one sum over all rows serves a whole step.
//
// The host has scaled the columns, so that no sum of squares overflows.

// This is I - tau v v^H. It turns the column into `diagonal`, followed by zeros. The vector v
// starts with a one, and its rest is the column's times `scale`.
typedef struct {
    T tau;
    T scale;
    T diagonal;
} anycl_reflection;

ANYCL_GROUP_INLINE anycl_reflection anycl_reflection_for(T head, P squares_below) {
    // A sum this small has lost digits to underflow. Its terms are far below the rounding errors of
    // the scaled column, and count as zeros. The host notices that by the tiny diagonal.
    const P modulus = anycl_modulus(head);
    const P squares = modulus * modulus + squares_below;
    const bool is_reduced = squares_below == 0 || squares < ANYCL_TINY;
    anycl_reflection reflection = {(T)0, (T)0, head};
    if (is_reduced && anycl_imag(head) == 0) return reflection;
    const P length = is_reduced ? modulus : sqrt(squares);
    const P diagonal = -copysign(length, anycl_real(head));
    reflection.diagonal = anycl_from_real(diagonal);
    reflection.tau = (reflection.diagonal - head) / diagonal;
    if (!is_reduced) reflection.scale = anycl_reciprocal(head - reflection.diagonal);
    return reflection;
}

// Returns the multiple of v that the reflection's adjoint subtracts from a later column.
ANYCL_GROUP_INLINE T anycl_weight_for(anycl_reflection reflection, T beside_head, T dot_below) {
    const T dot = beside_head + anycl_times(anycl_conjugate(reflection.scale), dot_below);
    return anycl_times(anycl_conjugate(reflection.tau), dot);
}
