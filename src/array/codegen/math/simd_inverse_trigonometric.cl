// These are the inverse trigonometric functions and hypot() for a real type T, with the macros of
// simd_exponential.cl.

// Returns eighths * pi / 4 + angle + tail, where the tail is small.
ANYCL_SIMD T simd_add_eighths(T eighths, T angle, T tail) {
    return simd_fma(eighths, K(HALF_PI) / 2, angle) + simd_fma(eighths, K(HALF_PI_LOW) / 2, tail);
}

ANYCL_SIMD T simd_atan2(T y, T x) {
    const bool is_steep = simd_fabs(y) > simd_fabs(x);
    const T smaller = simd_fabs(is_steep ? x : y);
    const T larger = simd_fabs(is_steep ? y : x);
    // Near the diagonal, the point is turned back by an eighth of a turn. Halving a large one keeps
    // the sum finite.
    const bool are_equal = smaller == larger;
    const bool is_diagonal = (smaller + smaller > larger) | (smaller == INFINITY);
    const T scale = larger > 1 ? (T)0.5f : (T)1;
    const T ratio = (is_diagonal ? (smaller - larger) * scale : smaller) /
                    (is_diagonal ? simd_fma(smaller, scale, larger * scale) : larger);

    const bool is_left = (S)simd_bits(x) < 0;
    T eighths = is_diagonal ? (T)1 : is_steep ? (T)2 : (T)0;
    eighths = is_left ? 4 - eighths : eighths;
    const T s = are_equal ? 0 : is_steep != is_left ? -ratio : ratio;
    const T angle = simd_add_eighths(eighths, s, s * s * s * simd_atan_polynomial(s * s));
    return ((x == x) & (y == y)) ? simd_copysign(angle, y) : NAN;
}

ANYCL_SIMD T simd_atan(T x) { return simd_atan2(x, (T)1); }

// Returns an angle as the sum of the result and the tail. It is asin(size) up to a size of 1/2, and
// acos(size) above it.
ANYCL_SIMD T simd_smaller_arc(T size, T* tail) {
    const bool is_large = size > 0.5f;
    const T z = is_large ? simd_fma(size, (T)-0.5f, (T)0.5f) : size * size;
    const T root = 2 * simd_sqrt(z);
    const T head = is_large ? root : size;
    *tail = head * z * simd_asin_polynomial(z);
    return head;
}

ANYCL_SIMD T simd_asin(T x) {
    const T size = simd_fabs(x);
    T tail;
    const T head = simd_smaller_arc(size, &tail);
    const T angle = size > 0.5f ? simd_add_eighths((T)2, -head, -tail) : head + tail;
    return size <= 1 ? simd_copysign(angle, x) : NAN;
}

ANYCL_SIMD T simd_acos(T x) {
    const T size = simd_fabs(x);
    T tail;
    const T head = simd_smaller_arc(size, &tail);
    const T eighths = size <= 0.5f ? (T)2 : x < 0 ? (T)4 : (T)0;
    const T sign = (size > 0.5f) == (x < 0) ? (T)-1 : (T)1;
    const T angle = simd_add_eighths(eighths, sign * head, sign * tail);
    return size <= 1 ? angle : NAN;
}

ANYCL_SIMD T simd_hypot(T x, T y) {
    const bool is_steep = simd_fabs(y) > simd_fabs(x);
    const T larger = simd_fabs(is_steep ? y : x);
    const T shrunk = 1 / (K(LARGE) * K(LARGE));
    const T scale = larger > K(LARGE) ? shrunk : larger < 1 / K(LARGE) ? 1 / shrunk : 1;
    const T unscale = larger > K(LARGE) ? 1 / shrunk : larger < 1 / K(LARGE) ? shrunk : 1;
    const T first = larger * scale;
    const T second = (is_steep ? x : y) * scale;
    const T length = simd_sqrt(simd_fma(first, first, second * second)) * unscale;
    const bool is_infinite = (simd_fabs(x) == INFINITY) | (simd_fabs(y) == INFINITY);
    return is_infinite ? INFINITY : length == length ? length : NAN;
}
