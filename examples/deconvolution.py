"""Sharpens a blurred picture with photon noise, by the Richardson-Lucy iteration."""

import matplotlib.pyplot as plt

import anycl.numpy as np


def resolution_target(n: int) -> np.ndarray:
    """Returns the photon counts of a Siemens star, whose spokes narrow toward the centre."""
    y, x = np.mgrid[-1 : 1 : n * 1j, -1 : 1 : n * 1j]
    is_bright = (np.sin(18 * np.arctan2(y, x)) > 0.1) & (np.hypot(x, y) < 0.9)
    return np.where(is_bright, 5000.0, 50.0)


def gaussian_transfer(n: int, width: float) -> np.ndarray:
    """Returns the transfer function of a Gaussian blur. Its width is in pixels."""
    offsets = np.fft.fftfreq(n, 1 / n)
    profile = np.exp(-((offsets / width) ** 2) / 2)
    spread = np.outer(profile, profile)
    return np.fft.rfft2(spread / spread.sum())


def convolve(image: np.ndarray, transfer: np.ndarray) -> np.ndarray:
    return np.fft.irfft2(np.fft.rfft2(image) * transfer, image.shape)


def deconvolve(observed: np.ndarray, transfer: np.ndarray, iterations: int) -> np.ndarray:
    estimate = np.full(observed.shape, observed.mean())
    for _ in range(iterations):
        estimate *= convolve(observed / convolve(estimate, transfer), transfer.conj())
    return estimate


if __name__ == "__main__":
    truth, transfer = resolution_target(256), gaussian_transfer(256, width=3)
    observed = np.random.default_rng(1).poisson(convolve(truth, transfer))
    pictures = {"observed": observed, "restored": deconvolve(observed, transfer, 200)}

    figure, panels = plt.subplots(1, 2, figsize=(6.4, 3.6), layout="constrained")
    for panel, (name, picture) in zip(panels, pictures.items(), strict=True):
        error = np.linalg.norm(picture - truth) / np.linalg.norm(truth)
        panel.imshow(picture, cmap="gray", vmin=0, vmax=5000)
        panel.set(title=f"{name}: error {error:.0%}", xticks=[], yticks=[])
    figure.savefig("deconvolution.png")
