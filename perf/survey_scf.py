#!/usr/bin/env python3
"""Runs `kokkr scf` with its defaults on many structures, and prints a table for each set.

usage: perf/survey_scf.py build/bin/kokkr [--cases FILE] [--jobs N] [SET ...]

The sets are cases (against outside values), metals, volumes, slab, cluster and alloy. It ends with
exit 1 if anything fails. It needs h5py.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np

Table = dict[str, Any]

# The measured a in Angstrom, and for hcp c / a.
BCC = """Li 3.49  Na 4.225  K 5.225  V 3.03  Cr 2.885  Fe 2.866  Rb 5.585  Nb 3.30  Mo 3.147
         Cs 6.045  Ba 5.02  Eu 4.581  Ta 3.301  W 3.165"""
FCC = """Al 4.05  Ca 5.58  Ni 3.524  Cu 3.615  Sr 6.08  Rh 3.803  Pd 3.89  Ag 4.085  Ce 5.161
         Yb 5.485  Ir 3.839  Pt 3.924  Au 4.078"""
HCP = """Be 2.286 1.568  Mg 3.209 1.624  Sc 3.309 1.594  Ti 2.951 1.587  Co 2.507 1.623
         Zn 2.665 1.856  Y 3.647 1.571  Zr 3.232 1.593  Tc 2.735 1.604  Ru 2.706 1.582
         Cd 2.979 1.886  Gd 3.636 1.590  Tb 3.601 1.581  Dy 3.593 1.573  Ho 3.578 1.570
         Er 3.559 1.570  Tm 3.538 1.570  Lu 3.503 1.585  Hf 3.195 1.581  Re 2.761 1.615
         Os 2.734 1.579"""
MOST_ITERATIONS = 30
ENERGY, CHARGE, MOMENT, COUPLING, SMOOTH = 1e-3, 0.005, 0.01, 5e-5, 5e-5


def to_toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {to_toml(item)}" for key, item in value.items()) + "}"
    return json.dumps(value)


@dataclass
class Result:
    report: Table
    data: Table

    @property
    def converged(self) -> bool:
        return bool(self.report["exit_code"] == 0)

    def __str__(self) -> str:
        if "iterations" not in self.report:
            return str(self.report["message"])
        return (
            "exit {exit_code} {iterations:3} iterations {seconds[total]:7.1f} s "
            "{total_energy:16.6f} Ry, Fermi level {fermi_energy:7.4f}, moment {moment:7.3f}"
        ).format(**self.report)


@dataclass
class Survey:
    program: Path
    cases_file: Path
    jobs: int

    def run(self, tables: Table) -> Result:
        threads = str(max(1, (os.cpu_count() or 1) // self.jobs))
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            text = "".join(f"{key} = {to_toml(table)}\n" for key, table in tables.items())
            (folder / "in.toml").write_text(text)
            subprocess.run(
                [self.program, "scf", "in.toml", "-o", "out.h5", "--report", "report.json"],
                cwd=folder,
                env={**os.environ, "OMP_NUM_THREADS": threads, "OMP_PROC_BIND": "false"},
                capture_output=True,
                check=False,
            )
            data = {}
            if (folder / "out.h5").exists():
                with h5py.File(folder / "out.h5") as file:
                    wanted = ("electrons", "moments", "exchange/distance", "exchange/j")
                    data = {path: file[path][()] for path in wanted if path in file}
            return Result(json.loads((folder / "report.json").read_text()), data)

    def run_all(self, inputs: dict[str, Table]) -> list[Result]:
        results = []
        with ThreadPoolExecutor(self.jobs) as pool:
            for name, result in zip(inputs, pool.map(self.run, inputs.values()), strict=True):
                print(f"{name:12} {result}", flush=True)
                results.append(result)
        return results

    def all_converge(self, inputs: dict[str, Table]) -> bool:
        return all(result.converged for result in self.run_all(inputs))


def case_input(case: Table) -> Table:
    tables = {"structure": case["structure"], "scf": {"functional": case["functional"]}}
    if "exchange" in case:
        tables["exchange"] = {"radius": case["exchange"][-1][0] + 0.01}
    return tables


def meets(case: Table, result: Result) -> bool:
    if not result.converged:
        return False
    data, sites = result.data, len(case["charges"])
    moments = data["moments"].sum(axis=1) if "moments" in data else 0
    couplings = [
        abs(
            data["exchange/j"][np.isclose(data["exchange/distance"], distance, 1e-3)] - j / 1e3
        ).max()
        for distance, j in case.get("exchange", [])
    ]
    errors = (
        abs(result.report["total_energy"] - case["total_energy"]) / sites,
        abs(data["electrons"] - case["charges"]).max(),
        abs(moments - np.array(case["moments"])).max(),
        max(couplings, default=0),
    )
    text = "{:12} off by {:.1e} Ry a site, {:.1e} electrons, a moment of {:.1e}, J {:.1e} Ry"
    print(text.format(case["name"], *errors))
    within = np.less_equal(errors, (ENERGY, CHARGE, MOMENT, COUPLING)).all()
    return bool(within and result.report["iterations"] <= MOST_ITERATIONS)


def cases(survey: Survey) -> bool:
    known = json.loads(survey.cases_file.read_text())
    results = survey.run_all({case["name"]: case_input(case) for case in known})
    verdicts = list(map(meets, known, results))
    return all(verdicts)


def metals(survey: Survey) -> bool:
    inputs = {}
    for lattice, text in (("bcc", BCC), ("fcc", FCC), ("hcp", HCP)):
        words = iter(text.split())
        for element in words:
            table: Table = {"lattice": lattice, "species": element}
            table["constant"] = f"{next(words)} angstrom"
            if lattice == "hcp":
                table["c_over_a"] = float(next(words))
            inputs[element] = {"structure": table}
    return survey.all_converge(inputs)


def volumes(survey: Survey) -> bool:
    """How far nine energies lie from Birch and Murnaghan's curve, which is cubic in 1 / a^2."""
    largest = 0.0
    for element, lattice, middle in (("Cu", "fcc", 6.7), ("Fe", "bcc", 5.3)):
        constants = middle * np.linspace(0.98, 1.02, 9)
        crystal = {"lattice": lattice, "species": element}
        results = survey.run_all(
            {f"{element} {a:.4f}": {"structure": {**crystal, "constant": a}} for a in constants}
        )
        if not all(result.converged for result in results):
            return False
        energies = np.array([result.report["total_energy"] for result in results])
        curve = np.polynomial.Polynomial.fit(constants**-2, energies - energies.min(), 3)
        misfit = abs(curve(constants**-2) + energies.min() - energies).max()
        print(f"{element} lies within {misfit:.1e} Ry of the curve")
        largest = max(largest, misfit)
    return largest <= SMOOTH


