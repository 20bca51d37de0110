"""Cases for functions that build, cut and index arrays."""

OF_ANY_DTYPE = {
    "editing": """
        np.delete(A, [4, 1], axis=1), np.delete(a, slice(1, None, 3)), np.delete(A, 2, axis=0)
        np.insert(A, [4, 1], A[:, :2], axis=1), np.insert(a, 3, a[0])
        np.trim_zeros(A[1:2], axis=1), np.trim_zeros(a[6:12])
        np.fill_diagonal(A, A[3, :3].copy())
        np.{place,putmask}(A, a, a[:5])
    """,
    "choosing": """
        np.select([W, X > 2], [A, A[::-1]], a[0])
        np.choose(i % 4, A), np.choose(i % 2, [A, A[::-1]])
        np.piecewise(A, [W], [np.flip])
    """,
    "building": """
        np.block([[A, A[:, :1]], [a[:7]]]), np.dstack([A, A])
        np.resize(A, (5, 7)), np.diagflat(A[0])
        np.packbits(A, axis=0) -> TypeError if fc
        np.array_equiv(A[0], A[:1]), np.array_equiv(A, A[0])
    """,
    "padding": """
        np.pad(A[:2], 2, "{maximum,minimum,mean,median}", stat_length=2) ~
        np.pad(A[:1], (0, 4), "linear_ramp") ~
        np.pad(A[:1], 7, "{reflect,symmetric}", reflect_type="odd") ~
    """,
}

