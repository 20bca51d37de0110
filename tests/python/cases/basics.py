"""Cases for the functions and methods that anycl.array names."""

#: These run with `A` (4 by 6) and `a` (its 24 elements) in several dtypes, with extreme values.
OF_ANY_DTYPE = {
    "reductions": """
        np.{sum,nansum,mean,nanmean,var,std,nanvar,nanstd}(A, axis=1)
        np.{prod,nanprod}(A, axis=1) ~
        np.{prod,nanprod}(A.real, axis=1)
        np.{max,min,nanmax,nanmin,argmax,argmin,any,all,count_nonzero,average,median}(A, axis=1)
        np.ptp(A, axis=1) -> TypeError if b
        np.average(A, 1, weights=A[0] * A[0] + A[0].astype(bool))
        np.{cumsum,nancumsum,cumulative_sum}(A, axis=1)
        np.{cumprod,nancumprod,cumulative_prod}(A, axis=1) ~
        np.linalg.norm(A, axis=1)
    """,
    "elements": """
        np.{real,imag,iscomplex,isreal,iscomplexobj,isrealobj,angle,nan_to_num,round}(a)
        np.{isposinf,isneginf}(a) -> TypeError if c
        np.{isclose,allclose,array_equal}(A, A[::-1])
        np.{isclose,allclose,array_equal}(a, a, equal_nan=True)
        np.clip(A, A[0, 2], A[0, 0])
        np.where(a, a[::-1], a)
        np.diff(A)
        np.{nonzero,flatnonzero,argwhere,tril,triu}(A)
        np.{compress,extract}(a, a)
        np.{result_type,zeros_like,ones_like}(a)
        np.outer(A[0], a) ~
        np.{dot,inner,vdot,vecdot,matmul}(A[0], A[0])
    """,
    "sorting": """
        np.{sort,argsort}(a, stable=True)
        np.lexsort((a, a[::-1]))
        np.partition(a, 17)[17]
        a[np.argpartition(a, 17)[17]]
        np.searchsorted(np.sort(a), a)
        np.isin(a, a[::2])
        np.unique(a, return_index=True, return_inverse=True, return_counts=True) ~
        np.digitize(a, np.sort(A[0])) -> TypeError if c
    """,
}

