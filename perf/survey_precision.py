"""Holds the default `precision` of the kokkr on the PATH against converged densities of states.

Each case is a random structure at one random energy. Its reference is the direct solve at a fifth
of the precision. A sixth of the cases ask for iteration, and so get the zones and the clusters that
a large cell gets. Needs h5py.
"""

import argparse
import itertools
import json
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

import h5py
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[np.float64]

PRECISION = 0.01
NOT_MET = 3  # the exit code
FEW_SITES = 3  # for which lmax is 3, and not 2
# The distance between neighbours in the metal, in Bohr.
METALS = {
    "Na": 6.9, "Al": 5.4, "Ti": 5.5, "V": 4.95, "Fe": 4.7, "Ni": 4.7, "Cu": 4.83, "Zn": 5.1,
    "Zr": 6.05, "Mo": 5.15, "Pd": 5.2, "Ag": 5.45, "W": 5.2, "Pt": 5.25, "Au": 5.45,
}  # fmt: skip
FCC = np.array([[0, 1, 1], [1, 0, 1], [1, 1, 0]]) / math.sqrt(2)
BCC = np.array([[-1, 1, 1], [1, -1, 1], [1, 1, -1]]) / math.sqrt(3)
HEXAGON = np.array([[1, 0, 0], [0.5, math.sqrt(0.75), 0]])


@dataclass
class Structure:
    names: list[str]
    positions: Array  # in distances between neighbours, as is the cell
    cell: Array | None
    distance: float


def metals(draw: Generator, kinds: int, sites: int) -> tuple[list[str], float]:
    chosen = [str(name) for name in draw.choice(sorted(METALS), kinds, replace=False)]
    names = [str(name) for name in draw.choice(chosen, sites)]
    return names, float(np.mean([METALS[name] for name in names]))


def crystal(draw: Generator) -> Structure:
    hcp = np.vstack([HEXAGON, [0, 0, draw.uniform(1.56, 1.7)]])
    cell = [FCC, BCC, hcp][draw.integers(3)]
    positions = np.array([[0, 0, 0], [1 / 3, 1 / 3, 1 / 2]])[: 2 if cell is hcp else 1] @ cell
    names, distance = metals(draw, 1, len(positions))
    return Structure(names, positions, cell, distance)


def alloy(draw: Generator) -> Structure:
    unit, times = [FCC, BCC][draw.integers(2)], draw.integers(2, 4, 3)
    times[0] = 2
    positions = np.array(list(itertools.product(*map(range, times)))) @ unit
    positions += draw.normal(0, draw.choice([0, 0.02]), positions.shape)
    names, distance = metals(draw, 2, len(positions))
    return Structure(names, positions, times[:, None] * unit, distance)


def slab(draw: Generator) -> Structure:
    faces = [
        (HEXAGON, [0.5, math.sqrt(1 / 12), math.sqrt(2 / 3)]),  # fcc (111)
        (np.eye(3)[:2], [0.5, 0.5, math.sqrt(0.5)]),  # fcc (100)
        (np.eye(3)[:2] * math.sqrt(4 / 3), [math.sqrt(1 / 3)] * 3),  # bcc (100)
    ]
    plane, step = faces[draw.integers(3)]
    positions = np.arange(draw.integers(2, 8))[:, None] * np.array(step)
    names, distance = metals(draw, int(draw.integers(1, 3)), len(positions))
    return Structure(names, positions, np.vstack([plane, [0, 0, positions[-1, 2] + 5]]), distance)


def open_lattice(draw: Generator) -> Structure:
    cell = FCC * math.sqrt(8 / 3)
    diamond = np.array([[0, 0, 0], [0.25, 0.25, 0.25]]) @ cell
    sheet = np.vstack([HEXAGON * math.sqrt(3), [0, 0, 10]])
    cube = np.array([[0, 0, 0], [1.0, 0, 0]])
    return [
        Structure(["Si", "Si"], diamond, cell, 4.44),
        Structure(["Ga", "As"], diamond, cell, 4.63),
        Structure(["C", "C"], diamond, cell, 2.92),
        Structure(["Na", "Cl"], cube, FCC * math.sqrt(2), 5.33),
        Structure(["Po"], cube[:1], np.eye(3), 6.33),
        Structure(["B", "N"], np.array([[0, 0, 0], [1 / 3, 1 / 3, 0]]) @ sheet, sheet, 2.74),
    ][draw.integers(6)]


def glass(draw: Generator) -> Structure:
    """Soft spheres that have pushed each other apart: the periodic box, or a free piece of it."""
    sites = int(draw.integers(14, 28))
    side = (0.76 * sites) ** (1 / 3)
    positions = draw.uniform(0, side, (sites, 3))
    for _ in range(400):
        gaps = positions[:, None] - positions
        gaps -= side * np.round(gaps / side)
        lengths = np.linalg.norm(gaps, axis=2) + 2 * np.eye(sites)
        positions += 0.2 * np.sum(gaps * np.maximum(0, 1.05 / lengths - 1)[..., None], axis=1)
    names, distance = metals(draw, 2, sites)
    return Structure(names, positions % side, [None, side * np.eye(3)][draw.integers(2)], distance)


