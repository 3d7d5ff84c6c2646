"""Solves one well in all three bases with the kokkr on the PATH, and plots error against cost.

The well is V = -6 / (a cosh(r / a))^2, whose one level is -1 / a^2. Needs h5py and matplotlib.
"""

import argparse
import json
import math
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from matplotlib import pyplot

WIDTH, EDGE, POINTS = 0.6, 12.0, 192


def plane_waves(points: int) -> str:
    """The highest cutoff whose products so many points can hold."""
    spacing = EDGE / points
    return f"kind = 'plane-waves', spacing = {spacing}, cutoff = {(math.pi / 2 / spacing) ** 2:.0f}"


BASES = {
    "grid, order 8": [f"spacing = {EDGE / n:.4g}" for n in (32, 48, 64, 96)],
    "grid, order 12": [f"order = 12, spacing = {EDGE / n:.4g}" for n in (32, 48, 64, 96)],
    "plane waves": [plane_waves(n) for n in (48, 64, 96, 128)],
    "scaling functions": [f"kind = 'wavelets', spacing = {EDGE / n:.4g}" for n in (32, 48, 64, 96)],
    "with wavelets": [
        f"kind = 'wavelets', fine_radius = 2, spacing = {EDGE / n:.4g}" for n in (24, 32, 48)
    ],
}


@dataclass
class Result:
    error: float
    functions: float
    seconds: float


def write_well(path: Path) -> None:
    step = EDGE / POINTS
    along = step * np.arange(POINTS) - EDGE / 2
    x, y, z = np.meshgrid(along, along, along, indexing="ij", sparse=True)
    well = -6 / (WIDTH * np.cosh(np.sqrt(x * x + y * y + z * z) / WIDTH)) ** 2
    axes = [f"{POINTS} {a} {b} {c}" for a, b, c in step * np.eye(3)]
    header = "\n".join(["a well", "in Ry", f"0 {along[0]} {along[0]} {along[0]}", *axes])
    np.savetxt(path, well.reshape(-1, 6), fmt="%.13e", header=header, comments="")


def solve(folder: Path, basis: str) -> Result:
    (folder / "in.toml").write_text(
        f"potential = {{ file = 'well.cube', unit = 'Ry' }}\nbasis = {{ {basis} }}\n"
        "solver.tolerance = 1e-5\n"
    )
    command = ["kokkr", "states", "in.toml", "-o", "out.h5", "--report", "report.json"]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    report = json.loads((folder / "report.json").read_text())
    with h5py.File(folder / "out.h5") as file:
        error = file["eigenvalues"][0, 0] + 1 / WIDTH**2
    return Result(error, report["points"], report["seconds"]["states"])


def plot(series: dict[str, list[Result]], path: Path) -> None:
    pyplot.rcParams["svg.fonttype"] = "none"
    figure, panels = pyplot.subplots(1, 2, figsize=(9, 3.8), sharey=True, layout="constrained")
    for panel, cost in zip(panels, ("functions", "seconds"), strict=True):
        for name, results in series.items():
            costs = [getattr(result, cost) for result in results]
            panel.loglog(costs, [abs(result.error) for result in results], "o-", label=name)
        panel.set_xlabel(cost)
    panels[0].set_ylabel("error of the level, Ry")
    panels[0].legend()
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plot", type=Path, help="the SVG file to write")
    path = parser.parse_args().plot
    series: dict[str, list[Result]] = {name: [] for name in BASES}
    with tempfile.TemporaryDirectory() as folder:
        write_well(Path(folder) / "well.cube")
        for name, bases in BASES.items():
            for basis in bases:
                run = solve(Path(folder), basis)
                series[name].append(run)
                print(f"{basis:56}{run.error:10.1e}{run.functions:10.0f}{run.seconds:8.2f} s")
    plot(series, path)


if __name__ == "__main__":
    main()
