"""Maps pictures of digits by their principal components. scikit-learn computes on the device."""

import os

os.environ["SCIPY_ARRAY_API"] = "1"  # SciPy reads this when it is imported.

import matplotlib.pyplot as plt
import sklearn
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import anycl.numpy as np

sklearn.set_config(array_api_dispatch=True)

digits = load_digits()
pixels = StandardScaler(with_std=False).fit_transform(np.asarray(digits.data))
pca = PCA(n_components=2, svd_solver="full")
scores = pca.fit_transform(pixels)
print(f"two components explain {pca.explained_variance_ratio_.sum():.1%} of the variance")

plt.figure(figsize=(5.2, 3.8), layout="constrained")
plt.scatter(scores[:, 0], scores[:, 1], c=digits.target, s=6, cmap="tab10", vmin=-0.5, vmax=9.5)
plt.colorbar(label="digit", ticks=range(10))
plt.xlabel("first component")
plt.ylabel("second component")
plt.savefig("principal_components.png")
