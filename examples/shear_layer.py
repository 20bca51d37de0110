"""Rolls a jet up into vortices: the 2-d Navier-Stokes equations, by a pseudo-spectral method."""

import matplotlib.pyplot as plt

import anycl.numpy as np


def simulate(n: int, duration: float, viscosity: float = 2e-4) -> np.ndarray:
    """Returns the vorticity on a periodic grid of n by n points."""
    axis = np.linspace(0, 2 * np.pi, n, endpoint=False)
    x, y = np.meshgrid(axis, axis)
    kx, ky = np.meshgrid(np.fft.rfftfreq(n, 1 / n), np.fft.fftfreq(n, 1 / n))
    k2 = kx**2 + ky**2
    inverse_k2 = 1 / np.maximum(k2, 1)
    # A product of two fields is right only below two thirds of the highest wavenumber.
    is_resolved = (abs(kx) < n / 3) & (abs(ky) < n / 3)

    def rate(spectrum: np.ndarray) -> np.ndarray:
        stream = spectrum * inverse_k2
        derivatives = np.stack([ky * stream, -kx * stream, kx * spectrum, ky * spectrum])
        u, v, along_x, along_y = np.fft.irfft2(1j * derivatives)
        return -np.fft.rfft2(u * along_x + v * along_y) * is_resolved - viscosity * k2 * spectrum

    wavy = y + 0.03 * np.sin(2 * x) + 0.02 * np.cos(3 * x)
    layers = np.cosh(6 * (wavy - 1.5 * np.pi)) ** -2 - np.cosh(6 * (wavy - 0.5 * np.pi)) ** -2
    spectrum = np.fft.rfft2(6 * layers) * is_resolved

    steps = round(duration * n / 3)
    dt = duration / steps
    for _ in range(steps):  # This is the classical Runge-Kutta method.
        a = rate(spectrum)
        b = rate(spectrum + dt / 2 * a)
        c = rate(spectrum + dt / 2 * b)
        d = rate(spectrum + dt * c)
        spectrum += dt / 6 * (a + 2 * b + 2 * c + d)
    return np.fft.irfft2(spectrum)


if __name__ == "__main__":
    vorticity = simulate(n=256, duration=6)
    print(f"the enstrophy is {np.mean(vorticity**2) / 2:.4f}")
    plt.figure(figsize=(4.8, 3.8), layout="constrained")
    plt.imshow(vorticity, cmap="RdBu_r", origin="lower", extent=(0, 2 * np.pi, 0, 2 * np.pi))
    plt.colorbar(label="vorticity")
    plt.savefig("shear_layer.png")
