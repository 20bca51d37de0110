// Linear interpolation in a table. Its coordinates have the type `anycl_ordered` of order.cl, and
// its values the type `anycl_sample`, which is the same or a complex pair of it.

// Returns the last position whose coordinate is not above `x`, which is within the table.
ANYCL_FUNCTION long anycl_interval_of(anycl_ordered x, global const anycl_ordered* xp, long last) {
    // The guess is right for evenly spaced coordinates, apart from rounding, so it is checked.
    const float share = (float)(x - xp[0]) / (float)(xp[last] - xp[0]);
    const long guess = min((long)(fmin(fmax(share, 0.0f), 1.0f) * last), last - 1);
    return x >= xp[guess] && x < xp[guess + 1] ? guess : anycl_search(xp + 1, last, x, true);
}

// Follows the line from (x0, y0) to (x1, y1). Where an infinity makes that NaN from one end, it may
// still have a value from the other, or be level.
ANYCL_FUNCTION anycl_ordered anycl_on_line(anycl_ordered x, anycl_ordered x0, anycl_ordered x1,
                                           anycl_ordered y0, anycl_ordered y1) {
    const anycl_ordered slope = (y1 - y0) / (x1 - x0);
    const anycl_ordered forwards = slope * (x - x0) + y0;
    if (!isnan(forwards)) return forwards;
    const anycl_ordered backwards = slope * (x - x1) + y1;
    return isnan(backwards) && y0 == y1 ? y0 : backwards;
}

ANYCL_FUNCTION anycl_sample anycl_interpolate(anycl_ordered x, global const anycl_ordered* xp,
                                              global const anycl_sample* fp, long last,
                                              anycl_sample left, anycl_sample right) {
    if (x < xp[0]) return left;
    if (x > xp[last]) return right;
    if (last == 0) return fp[0];
#if ANYCL_HAS_COMPLEX_SAMPLES
    if (isnan(x)) return (anycl_sample)(x, 0);
#else
    if (isnan(x)) return x;
#endif
    const long k = anycl_interval_of(x, xp, last);
    if (k == last || x == xp[k]) return fp[k];
#if ANYCL_HAS_COMPLEX_SAMPLES
    return (anycl_sample)(anycl_on_line(x, xp[k], xp[k + 1], fp[k].x, fp[k + 1].x),
                          anycl_on_line(x, xp[k], xp[k + 1], fp[k].y, fp[k + 1].y));
#else
    return anycl_on_line(x, xp[k], xp[k + 1], fp[k], fp[k + 1]);
#endif
}
