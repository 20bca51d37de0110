"""Cases for statistics, set operations and numerical calculus."""

OF_ANY_DTYPE = {
    "quantiles": """
        np.{quantile,nanquantile}(A, 0.4, axis=1, method="higher") -> TypeError if c ~
        np.{percentile,nanpercentile}(A[:1], 30, axis=1) -> TypeError if bc
        np.nanmedian(A, axis=1) ~
        np.{nanargmax,nanargmin}(A, axis=1)
    """,
    "sets": """
        np.{union1d,intersect1d,setxor1d,setdiff1d}(A[:3], A[1:3, 2:]) ~
        np.sort_complex(A[::3])
    """,
    "calculus": """
        np.gradient(A, axis=1) -> TypeError if b ~
        np.trapezoid(A[0]) ~
        np.ediff1d(A) -> TypeError if b
        np.interp(w, v, A[0])
    """,
}

CASES = {
    "quantiles": """
        np.{quantile,nanquantile}(X, 0.5, 1, out=out((4, 1), f4), keepdims=True) ~
        np.{percentile,nanpercentile}(X, 50, 1, out=out((4, 1), f4), keepdims=True) ~
        np.{quantile,nanquantile,percentile,nanpercentile}(w.copy(), 1, overwrite_input=True)
        np.{quantile,nanquantile,percentile,nanpercentile}(X, 0.3, axis=1, method="lower") ~
        np.{quantile,nanquantile}(X, 0.7, 1, method="inverted_cdf", weights=W * v) ~
        np.{percentile,nanpercentile}(X, [0, 70, 100], 1, method="inverted_cdf", weights=W) ~
        np.quantile(X, [0, 0.5, 1], 1, method="inverted_cdf", weights=b) ~
        np.quantile(T, f4([[0, 0.25], [1, 0.5]]), axis=(2, 0), keepdims=True)
        np.quantile(T, [0.5], (2, 0), method="inverted_cdf", weights=T[:, 0].T)
        np.quantile(i, fr[:2])
        np.percentile(w, [v[0], 50])
        np.percentile(w, range(0, 101, 2))
        np.quantile(i, {0,1.0,True})
        np.quantile(w, [])
        np.quantile(M[:0], 0.5, axis=1)
        np.quantile(M, 0.5, axis=())
        np.quantile(v[0, ...], 0.5)
        np.nanquantile(nn[1:2], 0.5)
        np.nanquantile(e, 0.5)
        np.quantile(e, 0.5) -> IndexError
        np.quantile(v, {-0.1,1.5,np.nan}) -> ValueError
        np.percentile(v, 101) -> ValueError
        np.quantile(v, [[[0.5]]]) -> ValueError
        np.quantile(v, 0.5j) -> TypeError
        np.quantile(v, 0.5, method="best") -> ValueError
        np.quantile(v, 0.5, weights=v) -> ValueError
        np.quantile(v, 0.5, method="inverted_cdf", weights={w,v * 0,v * np.inf}) -> ValueError
        np.quantile(M, 0.5, method="inverted_cdf", weights=row) -> TypeError
        np.quantile(M, 0.5, 0, method="inverted_cdf", weights=row) -> ValueError
        np.nanmedian(X.copy(), 1, out=out((4, 1), f4), keepdims=True, overwrite_input=True) ~
        np.nanmedian({e,nn,nn[1:2]})
        np.{nanargmax,nanargmin}(X, 1, out=out((4, 1), np.int64), keepdims=True)
        np.{nanargmax,nanargmin}(nn[1:])
        np.nanargmax(X[3:], axis=0) -> ValueError
        np.nanargmin({e,nn[1:2]}) -> ValueError
    """,
    "covariances": """
        np.{cov,corrcoef}(M, y=M[::-1] ** 2, rowvar=False)
        np.{cov,corrcoef}(v, w, dtype=f4)
        np.{cov,corrcoef}(v)
        np.{cov,corrcoef}(z, z.real)
        np.{cov,corrcoef}(M[:0])
        np.cov(M, bias=True)
        np.cov(M, ddof={2,4,5})
        np.cov(v, w, fweights=u)
        np.cov(v, w, aweights=v)
        np.cov(v, w, ddof=2, fweights=[1, 0, 2, 1, 3, 1], aweights=v)
        np.cov(T) -> ValueError
        np.cov(v, row) -> ValueError
        np.cov(v, ddof=0.5) -> ValueError
        np.cov(v, dtype=np.int32) -> TypeError
        np.cov(v, fweights=v / 2) -> TypeError
        np.cov(v, {f,a}weights=i) -> ValueError
        np.cov(v, {f,a}weights=ix) -> RuntimeError
        np.cov(v, aweights=v * 0) -> ZeroDivisionError
    """,
    "histograms": """
        np.histogram(w, {"auto","fd","doane","scott","rice","sturges","sqrt"})
        np.histogram_bin_edges(i, "auto", (-2, 6))
        np.histogram_bin_edges({e,big}, "fd")
        np.histogram(nn, "auto") -> ValueError
        np.histogram(w, "best") -> ValueError
        np.histogram(w, "auto", weights=v) -> TypeError
        np.histogram_bin_edges(v, w) -> ValueError
        np.histogram2d(v, w, bins=(2, 3), range=[(0, 8), (-2, 4)], density=True, weights=v)
        np.histogram2d(v, w, {4,v,[0.5] * 2 + [9]})
        np.histogram2d(x[:6], x[18:], [v, 2], [None, (-4, 4)])
        np.histogram2d(v, row) -> ValueError
        np.histogramdd(M, bins=2)
        np.histogramdd([v, w, v], [2, 1, v], range=[None, (0, 9), None], density=True, weights=v)
        np.histogramdd({w,M[:0]}, 2)
        np.histogramdd(M, [2, 2]) -> ValueError
        np.histogramdd(M, 0) -> ValueError
        np.histogramdd(M, 2.5) -> TypeError
        np.histogramdd(X, 2) -> ValueError
        np.histogramdd([v], [w]) -> ValueError
    """,
    "sets": """
        np.intersect1d(X, w, return_indices=True)
        np.{intersect1d,setxor1d,setdiff1d}(w, v, assume_unique=True)
        np.{union1d,intersect1d,setxor1d,setdiff1d}(nn, nn[::-1])
        np.{union1d,intersect1d,setxor1d,setdiff1d}(v, e)
        np.{union1d,intersect1d,setxor1d,setdiff1d}(e, v)
        np.{union1d,intersect1d,setxor1d,setdiff1d}(i, [7, 7, 5])
        np.union1d(v, 0.1)
        np.setxor1d(e, e)
        np.sort_complex({z,u})
    """,
    "calculus": """
        np.gradient(M * M, 0.5, edge_order=2)
        np.gradient(T * T, 2, fr, axis=(0, -1))
        np.gradient(w, {v,v * v,i,v[1],f4(0.5)}, edge_order=2) ~
        np.gradient(nn, [1, 3, 5])
        np.gradient(v[:2], w[:2])
        np.gradient(v[0, ...])
        np.gradient(M, 1, 2, 3) -> TypeError
        np.gradient(M, row) -> TypeError
        np.gradient(v, {row,M}) -> ValueError
        np.gradient(v[:2], edge_order=2) -> ValueError
        np.gradient(v, edge_order=3) -> ValueError
        np.trapezoid(M, dx=0.5, axis=0)
        np.trapezoid(M, x={row,M * M})
        np.trapezoid(M, dx=S[0])
        np.trapezoid(v, w, None)
        np.trapezoid({e,v[:1]})
        np.trapezoid(v, row) -> ValueError
        np.ediff1d(M, to_end=[7, 8], to_begin=S)
        np.ediff1d(e, 1)
        np.ediff1d(i, 0.5) -> TypeError
        np.unwrap(X * 2, axis=0) ~
        np.unwrap(w, discont=7)
        np.unwrap(i, period={4,5,4.0})
        np.unwrap({e,v[:1]})
        np.unwrap(z) -> TypeError
        np.interp(X, v, w, left=-7, right=w[1])
        np.interp(v / 2, w, v, period=-4.75)
        np.interp(x, v[:3], z, 1j)
        np.interp(x, v[:1], w[:1], 0, 1)
        np.interp([0.5, 1, 1.5, 2, 3.5, 4.5], v, f4([0, np.inf, np.inf, -np.inf, np.nan, 1]))
        np.interp(v, f4([-np.inf, 2, 2, 3, 3, np.inf]), w)
        np.interp({2.5,e}, v, w)
        np.interp(v, {e,row,M}, e) -> ValueError
        np.interp(v, v, w, period=0) -> ValueError
        np.interp(z, v, w) -> TypeError
        np.interp(v, v, w, left=1j) -> TypeError
    """,
}