def slab(survey: Survey) -> bool:
    cell = [[1, 0, 0], [0.5, 0.75**0.5, 0], [0, 0, 20]]
    atoms = [["Cu", k % 3 / 2, k % 3 / 12**0.5, k * (2 / 3) ** 0.5] for k in range(9)]
    structure = {"constant": f"{3.615 / 2**0.5} angstrom", "cell": cell, "atoms": atoms}
    return survey.all_converge({"Cu(111)": {"structure": structure}})


def cluster(survey: Survey) -> bool:
    places = itertools.product(range(-2, 3), repeat=3)
    atoms = [["Cu", *at] for at in places if sum(at) % 2 == 0 and sum(np.square(at)) <= 8]  # noqa: PLR2004
    structure = {"constant": f"{3.615 / 2} angstrom", "atoms": atoms}
    return survey.all_converge({f"Cu{len(atoms)}": {"structure": structure}})


def alloy(survey: Survey) -> bool:
    structure = {
        "constant": "3.58 angstrom",
        "cell": np.eye(3).tolist(),
        "atoms": [["Fe", 0, 0, 0], ["Fe", 0, 0.5, 0.5], ["Fe", 0.5, 0, 0.5], ["Fe", 0.5, 0.5, 0]],
        "repeat": [3, 3, 3],
        "species": {"Fe": 0.5, "Ni": 0.5},
    }
    return survey.all_converge({"Fe54Ni54": {"structure": structure}})


def main() -> int:
    sets: list[Callable[[Survey], bool]] = [cases, metals, volumes, slab, cluster, alloy]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("sets", nargs="*", default=[one.__name__ for one in sets])
    parser.add_argument("--cases", type=Path, default=Path("../shared/data/scf/cases.json"))
    parser.add_argument("--jobs", type=int, default=1, help="that run side by side")
    arguments = parser.parse_intermixed_args()
    survey = Survey(arguments.program.resolve(), arguments.cases, arguments.jobs)
    by_name = {one.__name__: one for one in sets}
    failed = [name for name in arguments.sets if not by_name[name](survey)]
    if failed:
        print("failed:", *failed)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
