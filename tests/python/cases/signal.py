"""Cases for convolution and polynomials."""

OF_ANY_DTYPE = {
    "signal": """
        np.{convolve,correlate}(A[0], A[0, :4], mode="same") ~
        np.vander(A[0], 3) ~
        np.polyval(A[0, :3], A[0]) ~
        np.{polyadd,polymul}(A[0], A[0, :2]) ~
        np.{polyder,polyint}(A[0]) ~
    """,
}

CASES = {
    "signal": """
        np.{convolve,correlate}(v, w[:3])
        np.{convolve,correlate}(w[:4], v, "same")
        np.{convolve,correlate}(v[::-2], w[::2], 2)
        np.{convolve,correlate}(v, nn, "full")
        np.{convolve,correlate}(v, X[2], "full")
        np.{convolve,correlate}(z, z[::-1] + 1j, "full") ~
        np.convolve(v[0], [1, 2])
        np.{convolve,correlate}(v, e) -> ValueError
        np.{convolve,correlate}(M, v) -> ValueError
        np.correlate(v[0], v) -> ValueError
        np.{convolve,correlate}(v, w, "most") -> ValueError
        np.{convolve,correlate}(v, w, 3) -> ValueError
        np.{convolve,correlate}(v, w, None) -> TypeError
        np.vander(w)
        np.vander(i, N=3, increasing=True)
        np.vander(v, {0,1,17})
        np.vander(e)
        np.vander(v, -1) -> ValueError
        np.vander(M) -> ValueError
        np.polyval([1, -2, 3], M)
        np.polyval(w, 2)
        np.polyval(M, row)
        np.polyval(e, v)
        np.polyval(v[0], v) -> TypeError
        np.{polyadd,polysub}(v, i[:2])
        np.{polyadd,polysub}(3, v)
        np.polymul(M[0], [0, 0, 2, 1])
        np.polymul(v * 0, w) ~
        np.polymul(e, v)
        np.polymul(M, v) -> ValueError
        np.polydiv(v, row) ~
        np.polydiv(np.polymul(v, w[:2]), w[:2]) ~
        np.polydiv(i[:2], v)
        np.polydiv(v, e) -> IndexError
        np.polyder(v, m={0,2,9})
        np.{polyder,polyint}(v, -1) -> ValueError
        np.polyint(v, m=2, k=3)
        np.polyint(v, 2, w)
        np.polyint(v, 0)
        np.polyint(v, 3, [1, 2]) -> ValueError
    """,
}
