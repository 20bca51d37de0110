"""Cases for einsum and the other products."""

OF_ANY_DTYPE = {
    "contractions": """
        np.einsum("ij,ij->i", A[:1], A[:1, ::-1])
        np.einsum("ij,kj", W.astype(A.dtype), A[:1].repeat(2, 0)) ~
        np.einsum("i,j,k->j", A[0], A[0], A[0])
        np.kron(A[0], A) ~
        np.cross(A[0, :3], A[0, 3:]) -> TypeError if b
        np.vecmat(A[0, :4], W.astype(A.dtype)) ~
    """,
}

CASES = {
    "contractions": """
        np.einsum("ij,jk->ik", S, M)
        np.einsum(" ij , jk ", S, M)
        np.einsum("Ba,aA", S, M)
        np.einsum("ij,jk->ki", S, F)
        np.einsum(b"ii", S)
        np.einsum("ii->i", S)
        np.einsum("ii->i", S)[...] = 9; S
        np.einsum("ij->ji", M, dtype=np.complex64, order="C")
        np.einsum("i...i->...i", T[:, :, :2])
        np.einsum("ij->i", M[:, :1])
        np.einsum("", v[0, ...])
        np.einsum("...j,...j", T, row)
        np.einsum("i...,i...->...", T[:1], T)
        np.einsum("ij,ij->j", M[:1], M)
        np.einsum("i,j", v, w)
        np.einsum(",i", f4(2), v)
        np.einsum("i,i", v, [1, 0, 0, 2, 0, 0], dtype=f4, casting="unsafe")
        np.einsum("bij,bkj->bik", T, T)
        np.einsum("abj,cbj,cd,d", T, T, T[:, 0], row)
        np.einsum("i,j->j", e, v)
        np.einsum("i,j->ij", e, v)
        np.einsum(S, [0, 1], M, [1, 30])
        np.einsum(T, [..., 2], row, [2], [...])
        np.einsum("i,i", u, u, dtype=np.int32)
        np.einsum("i,i", u, u, out=out((), np.int32))
        np.einsum("ij->ji", M, out=out((4, 3), f4))
        np.einsum("ij,jk", S, M, out=out((3, 4), np.int32), dtype=f4, casting="unsafe")
        np.einsum("ij,jk", S, S, out=S)
        np.einsum("ij,jk", S, M, order="F").flags.f_contiguous
        np.einsum("ij,kj", F, F, order="A").flags.f_contiguous
        np.einsum("ij,jk,kl", S, S, M, optimize=("greedy", 100))
        np.einsum("ij,jk,kl", S, S, M, optimize=["einsum_path", (2, 1), (0, 1)])
        np.einsum("ij,jk,kl", S, S, M, optimize=["einsum_path", (0,), (0, 1, 2)])
        np.einsum("ij,jk,kl", S, S, M, optimize=["einsum_path", (0, 1)]) -> RuntimeError
        np.einsum("ij,jk,kl", S, S, M, optimize=["einsum_path", (0, 3), (0, 1)]) -> IndexError
        np.einsum("ij,jk,kl", S, S, M, optimize="best") -> KeyError
        np.einsum("ij,jk", S, M, out=out((3, 4), np.int32)) -> TypeError
        np.einsum("ij,jk", S, M, out=out((4, 3), f4)) -> ValueError
        np.einsum("i,i", v, v, dtype=np.int32) -> TypeError
        np.einsum("i,i", v, u, casting="no") -> TypeError
        np.einsum("i,i", v, v, order="X") -> ValueError
        np.einsum("{i,ijk,ii,i1,i.j,...i...,ij-,ij->k,ij->ii,...j->j,ij->i->j}", M) -> ValueError
        np.einsum("ij,jk", M) -> ValueError
        np.einsum("ij,jk", M, M) -> ValueError
        np.einsum("ii", M[:1]) -> ValueError
        np.einsum(v, [52]) -> ValueError
        np.einsum(v, ["i"]) -> TypeError
        np.einsum_path("ij,jk,k", S, M, row)[0][1:]
        np.einsum_path("ij,jk,k", S, M, row, optimize=False)[0][1:]
        np.kron(M, S)
        np.kron(F[::-1], T)
        np.kron(v[0], M)
        np.kron(e, M)
        np.cross(S, v[:3])
        np.cross(T, M, axisa=1, axisb=0, axisc=0)
        np.cross(M, F[::-1], axis=0)
        np.cross(v[:3], [1, 0, 2])
        np.cross(v, w) -> ValueError
        np.cross(v[0], v[:3]) -> ValueError
        np.cross(S, S, axisc=2) -> IndexError
        np.matvec(T, row)
        np.matvec(M, T[:, 0])
        np.vecmat(z, M)
        np.matvec(T, S[:2], axes=[(2, 1), 1, (0,)])
        np.vecmat(S[:2], T, axes=[1, (1, 2), 0])
        np.{matvec,vecmat}(S, S, axes=[0, 0, 0]) -> ValueError
        np.{matvec,vecmat}(S, S, out=out((3, 3), np.int32), casting="unsafe")
        np.{matvec,vecmat}(S, S, dtype=np.complex64)
        np.{matvec,vecmat}(S, S, order="F").flags.f_contiguous
        is_sub(np.{matvec,vecmat}(sub(S), S, subok=False))
        np.{matvec,vecmat}(v, v) -> ValueError
        np.matvec(M[:, :1], row) -> ValueError
    """,
}