FAMILIES: dict[str, Callable[[Generator], Structure]] = {
    "crystals": crystal,
    "alloys": alloy,
    "slabs": slab,
    "open lattices": open_lattice,
    "glass fragments": glass,
}


@dataclass
class Case:
    number: int
    family: str
    broadening: float
    iterates: bool
    met: bool = False  # exit 0
    error: float = math.nan  # of the worst source, as is the estimate; both over the precision
    estimate: float = math.nan
    seconds: float = math.nan


def draw_case(seed: int, number: int) -> tuple[Case, str]:
    draw = np.random.default_rng([seed, number])
    family = list(FAMILIES)[number % len(FAMILIES)]
    structure = FAMILIES[family](draw)
    broadening = math.exp(draw.uniform(math.log(0.005), math.log(0.2)))
    case = Case(number, family, broadening, number % 6 == 0)
    sites = len(structure.names)
    atoms = [
        [name, *at] for name, at in zip(structure.names, structure.positions.tolist(), strict=True)
    ]
    lines = [
        f"structure.constant = {structure.distance * draw.uniform(0.97, 1.05)}",
        f"structure.atoms = {json.dumps(atoms)}",
        f"structure.sources = {[int(draw.integers(sites))] if case.iterates else [*range(sites)]}",
        f"kkr.lmax = {3 if sites <= FEW_SITES and not case.iterates else 2}",
        f"energies.points = [[{draw.uniform(0, 1)}, {broadening}]]",
    ]
    if structure.cell is not None:
        lines.append(f"structure.cell = {structure.cell.tolist()}")
    return case, "\n".join(lines) + "\n"


def solve(text: str) -> tuple[bool, Array, Array, Array]:
    """Whether it met its precision, and each source's DOS, estimated error and radius."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "in.toml").write_text(text)
        run = subprocess.run(
            ["kokkr", "green", "in.toml", "-o", "out.h5"],
            cwd=folder,
            env={
                **os.environ,
                "OMP_NUM_THREADS": "1",
                "OPENBLAS_NUM_THREADS": "1",
                "OMP_PROC_BIND": "false",
            },
            capture_output=True,
            text=True,
            check=False,
        )
        if run.returncode not in (0, NOT_MET):
            raise RuntimeError(text + run.stderr)
        with h5py.File(Path(folder) / "out.h5") as file:
            species = file["structure/species"][()][file["sites"][()]]
            radii = file["structure/species_radii"][()][species]
            return run.returncode == 0, file["dos"][0, 0].sum(1), file["dos_error"][0, 0], radii


def measure(case: Case, text: str) -> Case:
    start = time.monotonic()
    case.met, dos, estimate, radii = solve(
        text + ('solver.method = "sqmr"' if case.iterates else "")
    )
    case.seconds = time.monotonic() - start
    _, exact, doubt, _ = solve(text + f"kkr.precision = {PRECISION / 5}")
    allowed = PRECISION * np.maximum(abs(exact), 0.2 / (3 * math.pi) * radii**3)
    # What the reference may be wrong by counts against the case.
    case.error = float(np.max((abs(dos - exact) + doubt) / allowed))
    case.estimate = float(np.max(estimate / allowed))
    return case


def table_row(name: str, cases: list[Case]) -> str:
    errors = [case.error for case in cases if case.met] or [math.nan]
    within = sum(error <= 1 for error in errors)
    failed = sum(not case.met for case in cases)
    figures = f"{np.median(errors):.2f} | {max(errors):.2f}"
    return f"| {name} | {len(cases)} | {within} | {failed} | {figures} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=240)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument(
        "--log", type=Path, default="survey.jsonl", help="cases in it are not run again"
    )
    arguments = parser.parse_args()
    arguments.log.touch()

    def logged() -> list[Case]:
        return [Case(**json.loads(line)) for line in arguments.log.read_text().splitlines()]

    def run(number: int) -> None:
        case = measure(*draw_case(arguments.seed, number))
        with arguments.log.open("a") as log:
            log.write(json.dumps(asdict(case)) + "\n")

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(run, set(range(arguments.cases)) - {case.number for case in logged()}))

    cases = logged()
    print(
        "| | cases | within the precision | exit 3 | error over the precision: median | largest |"
    )
    print("|---|---|---|---|---|---|")
    for family in FAMILIES:
        print(table_row(family, [case for case in cases if case.family == family]))
    print(table_row("all, solved directly", [case for case in cases if not case.iterates]))
    print(table_row("all, on zones", [case for case in cases if case.iterates]))
    print(table_row("all", cases))


if __name__ == "__main__":
    main()
