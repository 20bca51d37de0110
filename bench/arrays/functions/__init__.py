"""Benchmarks of single NumPy functions, in a module for each subject."""

from functions import arranging, contractions, fft, linalg, random, signal, statistics, ufuncs

SUBJECTS = {
    "arranging": arranging.CASES,
    "contractions": contractions.CASES,
    "fft": fft.CASES,
    "linalg": linalg.CASES,
    "random": random.CASES,
    "signal": signal.CASES,
    "statistics": statistics.CASES,
    "ufuncs": ufuncs.CASES,
}
