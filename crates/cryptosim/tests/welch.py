"""Holds an export of `cryptosim leakage` in this folder, and its report.json, against SciPy."""

import json
from pathlib import Path

import numpy as np
from scipy import stats

report = json.loads(Path("report.json").read_text())
first, second = (np.load(f"{name}.npy").astype(np.float64) for name in ("first", "second"))
assert len(first) + len(second) == report["traces"]

# SciPy has no t where neither group varies and both are the same.
theirs = stats.ttest_ind(first, second, equal_var=False).statistic
theirs[np.isnan(theirs)] = 0
assert np.count_nonzero(theirs) > len(theirs) / 2
np.testing.assert_allclose(np.load("t.npy"), theirs, rtol=1e-7, atol=1e-9)

sizes = np.abs(theirs[np.isfinite(theirs)])
threshold = stats.t.isf(1e-5 / 2 / len(theirs), len(second) - 1)
np.testing.assert_allclose(report["max_t"], sizes.max(), rtol=1e-7)
np.testing.assert_allclose(report["threshold"], threshold, rtol=1e-4)
assert report["leaking_samples"] == np.count_nonzero(sizes > threshold)
