"""Uses the installed Python package, with nothing beside it but NumPy."""

import pickle
from importlib import metadata, resources
from statistics import NormalDist

import numpy as np

import densketch as dsk

rows = np.random.default_rng(0).normal(size=(200_000, 2))
density = pickle.loads(pickle.dumps(dsk.Density().fit(rows)))
assert np.allclose(density.pdf([[0, 0]]), NormalDist().pdf(0) ** 2, rtol=0.05)
assert np.allclose(density.quantile(0.9, 0), NormalDist().inv_cdf(0.9), atol=0.02)
assert density.anomaly_score([[0, 0], [6, 6]]).argmax() == 1
assert len(np.unique(dsk.subsample(rows, 100))) == 100
assert dsk.compare(rows, rows + 0.1).changed

assert dsk.__version__ == metadata.version("densketch")
assert dsk.Density.fit.__doc__
for name in ["py.typed", "_core/__init__.pyi"]:
    assert resources.files(dsk).joinpath(name).is_file(), name
print(f"The Python package in {resources.files(dsk)} works.")
