"""Cases for matrix factorisations, and what follows from them.

A GPU factors float32 in float32, and NumPy in float64, so most results are compared after rounding.
test_factorisations.py checks their accuracy.
"""

OF_ANY_DTYPE = {
    "linalg without factors": """
        np.linalg.vector_norm(A, axis=1)
        np.linalg.{diagonal,matrix_transpose}(A)
        np.linalg.matrix_power(A[:, :4], 0)
        np.linalg.matrix_rank(a)
    """,
}

CASES = {
    "linear systems": """
        np.linalg.solve(S, v[:3]).round(3) ~
        np.linalg.solve(S, T).round(3) ~
        np.linalg.solve(np.stack([S, S.T])[:, None], T).round(3) ~
        np.linalg.solve(S, z).round(4) ~
        np.linalg.solve(S, M[:, :0])
        np.linalg.solve(S, {v,S[0][0]}) -> ValueError
        np.linalg.solve(np.stack([S, S, S]), T) -> ValueError
        np.linalg.{inv,det}(S).round(3)
        np.linalg.{inv,det}(S.astype(np.int8)).round(3)
        np.linalg.{inv,det,slogdet,cholesky,qr,svd,eigh,eigvalsh}(T[:, :0, :0])
        np.linalg.{inv,det,slogdet,cholesky,qr,svd,eigh,eigvalsh}(T[:0, :, :3])
        np.linalg.{inv,det,slogdet,cholesky,qr,svd,eig}(S.astype(np.float16)) -> TypeError
        result = np.linalg.slogdet(-S); result.sign, result.logabsdet.round(3)
        np.linalg.{det,slogdet}(S * (v[:3] > 1)) ~
        np.linalg.tensorinv(S[:, :, None], ind=1).round(3)
        np.linalg.tensorinv(S, 0) -> ValueError
        np.linalg.tensorsolve(S, v[:3], axes=(0,)).round(3) ~
        np.linalg.tensorsolve(M, v[:3]) -> ValueError
    """,
    "decompositions": """
        np.linalg.cholesky(S + np.diag(w[3:] * 9)).round(3) ~
        np.linalg.cholesky(S * z + np.diag(w[3:] * 99), upper=True).round(3) ~
        result = np.linalg.qr(S[:, :2]); result.Q.round(3), result.R.round(3) ~
        q, r = np.linalg.qr(S[:, :2], mode="complete"); q.round(3), r.round(3) ~
        np.linalg.qr(S[1:], "r").round(3) ~
        h, tau = np.linalg.qr(S[1:] + z, "raw"); h.round(3), tau.round(3) ~
        np.linalg.qr(M[:, :0], {"complete","raw","r"})
        np.linalg.qr(S, "upper") -> ValueError
        result = np.linalg.svd(S[:, :2]); result.U, result.S, result.Vh
        np.linalg.svd(S[:2], full_matrices=False)
        np.linalg.svd(S, compute_uv=False)
        np.linalg.svd(S, hermitian=True)
        np.linalg.svd(S, False, False, True)
        np.linalg.svd(M[:, :0])
        np.linalg.{svdvals,eigvals,eigvalsh,eig,eigh}(S)
        np.linalg.{eigvals,eig}(S - S.T + np.diag(v[:3]))
        np.linalg.{eigh,eigvalsh}(S + z, UPLO="U")
        np.linalg.eigh(S, "X") -> ValueError
    """,
    "least squares": """
        np.linalg.lstsq(S[:, :2], v[:3], rcond=None)
        np.linalg.lstsq(S[:2], M[:2], None) ~
        np.linalg.lstsq(S[:, :2], v[:3], rcond=0.5)
        np.linalg.lstsq(S[:, :0], M, None)
        np.linalg.lstsq(S[:0], M[:0], None)
        np.linalg.lstsq(S[:, :2], M[:, :0], None)
        np.linalg.pinv(S[:2] + z).round(3)
        np.linalg.pinv(S, {rcond,rtol}=0.3).round(3)
        np.linalg.pinv(M, rtol=None).round(3) ~
        np.linalg.pinv(np.stack([S, S]), fr[:2]).round(3) ~
        np.linalg.pinv(S, hermitian=True).round(3)
        np.linalg.pinv(M[:0])
        np.linalg.matrix_rank({S,M,T,v})
        np.linalg.matrix_rank(S, {tol,rtol}=0.9)
        np.linalg.matrix_rank(T, w[3:5] * 9)
        np.linalg.matrix_rank(np.triu(S), hermitian=True), np.linalg.matrix_rank(S * 0)
        np.linalg.matrix_rank(np.triu(S + 1, 1), hermitian=True)
    """,
    "norms and conditions": """
        np.linalg.norm(S, {2,-2,"nuc","fro"}, keepdims=True)
        np.linalg.norm(T, {2,"nuc"}, (2, 0))
        np.linalg.norm(v, "nuc") -> ValueError
        np.linalg.matrix_norm(T, ord={1,-1,2,np.inf,"nuc"}, keepdims=True)
        np.linalg.matrix_norm(T)
        np.linalg.matrix_norm(v) -> ValueError
        np.linalg.vector_norm(T, axis=(0, 2), ord={0,1,3,np.inf}, keepdims=True)
        np.linalg.vector_norm(T), np.linalg.vector_norm(w, axis=())
        np.linalg.cond(S, p={-2,1,np.inf,"fro","nuc"}).round(2)
        np.linalg.cond(S[:2]).round(2)
        np.linalg.cond(np.stack([S * 0, S]), {None,1}).round(2)
        np.linalg.cond(S * nn, 1)
        np.linalg.cond(S, 3) -> ValueError
    """,
    "linalg's products": """
        np.linalg.matrix_power(S, {1,2,5})
        np.linalg.matrix_power(S, -2).round(3)
        np.linalg.matrix_power(S, 2.0) -> TypeError
        np.linalg.multi_dot([S, M, M.T, S], out=out((3, 3), f4))
        np.linalg.multi_dot([v[:3], M, row])
        np.linalg.multi_dot([S, v[:3]])
        np.linalg.multi_dot([S]) -> ValueError
        np.linalg.outer(v, row) ~
        np.linalg.outer(S, v) -> ValueError
        np.linalg.cross(S, S.T, axis=0) ~
        np.linalg.cross(v[:2], w[:2]) -> ValueError
        np.linalg.{diagonal,trace}(T, offset=1)
        np.linalg.trace(T, dtype=np.int32)
    """,
    "polynomial fitting": """
        np.polyfit(v, w, 2).round(3)
        np.polyfit(v, X[:2].T, 1, w=v[::-1]).round(3)
        c, r, k, s, _ = np.polyfit(v, w, 2, rcond=0.1, full=True); c.round(3), r, k, s.round(3)
        c, r, rank, s, _ = np.polyfit(v, w, 1, full=True); c.round(3), r.round(2), rank
        np.polyfit(v, w, 1, cov={True,"unscaled"})[1].round(3)
        np.polyfit(v, X[:2].T, 1, cov=True)[1].round(2)
        np.polyfit(v, w, -1) -> ValueError
        np.polyfit(v[:2], w[:2], 1, cov=True) -> ValueError
        np.polyfit({S,e,row}, w, 1) -> TypeError
        np.roots({w,z,i,fr}).round(3) ~
        np.roots(np.pad(v[:3], 2)).round(3) ~
        np.roots({v * 0,fr[:2]})
        np.roots(S) -> ValueError
        np.poly({w,z,i,S}).round(2) ~
        np.poly(np.concatenate([z, z.conj()])) ~
        np.poly(M) -> ValueError
    """,
}