CASES = {
    "reductions": """
        np.{sum,prod,nansum,nanprod}(X, axis=1, keepdims=True, initial=2, where=W)
        np.{sum,prod,nansum,nanprod,mean,nanmean}(X, 1, dtype=np.complex64)[:2] ~
        np.{sum,prod,nansum,nanprod,mean,nanmean,var,std,nanvar,nanstd}(X, 1, out=out(4, f4))
        np.{mean,nanmean}(X, axis=1, keepdims=True, where=W)
        np.{var,std,nanvar,nanstd}(X, axis=1, ddof=1, keepdims=True, where=W)
        np.{var,std,nanvar,nanstd}(X, 1, mean=X[:, 3:4], correction=2)
        np.{var,std,nanvar,nanstd}(k8, dtype=f4)
        np.{var,nanvar}(X, 1, ddof=6)
        np.var(X, ddof=1, correction=1) -> ValueError
        np.{max,min,nanmax,nanmin}(X, axis=1, keepdims=True, initial=2.5, where=W)
        np.{max,min,nanmax,nanmin,ptp,median}(X, 1, out=out(4, f4))
        np.{max,nanmax}(X, where=W) -> ValueError
        np.{amax,amin,nanmax,nanmin}(nn[1:2])
        np.nanmax(nn, initial=np.nan)
        np.{max,nanmin}(e, initial=3)
        np.{max,argmin,nanmax,ptp}(e) -> ValueError
        np.{sum,prod,mean,var,any,all,median}(e)
        np.{sum,mean,cumsum,max}(X[1, :1])
        np.{argmax,argmin}(X, 1, out=out((4, 1), np.int64), keepdims=True)
        np.argmax(X, (0, 1)) -> TypeError
        np.{any,all}(X > 1, 1, out=out((4, 1), bool), keepdims=True)
        np.any(X > 7, 1, where=~W), np.all(X != 8, 1, where=~W)
        np.{ptp,count_nonzero,median,average}(X, 1, keepdims=True)
        np.median(X.copy(), overwrite_input=True)
        np.sum(X, where=X) -> TypeError
        np.sum(X[0], where=W) -> ValueError
        np.sum(X, axis=2) -> IndexError
        np.sum(X, axis=(1, 1)) -> ValueError
        np.{sum,prod,mean}(f4([0.6, 1.6, 2.6]) + 0 * v[:3], out=out((), np.int32))
        np.{cumsum,cumulative_sum,nancumsum}(fr + 0.5, out=out(4, np.int32))
        np.{cumprod,cumulative_prod,nancumprod}(X, axis=1, out=out((4, 6), f4))
        np.trace(M + 0.5, out=out((), np.int32))
        np.mean(np.repeat(k8[2:3], 300), dtype=np.int8)
        np.{cumsum,cumprod,nancumsum,nancumprod,cumulative_sum,cumulative_prod}(k8, dtype=np.int8)
        np.{cumulative_sum,cumulative_prod}(X, axis=1, include_initial=True)
        np.cumulative_sum(X) -> ValueError
        np.average(u, weights=u, returned=True)
        np.average(X[:1], axis=(1, 0), weights=v[:, None])
        np.average(X, returned=True)
        np.average(v, weights=0 * v) -> ZeroDivisionError
        np.average(X, weights=v) -> TypeError
        np.average(X, 0, v) -> ValueError
        np.{nanstd,nanmean}(ramp[1:101, None] + f4([0, 0, 0, np.nan, 0, np.nan, 0]), 1)
        np.{add,multiply,maximum,minimum,logical_and,logical_or}.reduce(X, 1)
        np.{add,multiply}.accumulate(X, 1)
        np.add.reduce(X, axis=1, keepdims=True, initial=1, where=W, out=out((4, 1), f4))
        np.add.reduce(M), np.add.accumulate(M)
        np.add.accumulate(X, None) -> ValueError
        X.{sum,prod,mean,var,std,max,min,argmax,argmin,any,all,cumsum,cumprod}(1)
        X.{any,all}(axis=1, keepdims=True)
        B.{sum,max,argmax,mean,cumsum,all,nonzero}()
        np.{bincount,count_nonzero,logical_not,invert}(B)
        B.astype(f4), B * v, B @ B, B[0].item()
    """,
    "elements": """
        np.{round,around}(x / 7, decimals=2)
        np.round(X, out=out((4, 6), f4))
        np.round(k8, -1)[2:]
        np.round(z * 1.26, 1)
        np.round(b, 1) -> TypeError
        x.round(), round(w[2])
        np.angle(x, deg=True)
        np.sinc(f4([0, -0.0, 0.25, -0.5, 1e-30, np.inf, np.nan]) * v[0])
        np.nan_to_num(x, copy=False, nan=1, posinf=2, neginf=3)
        np.{isclose,allclose}(v, v + 0.5, rtol=0.5)
        np.{isclose,allclose}(v, v + 0.5, atol=0.5)
        np.isclose(k8, -128), np.isclose(2, v), np.isclose(v.tolist(), v)
        np.array_equal(M, v)
        np.clip(x, a_min=-1, a_max=2, out=out(24, f4))
        np.clip(x, min=-1, max=2)
        np.clip(x, np.nan, 2), np.clip(x, 2, 1), np.clip(x, None, None)
        np.clip(x, 1, 2, min=1) -> ValueError
        u.clip(min=-5), u.clip(max=300), u.clip(-(2**70), 2**70), u.clip(-5, 2.5)
        u.clip(min=7, max=100, out=out(6, np.uint8))
        u.clip(min=300) -> OverflowError
        np.where(X > 1)
        np.where(b, v) -> ValueError
        np.astype(x, f4, copy=False)
        np.astype(v, np.int32)
        np.can_cast(v, np.float16, casting="same_kind")
        np.copyto(i, 2.5) -> TypeError
        np.copyto(i, [2.5]) -> TypeError
        np.copyto(i, v) -> TypeError
        np.copyto(u, 300) -> OverflowError
        np.copyto(u, 3), np.copyto(v, 1), np.copyto(w, [True])
        np.copyto(k64, w, casting="unsafe", where=b)
        np.copyto(v, 1, where=i) -> TypeError
        host = np.zeros(6, f4); np.copyto(host, v, where=b); host.tolist()
        u[0] = 300.0; u -> OverflowError
        i[0] = np.nan; i -> ValueError
        i[0] = -2.5; i
        np.add(x, x, out=out(24, f4), where=x > 1)
        np.add(v, v, out=out((2, 6), f4), where=[[True], [False]])
        np.add(v, v, out=out(6, f4), where=W) -> ValueError
        np.add(u, u, dtype=f4)
        np.add(v, v, out=i, casting="unsafe")
        np.add(v, u, casting="no") -> TypeError
        np.add(u, 1, casting="equiv") -> TypeError
        np.add(F, F, order="{A,C,K}").strides, np.add(M, F, order="F").strides
        is_sub(np.add(sub(v), v, subok=False)), is_sub(np.add(sub(v), v))
        np.add(1, u.tolist(), out=out(6, np.int64))
        np.add(0.5, np.ones(6, f4), out=v, casting="no")
        np.divmod(x, 2, out=(out(24, f4), None))
        np.{modf,frexp}(x)
        np.float_power(v, 2)
        np.{multiply,subtract}.outer(x, v)
        x**2, x**-1, abs(x) ** 0.5, x**1, x**0
        k64 < 2**63, k64 == -(2**63), k64 > -(2**70), k8 != 128
        v += w; v -= 1; v *= w; v /= 2; v //= 2; v %= 5; v **= 2; v
        i &= 6; i |= 9; i ^= 2; i <<= 2; i >>= 1; i
        i += 0.5; i -> TypeError
        z.{conj,conjugate}()
        z.real, z.imag, v.imag
    """,
    "shapes": """
        np.{shape,ndim,size,ravel,transpose,matrix_transpose,copy,fliplr,flipud,flip,diag}(X)
        np.{fliplr,matrix_transpose,diagonal}(v) -> ValueError
        np.size(T, axis=1)
        np.ravel(X, order="F")
        X.{ravel,flatten}(order="F")
        F.{ravel,flatten}("A")
        T.transpose(1, 2, 0)[::-1].{ravel,flatten}("K")
        np.broadcast_to(v, (2, 6)).ravel("K"), np.broadcast_to(M.T[:, None], (4, 2, 3)).ravel("K")
        np.reshape(X, (3, 8), order="F")
        np.reshape(X, -1, copy=True)
        X.reshape(3, 8, order="F"), F.reshape(2, 6, order="A")
        X.reshape(-1, copy=True)
        X.T.reshape(-1, copy=False) -> ValueError
        X.reshape(5, -1) -> ValueError
        np.transpose(T, axes=(1, 0, 2)), T.transpose(2, 0, 1), T.T, T.mT
        np.copy(X, order="F").strides, X.copy(order="F").strides
        X.astype(f4, order="F").strides
        X.astype(f4, copy=False)
        is_sub(sub(v).astype(f4, subok=False)), is_sub(sub(v).astype(f4))
        X.astype(np.int8, casting="safe") -> TypeError
        is_sub(np.copy(sub(v), subok=True)), is_sub(np.copy(sub(v)))
        is_sub(np.broadcast_to(sub(v), (2, 6), subok=True)), is_sub(np.broadcast_to(sub(v), 6))
        is_sub(np.broadcast_arrays(sub(v), X, subok=True)[0])
        np.broadcast_arrays(v, X)
        np.broadcast_to(v, (6, 2)) -> ValueError
        np.{empty_like,zeros_like,ones_like}(X, dtype=np.int8, order="F", shape=(2, 3)).strides
        np.{empty_like,zeros_like,ones_like}(T.transpose(1, 2, 0)).strides
        is_sub(np.{empty_like,zeros_like,ones_like}(sub(v), subok=False))
        is_sub(np.zeros_like(sub(v))), is_sub(np.full_like(sub(v), 1, subok=False))
        c = np.full_like(X, -0.0, dtype=np.float16, order="F", shape=(2, 3)); c, c.strides
        np.full_like(k64, 2**63 - 1), np.full_like(X, v), np.zeros_like(v, shape=())
        np.may_share_memory(X[0], X[:, 0]), np.may_share_memory(X[0], X[1])
        np.may_share_memory(v[::2], v[1::2], max_work=-1)
        np.squeeze(T[:1, :1], axis=1), T[:1].squeeze()
        np.squeeze(T, 0) -> ValueError
        np.squeeze(v[0, ...], -1), np.expand_dims(v, axis=1)
        np.expand_dims(X, (0, -1)), np.swapaxes(T, 0, -1), T.swapaxes(0, 1)
        np.moveaxis(T, (0, 1), (-1, 0))
        np.flip(T, axis=(0, 2)), np.flip(T, axis={0, 2})
        np.diagonal(T, offset=1, axis1=2, axis2=0), np.diagonal(T, axis1=2), X.diagonal(-9)
        np.diag(x, k=-1)
        np.{tril,triu}(X, k=1)
        np.{atleast_1d,atleast_2d}(v.sum(), v, X)
        np.meshgrid(v, x, indexing="ij")
        np.meshgrid(v, x, sparse=True, copy=False)
        np.concatenate([X, X], axis=1, out=out((4, 12), f4))
        np.concatenate([X, v], None)
        np.concatenate([v, 1.5, 2], None), np.concatenate(T), np.concatenate(T, -1), np.stack(M, 1)
        np.concatenate(T[:1]), np.hstack([v, 1]), np.stack([v[0], w[1]])
        np.concatenate(v) -> ValueError
        np.stack([X, X], axis=1, out=out((4, 2, 6), f4))
        np.{concatenate,stack,vstack,hstack}([v, i], dtype=np.int32, casting="unsafe")
        np.{concatenate,stack}([v, u], casting="no") -> TypeError
        np.concatenate([k64, k64.astype(np.uint64)], out=out(12, np.int64), casting="unsafe")
        np.concatenate([v], out=w, dtype=f4) -> TypeError
        np.concatenate([X, M]) -> ValueError
        np.column_stack([v, X.T])
        np.append(X, X, axis=0), np.append(v, 1.5)
        np.{split,array_split}(X, 2, axis=1)
        np.array_split(x, 5), np.split(x, [3, -2, 40])
        np.split(x, np.sort(ix)), np.split(v, ix[2]), np.split(v, 2.0), np.tile(v, ix[::2])
        np.split(x, 5) -> ValueError
        np.split(x, 0) -> ZeroDivisionError
        np.tile(X, (2, 1, 2)), np.tile(v, 1), np.tile(v, 0)
        np.roll(X, (1, -8), axis=(0, 1)), np.roll(X, 3), np.roll(X, 0, ())
        np.diff(X, n=2, axis=0, prepend=f4(1), append=X[:1])
        np.pad(X, ((1, 0), (2, 3)), constant_values=(7, -0.0))
        np.pad(X, 7, mode="{edge,wrap,reflect,symmetric}")
        np.pad(X, 1, "edge", constant_values=1) -> ValueError
        np.pad(X, 1, constant_values=((1, 2), (3, 4)))
        np.pad(X, -1) -> ValueError
        np.pad(X, 1.0) -> TypeError
        np.repeat(X, 2, axis=1), v.repeat([0, 2, 1, 0, 3, 1])
        np.repeat(v, -1) -> ValueError
        np.repeat(v[:3], ix), np.repeat(v, [2]), np.repeat(v, 2.0), np.repeat(e, [])
        np.repeat(v, v) -> TypeError
        X.view(dtype=np.int16), X.view()
        X.fill(-0.0); X
        X.item(7), X.item(3, 1), X.tolist(), len(X), X.nbytes, X.itemsize, X.ndim, X.size
        X.tobytes(order="F") == np.asarray(X).T.tobytes()
        X.flags.c_contiguous, F.flags.f_contiguous, X.shape, str(X.dtype)
    """,
    "selecting": """
        np.take(X, [7, -9], axis=1, out=out((4, 2), f4), mode="wrap")
        np.take(X, [30, -1], mode="clip"), X.take(ix)
        np.take(X, 1, 0), np.take(X, ix[2], 0)
        np.take(X, [24]) -> IndexError
        np.take(v[0, ...], [0], axis=0), np.take(v, []), np.take(v, [1.0]), np.take(v, [True])
        np.take(v, w) -> TypeError
        np.take_along_axis(v, b, 0) -> IndexError
        np.put(X, [30, -1], [7, 8], mode="clip")
        X.put(ix, 2)
        np.put(u, [0], [300]) -> OverflowError
        np.take_along_axis(X, ix[None, 1:2] + np.zeros((1, 6), np.int32), axis=0)
        np.put_along_axis(X, np.argmin(X, 1, keepdims=True), -0.0, 1)
        np.put_along_axis(v, ix, [1, 2], None) -> ValueError
        np.compress(b, X, axis=1, out=out((4, 4), f4))
        X.compress([0, 1], axis=0, out=out((1, 6), f4))
        X.nonzero()
        np.unravel_index(ix, (2, 3), order="F"), np.unravel_index(ix, (2,) * 20)
        np.unravel_index(ix[1:2], ()) -> ValueError
        np.ravel_multi_index((ix, ix[::-1]), (3, 4), mode="wrap", order="F")
        X[X[:, 3].argmax()], X[:, X[0].argmin()], X[ix[2], None]
        X[ix[2]][:] = 0; X
        X[ix[2], 1:] = v[1:]; X
        best = v[v.argmax()]; v[:] = 0; best
        X[np.array(1)]
        X[ix[0]] -> IndexError
        X[ix[2], ix]
        X[oob[:, None], ix[:0]], X[oob[1:], b & False]
        X[:: ix[2]], np.roll(v, ix[2]), v.reshape(ix[2], -1)
    """,
    "sorting": """
        np.{sort,argsort}(X, axis=0, kind="stable")
        np.{sort,argsort}(P, order="score")
        np.{sort,argsort}(v, kind="stable", stable=True) -> ValueError
        X.sort(axis=0, kind="stable"), w.sort(stable=True), P.sort(order="score")
        X.sort(None) -> TypeError
        X.argsort(stable=True), v.searchsorted(w), w.argpartition(0)[0]
        np.lexsort((M, -M), axis=0)
        np.{partition,argpartition}(-M, (0, 1, 2), axis=0, kind="introselect")
        np.{partition,argpartition}(P, (0, 1, 2), order="score")
        np.{partition,argpartition}(v, 0, kind="quick") -> ValueError
        np.searchsorted(w, v, side="right", sorter=np.argsort(w))
        np.digitize(x, f4([8, 2, 0]), right=True)
        np.isin(v, w, assume_unique=True, invert=True, kind="sort")
        np.isin(v, w, kind="hash") -> ValueError
        np.isin(k64, np.uint64([2**63 - 2, 2**63, 1]))
        np.unique(x, equal_nan=False, sorted=True) ~
        np.unique(M // 8, axis=0)
        np.{unique_all,unique_counts,unique_inverse}(np.sort(i))
        np.sort(np.unique_values(x)) ~
        np.bincount(ix, weights=nn, minlength=7)
        np.histogram(x[:15], bins=4, range=(-2, 2), density=True, weights=np.ones(15, f4))
        np.histogram(x[6:12], f4([-4, -0.0, 2]), weights=v)
        np.histogram(k8, 3)
        np.histogram(x) -> ValueError
        np.histogram_bin_edges(v, bins=3, range=(0, 9))
        np.histogram_bin_edges(v, weights=row) -> ValueError
    """,
    "products": """
        np.{matmul,linalg.matmul,dot}(X, v)
        np.{matmul,dot,vecdot}(X, v, out=out(4, f4))
        np.{matmul,vecdot}(v, v, dtype=np.int32, casting="unsafe")
        np.{matmul,vecdot}(v, u, casting="no") -> TypeError
        np.{vecdot,linalg.vecdot}(X, X, axis=0)
        np.outer(v, x, out=out((6, 24), f4))
        np.{tensordot,linalg.tensordot}(X, v, axes=1)
        np.trace(T, offset=1, axis1=2, axis2=0, dtype=np.int32), np.trace(T, axis1=2)
        X.dot(v), X.trace()
        np.linalg.norm(X, ord={0,1,3,np.inf,-np.inf}, axis=1, keepdims=True)
    """,
    "creation": """
        np.{array,asarray,asanyarray}(X, dtype=np.float16, order="F", like=X).strides
        np.array(X, copy=False, ndmin=3, like=X)
        np.{asarray,asanyarray}(X, copy=True, like=X)
        is_sub(np.array(sub(v), subok=True, like=v)), is_sub(np.asarray(sub(v), like=v))
        is_sub(np.asanyarray(sub(v), like=v))
        np.{ascontiguousarray,asfortranarray}(T.mT, dtype=np.float16, like=X).strides
        np.{empty,zeros,ones}((2, 3), dtype=np.int8, order="F", like=v).strides
        np.{zeros,ones}(3, f4, like=v)
        c = np.full((2, 3), -0.0, dtype=f4, order="F", like=v); c, c.strides
        np.{eye,identity,tri}(3, dtype=f4, like=v)
        np.frombuffer(b"ab", np.uint8, like=v), np.fromiter(range(3), f4, like=v)
        np.fromfunction(np.add, (2, 2), dtype=f4, like=v)
        np.arange(2**63, 2**63 + 3, dtype=np.uint64, like=v)
        np.arange(2**64 - 1, 2**64 - 9, -3, dtype=np.uint64, like=v)
        np.arange(-(2**63), 3 - 2**63, like=v), np.arange(2**63 - 3, 2**63 - 1, like=v)
        np.arange(2**63, 2**63 + 4096, 2048, like=v)
        np.arange(250, 260, dtype=np.uint8, like=v), np.arange(3, 0, -1, dtype=np.uint8, like=v)
        np.arange(300, 303, dtype=np.uint8, like=v) -> OverflowError
        np.arange(0.5, 3, 0.75, f4, like=v), np.arange(2.0**63, 2.0**64, 2.0**62, "u8", like=v)
        np.arange(0, 1, np.inf, f4, like=v), np.arange(3, 0, like=v), np.arange(ix[0].sum(), like=v)
        np.arange(0, np.nan, like=v) -> ValueError
    """,
}
