"""Cases for evenly spaced numbers, printing and files."""

OF_ANY_DTYPE = {}

CASES = {
    "ranges": """
        np.linspace(v.min(), v.max(), 6)
        np.linspace(v[:2], M[:, :2] + 9, num=4, endpoint=False, retstep=True, axis=-1)
        np.linspace(w[1], 7, 4, dtype=np.int32)
        np.linspace(v[0], 2, 1, retstep=True), np.linspace(v[0], 2, 0)
        np.linspace(z[0], z[1], 3)
        np.linspace(v[0], 2, -1) -> ValueError
        np.logspace(v[:2], 3, num=3, endpoint=False, base=2, dtype=np.float16, axis=1)
        np.logspace(v[0], 3, 3, base=v[1:3])
        np.geomspace(-v[:2], -16 * v[:2], num=4, endpoint=False, dtype=np.float16, axis=1)
        np.geomspace(v[0], v[3], 3)
        np.geomspace(fr, 2) -> ValueError
        np.{isposinf,isneginf}(X, out=out((4, 6), bool))
    """,
    "printing": """
        np.array2string(M, precision=1, threshold=3, edgeitems=1)
        np.{array_repr,array_str}(w / 7e5, precision=2, suppress_small=True)
        np.{array_repr,array_str}(ramp.reshape(10, 100, 100), max_line_width=40)
    """,
}
