"""What shows only in a process of its own."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

START = """
import kokkr
from ase.build import bulk
hot = dict(lmax=1, temperature=6000, k_mesh=6, quiet=True)
"""


def command(code):
    Path("script.py").write_text(START + code)
    return [sys.executable, "script.py"]


def printed(words):
    done = subprocess.run(words, capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.parametrize("output", [None, "out.h5"])
def test_ctrl_c_stops_a_call_and_the_next_one_works(aluminium, output):
    code = f"""
try:
    kokkr.scf(bulk("Cu"), k_mesh=24, tolerance=1e-10, max_iterations=100000, output={output!r})
except KeyboardInterrupt:
    print("stopped", kokkr.scf(bulk("Al"), **hot).total_energy)
"""
    with subprocess.Popen(command(code), stdout=subprocess.PIPE, text=True) as process:
        assert "energy" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        *_, word, energy = process.stdout.read().split()
    assert (word, float(energy), process.returncode) == ("stopped", aluminium.total_energy, 0)
    assert set(os.listdir()) == {"script.py", *(["out.h5.checkpoint"] if output else [])}


def test_threads_may_call_and_a_fork_is_told_why_it_may_not(aluminium):
    code = """
import os, sys
from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(2) as pool:
    print(*pool.map(lambda _: kokkr.scf(bulk("Al"), **hot).total_energy, range(2)), flush=True)
if os.fork() == 0:
    try:
        kokkr.scf(bulk("Al"), **hot)
    except kokkr.ResourceError as error:
        sys.exit(0 if "spawn" in str(error) else 1)
    sys.exit(1)
sys.exit(os.wait()[1] != 0)
"""
    assert printed(command(code)) == [str(aluminium.total_energy)] * 2


def test_ranks_share_a_job_or_take_their_own(aluminium, mpiexec):
    code = """
shared = kokkr.scf(bulk("Al"), **hot)
assert shared["job/figures/ranks"] == 2
assert shared.dos(count=2, k_mesh=2, quiet=True).converged
from mpi4py import MPI
rank = MPI.COMM_WORLD.rank
atoms = bulk(["Al", "Na"][rank])
own = kokkr.scf(atoms, comm=MPI.COMM_SELF, **hot)
assert own.electrons.round() == [13, 11][rank]
import pytest
for mixed in own.dos, lambda: kokkr.scf(atoms, **hot):
    with pytest.raises(kokkr.InputError, match="not the same on"):
        mixed()
energies = MPI.COMM_WORLD.gather(shared.total_energy)
if rank == 0:
    print(*energies)
"""
    energies = [float(word) for word in printed(mpiexec + command(code))]
    assert energies == pytest.approx([aluminium.total_energy] * 2, abs=1e-8)
    assert os.listdir() == ["script.py"]
