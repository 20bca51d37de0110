"""Cases for the ufuncs' methods and keywords, and for elementwise functions that are not ufuncs."""

OF_ANY_DTYPE = {
    "ufunc methods": """
        np.{fmax,minimum,logical_xor}.reduce(A, axis=1) ~
        np.{fmin,maximum,logical_or}.accumulate(A, axis=1) ~
        np.{add,fmax}.reduceat(a, [0, 6, 8, 8, 2, 23]) ~
        np.{bitwise_and,bitwise_or,bitwise_xor}.reduce(A, None) -> TypeError if fc
        np.{gcd,lcm}.accumulate(A[0]) -> TypeError if bfc
        np.subtract.{reduce,accumulate}(A[:2], axis=1) -> TypeError if b
        np.{add,maximum,less}.at(A, [0, 3, 0], A[0]); A ~
        np.fix(a) -> TypeError if c
    """,
}

CASES = {
    "ufunc methods": """
        np.{hypot,logaddexp}.reduce(M, axis=(1, 0))
        np.hypot.reduce(M, 1, keepdims=True, initial=2, where=M > 4)
        np.subtract.reduce(M, 1, keepdims=True, initial=2, where=M > 4)
        np.{subtract,maximum}.reduce(w, dtype=np.int32)
        np.subtract.reduce(f4([1.5, 2.75]) + 0 * v[:2], out=out((), np.int32))
        np.subtract.reduce(M, ()), np.subtract.reduce(M, (), initial=1)
        np.subtract.reduce(v[0], None)
        np.{subtract,fmax}.reduce(e, initial=3)
        np.{subtract,fmax}.reduce(e) -> ValueError
        np.{subtract,fmax}.reduce(v, where=b) -> ValueError
        np.{logaddexp,hypot,logical_xor}.reduce(e)
        np.subtract.reduce(M, None) -> ValueError
        np.subtract.reduce(M, 2) -> IndexError
        np.{equal,less}.reduce(v) -> TypeError
        np.divide.reduce(i, dtype=np.int32) -> TypeError
        np.bitwise_and.reduce(u, where=b), np.bitwise_and.reduce(u[:0])
        np.logical_and.reduce(b[2:4], initial=False)
        np.{equal,not_equal}.accumulate(b)
        np.{hypot,logaddexp2,divide}.accumulate(-w)
        np.subtract.accumulate(M.T, axis=1)
        np.subtract.accumulate(k8, dtype=np.int16), np.subtract.accumulate(k8, out=out(6, np.int16))
        np.{subtract,maximum}.accumulate(e)
        np.maximum.accumulate(M, (0, 1)) -> ValueError
        np.maximum.accumulate(v[0, ...]) -> TypeError
        np.add.reduceat(M, [0, 3, 1], axis=1), np.add.reduceat(M, ix[1:])
        np.add.reduceat(w, ix, dtype=np.int32), np.add.reduceat(w, ix, out=out(3, f4))
        np.subtract.reduceat(w, [0, 4, 1])
        np.add.reduceat(v, []), np.add.reduceat(M[:, :0], [1])
        np.add.reduceat(v, {oob,neg}) -> IndexError
        np.add.reduceat(v, v) -> TypeError
        np.add.reduceat(v, [[1]]) -> ValueError
        np.add.at(v, [0, -6, 2, 0], w[:4]); v
        np.add.at(v, ix[[0, 0, 1]], v[:3]); v
        np.subtract.at(M, ([0, 2, 0], [[1], [1]]), w[:3]); M
        np.add.at(F, (1, [3, 3]), w[:2]); np.add.at(F.T[::2], [1, 1], w[:3]); F
        np.add.at(T, (slice(None), [1, 1], None), row); T
        np.add.at(T, ([1, 1], Ellipsis, 2), w[:3]); T
        np.add.at(M, (b[:3], [1, 1]), w[0]); M
        np.add.at(v, {b,slice(1),(),2,[]}, w[0]); v
        np.{negative,square}.at(w, [0, 1, 0, 0]); w
        np.{add,maximum}.at(u, [1, 1, 3], 300); u
        np.add.at(i, [0, 0], f4(-1.75)); i
        np.add.at(v, {oob,v}, 1) -> IndexError
        np.add.at(M, ([0, 1], [0, 1, 2]), 1) -> IndexError
        np.add.at(v, {ix,b}, w) -> ValueError
        np.bitwise_or.at(v, ix, 1) -> TypeError
    """,
    "ufunc keywords": """
        np.add(k8, k8, signature="hh->h"), np.add(k8, 1, signature=(None, None, f4))
        np.add(v, v, signature="ii->i") -> TypeError
        np.fix(fr, out=out(4, f4))
        np.i0({w,fr,h[:2]})
        np.i0(z) -> TypeError
        np.real_if_close(z), np.real_if_close(z, tol=1e8)
        np.real_if_close(z[2:]), np.real_if_close(v)
    """,
}
