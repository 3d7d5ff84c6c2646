"""Holds the `accuracy` of the kokkr on the PATH against tightly converged Green blocks.

The cases are random crystals of square wells, at random energies. Needs h5py.
"""

import argparse
import math
import random
import subprocess
import tempfile
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

ACCURACIES = (1e-2, 1e-4, 1e-7, 1e-10)
CONSTANTS = {"fcc": 6.8, "bcc": 5.5, "sc": 4.6, "hcp": 5.0}
CLUSTERS = {"fcc": 13, "bcc": 15, "sc": 19, "hcp": 13}
ENERGIES = 10
SOLVED = (0, 5, 6)  # the last two outcomes find fault with the zone, and none with the solve


def random_crystal(draw: random.Random, nearest: float, cluster: int | None) -> str:
    lattice = draw.choice(sorted(CONSTANTS))
    points = [
        [draw.uniform(-0.3, 1.2), math.exp(draw.uniform(math.log(nearest), math.log(0.5)))]
        for _ in range(ENERGIES)
    ]
    constant = CONSTANTS[lattice] * draw.uniform(0.9, 1.1)
    crystal = f"""
structure.lattice = "{lattice}"
structure.constant = {constant}
structure.species = "well"
structure.sources = [0]
species.well.well = {draw.uniform(-3.5, -1.5)}
kkr.lmax = {draw.randint(1, 3)}
kkr.zone_sites = {draw.randint(20, 200) + (cluster or 0)}
kkr.cluster_sites = {cluster or CLUSTERS[lattice]}
energies.points = {points}
"""
    if cluster is None:
        return crystal + 'kkr.wall = "hard"\n'
    return crystal + "kkr.fitted_barriers = true\n"  # its recurrences may then be thinned


def solve(text: str) -> tuple[NDArray[np.complex128], NDArray[np.bool_]]:
    """Each energy's block, and whether it counts as converged."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "in.toml").write_text(text)
        command = ["kokkr", "green", "in.toml", "-o", "out.h5"]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if run.returncode not in (0, 3):
            raise SystemExit(run.stderr)
        with h5py.File(Path(folder) / "out.h5") as file:
            return file["green"][0, :, 0], np.isin(file["status"][0, :, 0], SOLVED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--crystals", type=int, default=200, help=f"of {ENERGIES} energies each")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--nearest", type=float, default=0.002, help="the least Im E, in Ry")
    parser.add_argument("--cluster", type=int, help="its sites, with absorbing walls")
    arguments = parser.parse_args()
    draw = random.Random(arguments.seed)
    ratios: dict[float, list[float]] = {accuracy: [] for accuracy in ACCURACIES}
    for _ in range(arguments.crystals):
        crystal = random_crystal(draw, arguments.nearest, arguments.cluster)
        exact, known = solve(crystal + "solver.tolerance = 1e-9")
        scale = np.maximum(1, np.linalg.norm(exact, axis=(1, 2)))
        for accuracy, found in ratios.items():
            blocks, converged = solve(crystal + f"solver.accuracy = {accuracy}")
            errors = np.linalg.norm(blocks - exact, axis=(1, 2)) / scale
            found.extend(errors[known & converged] / accuracy)
    print("accuracy  converged  missed  error over accuracy: median  largest")
    for accuracy, found in ratios.items():
        missed = sum(ratio > 1 for ratio in found)
        print(f"{accuracy:8.0e}{len(found):11}{missed:8}{np.median(found):29.3f}{max(found):9.2f}")


if __name__ == "__main__":
    main()
