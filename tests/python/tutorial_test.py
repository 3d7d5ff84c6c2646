"""Runs the code of the manual, with coarse meshes and small cells."""

import functools
import os
import re
import subprocess
import sys
from pathlib import Path

import kokkr
import pytest

ROOT = Path(__file__).resolve().parents[2]
COARSE = {"lmax": 2, "k_mesh": 4}
HOT = {**COARSE, "temperature": 4000, "tolerance": 1e-3}
SMALLER = {
    'bulk("Cu").repeat(2)': 'bulk("Cu", cubic=True)',
    "size=(1, 1, 5)": "size=(1, 1, 3)",
    ".repeat(3)": "",
    "kokkr.scf(alloy, lmax=2,": f"kokkr.scf(alloy, **{HOT},",
}


def blocks(page):
    return re.findall(r"```(python|sh)\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.fixture(autouse=True)
def _coarsely(monkeypatch):
    scf = functools.partial(kokkr.scf, **HOT)
    monkeypatch.setattr(kokkr, "scf", scf)
    monkeypatch.setattr(kokkr.ase, "scf", scf)
    dos = functools.partialmethod(kokkr.ScfResult.dos, count=8, **COARSE)
    monkeypatch.setattr(kokkr.ScfResult, "dos", dos)


def submit(script, mpiexec):
    stand_ins = f"""
        srun() {{ OMP_PROC_BIND=false {" ".join(mpiexec)} {sys.executable} "${{@: -1}}"; }}
        SLURM_CPUS_PER_TASK=1
    """
    subprocess.run(["bash", "-ec", stand_ins + script], check=True, timeout=600)


def test_the_tutorial(mpiexec):
    session = {}
    unused = set(SMALLER)
    for language, block in blocks("docs/tutorial.md"):
        code = block
        for large, small in SMALLER.items():
            unused -= {large} if large in code else set()
            code = code.replace(large, small)
        if language == "sh":
            submit(code, mpiexec)
        elif "wall_time" in code:
            Path("alloy.py").write_text(code)
        else:
            exec(code, session)
    assert not unused
    assert session["constant"] == pytest.approx(3.52, abs=0.1)
    assert session["iron"].exchange.curie_temperature > 300
    assert session["impurity"].moments[0].sum() > 1
    assert session["slab"].electrons[0] < session["slab"].electrons[1]
    assert session["permalloy"]["job/figures/ranks"] > 1
    assert {"bands.svg", "exchange.svg", "surface.svg", "history.svg"} < set(os.listdir())


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_other_pages(page):
    session = {}
    for language, code in blocks(page):
        if language == "python":
            exec(code, session)
    assert session["iron"].moments.sum() > 1
