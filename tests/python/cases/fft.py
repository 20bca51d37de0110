"""Cases for Fourier transforms.

A transform's rounding errors are in proportion to its largest terms. Adding 99 makes the comparison
allow for that.
"""

OF_ANY_DTYPE = {
    "fft": """
        np.fft.{fft,irfft,hfft}(A[0].astype(bool).astype(A.dtype)) + 99 ~
        np.fft.{rfft,ihfft}(A[0, :2].astype(bool).astype(A.dtype)) + 99 -> TypeError if c
        np.fft.fftshift(A)
    """,
}

CASES = {
    "fft": """
        np.fft.{fft,ifft,rfft,irfft,hfft,ihfft}(M, n=5, axis=0, norm="ortho") + 99 ~
        np.fft.{fft,ifft,rfft,irfft,hfft,ihfft}(F, 3, norm="forward") + 99 ~
        np.fft.{fft,ifft,rfft,irfft}(w[::-1], 1) + 99 ~
        np.fft.{fft,ifft,irfft,hfft}(z) + 99 ~
        np.fft.{fft,rfft,irfft}(M[:0])
        np.fft.fft(e, 2) ~
        np.fft.{fftn,ifftn,rfftn,irfftn}(T - 9, s=(3, 3), axes=(2, 0), norm="ortho") + 99 ~
        np.fft.{fft2,ifft2,rfft2,irfft2}(T - 9, s=(-1, 5), axes=(0, 1), norm="ortho") + 99 ~
        np.fft.{fftn,irfftn,rfft2,ifft2}(T.transpose(1, 2, 0) - 9) + 99 ~
        np.fft.{fftn,rfftn}(fr, axes=(0, 0)) + 99 ~
        np.fft.fftn(M, axes=())
        y = out(3, "c8"); np.fft.{fft,ifft,fftn,ifftn}(z, out=y); y += 99; y ~
        y = out(4, "c8"); np.fft.{rfft,ihfft,rfftn}(w, out=y); y += 99; y ~
        y = out(4, f4); np.fft.{irfft,irfftn}(z, out=y); y += 99; y ~
        y = out((3, 3), "c8"); np.fft.fft2(S, out=y); y += 99; y ~
        y = out((3, 3), "c8"); np.fft.rfft2(M, out=y); y += 99; y ~
        np.fft.fft(v, out=out(5, "c8")) -> ValueError
        np.fft.fft(v, out=out(6, f4)) -> TypeError
        np.fft.{fft,irfft}(v, 0) -> ValueError
        np.fft.{fft,rfft}(e) -> ValueError
        np.fft.irfft(v[:1]) -> ValueError
        np.fft.fft(v, 2.5) -> TypeError
        np.fft.{fft,hfft}(v, norm="both") -> ValueError
        np.fft.{fft,fft2,rfftn}(v[0]) -> IndexError
        np.fft.fft(v, axis=1) -> IndexError
        np.fft.fftn(M, (2,), (0, 1)) -> ValueError
        np.fft.{fftshift,ifftshift}(T)
        np.fft.{fftshift,ifftshift}(M, axes=0)
        np.fft.fftshift(T, [1, -1])
        np.fft.fftshift(v, 1) -> IndexError
    """
    # Some releases of NumPy leave these `out` unwritten, so test_functions_fft.py checks them.
    """
        np.fft.hfft(z, out=out(4, f4).copy()) + 99 ~
        np.fft.ifft2(S, out=out((3, 3), "c8").copy()) + 99 ~
        np.fft.irfft2(S, out=out((3, 4), f4).copy()) + 99 ~
    """,
}
