"""Writes a block-sparse system with h5py, solves it with kokkr, and reads X back."""

import subprocess

import h5py
import numpy as np

SITES, SIZE = 50, 4

# A chain: each site is coupled to itself and to its neighbours.
neighbours = [[j for j in (i - 1, i, i + 1) if 0 <= j < SITES] for i in range(SITES)]
hopping = -np.eye(SIZE) - 0.2 * np.eye(SIZE, k=1)
on_site = (0.5 + 0.5j) * np.eye(SIZE)
blocks = [on_site if i == j else hopping for i, row in enumerate(neighbours) for j in row]

with h5py.File("problem.h5", "w") as file:
    file["A/row_start"] = np.cumsum([0] + [len(row) for row in neighbours])
    file["A/column"] = np.concatenate(neighbours)
    file["A/values"] = np.array(blocks)
    # One source, on site 0. A row_start may end after the last row that has blocks.
    file["B/row_start"] = [0, 1]
    file["B/column"] = [0]
    file["B/values"] = [np.eye(SIZE)]
    # Its zone is the first 20 sites. Without /X it would be the whole chain.
    file["X/row_start"] = np.arange(21)
    file["X/column"] = np.zeros(20, int)

subprocess.run(["kokkr", "solve", "problem.h5", "-o", "solution.h5", "--check"], check=True)

with h5py.File("solution.h5") as file:
    x = file["X/values"][...]
    print("trace on the source:", x[0].trace(), "worst residual:", file["residual"][...].max())

np.testing.assert_allclose(on_site @ x[0] + hopping @ x[1], np.eye(SIZE), atol=1e-8)