CASES = {
    "editing": """
        np.delete(X, -1, axis=1), np.delete(X, 7), np.delete(v, ix[2]), np.delete(v[0, ...], 0)
        np.delete(v, slice({None,2,0,-9}, 4)), np.delete(v, slice(None, 1, -1))
        np.delete(X, b, axis=1), np.delete(v, []), np.delete(v, [[0, 0], [-1, 2]])
        np.delete(F, 1, 0).strides, np.insert(F, 1, 0, 0).strides
        np.insert(F, [1, 2], 0, 0).strides
        np.delete(v, {6,-7,oob,1.0,w}) -> IndexError
        np.delete(v, {True,b[:5]}) -> ValueError
        np.delete(X, 0, axis=2) -> IndexError
        np.insert(M, 1, row[:3], axis=1), np.insert(M, [1], row[:3], axis=1)
        np.insert(M, -1, [[7], [8]], axis=0), np.insert(M, ix[2], 7.5, axis=1), np.insert(X, 24, v)
        np.insert(v, [6, 0, -6, 2, 2], [10, 20, 30, 40, 50]), np.insert(e, [0, 0], v[:2])
        np.insert(v, slice(None, None, -2), w[:3]), np.insert(v, [], 1), np.insert(i, ix, w[:3])
        np.insert(v, b, -1)
        np.insert(v, {7,-7,oob + 1}, 0) -> IndexError
        np.insert(v, [[1], [2]], 0) -> ValueError
        np.insert(v, [1, 2], [1, 2, 3]) -> ValueError
        np.insert(u, 1, 300) -> OverflowError
        np.trim_zeros(np.pad(fr, 2), trim="{f,b,FB}")
        np.trim_zeros(np.pad(M, 1)), np.trim_zeros(np.pad(T, 1), axis=(0, -1))
        np.trim_zeros(0 * v, "f"), np.trim_zeros(0 * M, axis=1), np.trim_zeros(e)
        np.trim_zeros(v, "x") -> ValueError
        np.fill_diagonal(M, 7), np.fill_diagonal(X.T, [1, 2, 3]), np.fill_diagonal(T[:, :2, :2], v)
        np.fill_diagonal(x.reshape(12, 2), {9,v[:3],x[::-1].copy()}, wrap=True)
        np.fill_diagonal(M, []), np.fill_diagonal(M[:0], 1), np.fill_diagonal(i.reshape(2, 3), 2.5)
        np.fill_diagonal({v,T}, 1) -> ValueError
        np.{place,putmask}(X.T, W, [1, 2, 3, 4, 5])
        np.{place,putmask}(v, b, 7), np.place(w, [0] * 6, []), np.putmask(i, b, [])
        np.{place,putmask}(X, W, X[::-1].copy())
        np.{place,putmask}(P, [1, 0, 1], P[:2].copy())
        np.{place,putmask}(v, b[:5], 1) -> ValueError
        np.{place,putmask}(i, b, v) -> TypeError
        np.place(v, b, []) -> ValueError
    """,
    "choosing": """
        np.select([v < 2, v < 4], [-v, 0.5], default=w), np.select([W, b], [1, w])
        np.select(W, X), np.select([F > 3], [F]).strides, np.select([b[0]], [v[0]], 2j)
        np.select([~b] + [b] * 29, [w] + [v] * 29)
        np.select([b], [v, w]) -> ValueError
        np.select([i], [v]) -> TypeError
        np.choose(i, [v, 2.5, X], mode="{wrap,clip}")
        np.choose(i, X, mode="{wrap,clip}")
        np.choose(b, [v, w], out=out(6, np.int32)), np.choose(ix, [10, 20, 30, 40, 50])
        np.choose(ix[:, None], np.arange(10).reshape(5, 2)), np.choose(ix[2], v)
        np.choose({neg,oob}, v) -> ValueError
        np.choose(b, []) -> ValueError
        np.choose(v, [v, w]) -> TypeError
        np.choose(b, [v, w], out=out(5, f4)) -> TypeError
        np.piecewise(w, [w < 1, w > 5], [np.negative, 7, np.sqrt]), np.piecewise(i, i > 0, [2.5])
        np.piecewise(w, [w > 0, w > 3, w > 99], [1, np.multiply, np.log], 3)
        np.piecewise(v[0], [v[0] < 0, v[0] > 0], [-1, np.negative]), np.piecewise(v, True, [5])
        np.piecewise(v, [b], [1, 2, 3]) -> ValueError
    """,
    "building": """
        np.block([[M, S], [v[:4], 1, 2, 3]]), np.block([v, 1]), np.block(v)
        np.block([[[v]], [[w]]]), np.block([T, T[..., :1]]), np.block([[F], [F]]).strides
        np.block([[v], w]) -> ValueError
        np.block([[v], []]) -> ValueError
        np.block([[M], [v]]) -> ValueError
        np.block([(v, v)]) -> TypeError
        np.dstack([v, i]), np.dstack([T, T[..., 0]]), np.dstack([v[0], 2])
        np.resize(M.T, {5,12,24,29,0,()}), np.resize(e, (2, 2))
        np.resize(v, -1) -> ValueError
        np.diagflat(S.T, k=-1)
        np.packbits(np.tile(W, 3), axis=1, bitorder="little"), np.packbits(W), np.packbits(i * 256)
        np.packbits(B[::-1]), np.packbits(b[0]), np.packbits(W[:0], axis=1)
        np.unpackbits(u.reshape(2, 3), axis=0, count={5,16,19,0,-3,-16}, bitorder="little")
        np.unpackbits(u[::-2]), np.unpackbits(u[1]), np.unpackbits(u[:0], count=0)
        np.{packbits,unpackbits}(u, bitorder="middle") -> ValueError
        np.unpackbits(u, count=-49) -> ValueError
        np.unpackbits(i) -> TypeError
        np.ix_(ix, b, [], [1, 0]), X[np.ix_([3, 0], b)]
        np.ix_(M) -> ValueError
        np.{tril_indices_from,triu_indices_from}(X, k=1), np.diag_indices_from(T[:, :2, :2])
        np.{tril_indices_from,triu_indices_from,diag_indices_from}(v) -> ValueError
        np.diag_indices_from(M) -> ValueError
        np.apply_along_axis(np.sum, 1, T), np.apply_along_axis(np.diff, 0, M, n=2)
        np.apply_along_axis(np.outer, 0, M, v), np.apply_along_axis(len, -1, M)
        np.apply_along_axis(np.max, 0, v)
        np.apply_along_axis(np.sum, 0, M[:, :0]) -> ValueError
        np.apply_over_axes(np.sum, T, (0, -1)), np.apply_over_axes(np.cumsum, M, 1)
        np.apply_over_axes(lambda a, axis: a.sum(), T, 0) -> ValueError
    """,
    "padding": """
        np.pad(M, ((1, 2), (3, 0)), "linear_ramp", end_values=((5, -1), (2.5, 0)))
        np.pad(i.reshape(2, 3), 4, "linear_ramp")
        np.pad(S, (1, 2), "{maximum,minimum,mean,median}", stat_length=((1, 2), (9, 2)))
        np.pad(i, 1, "{mean,median}")
        np.pad(w, (13, 2), "{reflect,symmetric}", reflect_type="odd")
        np.pad(v[:1], 3, "{reflect,wrap}"), np.pad(M[:0], ((0, 0), (1, 2)), "edge")
        np.pad(M, 1, "empty")[1:-1, 1:-1], np.pad(F, 1).strides, np.pad(v[0], 2)
        np.pad(v, ix[:2], constant_values=w.min()), np.pad(P, 1, "wrap")
        np.pad(M, 1, lambda line, width, axis, named: line[: width[0]].fill(named["k"] + axis), k=7)
        np.pad(v, 1, "maximum", stat_length={0,-1}) -> ValueError
        np.pad(v, 1, "wrap", reflect_type="odd") -> ValueError
        np.pad(v, 1, "around") -> ValueError
        np.pad(e, 1, "mean") -> ValueError
    """,
    "views": """
        np.atleast_3d(v[0, ...], v, X, T), np.atleast_3d(v)
        np.rollaxis(T, {0,2,-2}, start=3), np.rollaxis(T, 2, start=-2), np.rollaxis(T, 1)
        np.rollaxis(T, 0, 4) -> IndexError
        np.rot90(T, k={-1,0,1,6}, axes=(2, 0)), np.rot90(M)
        np.rot90(v) -> ValueError
        np.rot90(T, 1, (0, -3)) -> ValueError
        np.rot90(T, 1, (0, 1, 2)) -> ValueError
        np.{hsplit,vsplit,dsplit}(T, [1, 2]), np.hsplit(v, 3)
        np.{vsplit,dsplit}(v, 2) -> ValueError
        np.unstack(T, axis=-1), np.unstack(v)
        np.unstack(v[0, ...]) -> ValueError
        np.lib.stride_tricks.sliding_window_view(X.T, (2, 3))
        np.lib.stride_tricks.sliding_window_view(T, (2, 2, 1), axis=(-1, -1, 0))
        np.lib.stride_tricks.sliding_window_view(v, {0,6})
        np.lib.stride_tricks.sliding_window_view(v, 3).mean(axis=-1)
        np.lib.stride_tricks.sliding_window_view(v, 2, writeable=True)[::3] = 0; v
        is_sub(np.lib.stride_tricks.sliding_window_view(sub(v), 2, subok=True))
        np.lib.stride_tricks.sliding_window_view(v, {7,-1}) -> ValueError
        np.lib.stride_tricks.sliding_window_view(X, 2) -> ValueError
        np.shares_memory(X[:, 0], X[:, 1]), np.shares_memory(X[0], X[:, 1]), np.shares_memory(v, w)
        np.shares_memory(z.real, z.imag), np.shares_memory(v[:0], v), np.shares_memory(v, [1])
        np.shares_memory(v, v, max_work=0) -> RuntimeError
        np.array_equiv(v, np.tile(v, (2, 1))), np.array_equiv(v, w), np.array_equiv(v, M)
        np.common_type(h).__name__, np.common_type(h, v).__name__, np.common_type(i, z).__name__
        np.common_type(b) -> TypeError
    """,
}
