import os
import shlex
import tempfile

import kokkr
import pytest
from ase.build import bulk


@pytest.fixture(autouse=True)
def _in_empty_folders(tmp_path, monkeypatch):
    """No test may leave a temporary file."""
    temporary = tmp_path / "temporary"
    for folder in temporary, tmp_path / "work":
        folder.mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    yield
    assert list(temporary.iterdir()) == []


@pytest.fixture(scope="session")
def hot():
    """Aluminium and its neighbours are cheap with these keys."""
    return {"lmax": 1, "temperature": 6000, "k_mesh": 6, "quiet": True}


@pytest.fixture(scope="session")
def aluminium(hot):
    return kokkr.scf(bulk("Al"), **hot)


@pytest.fixture(scope="session")
def rough():
    return {"lmax": 2, "temperature": 3000, "k_mesh": 6, "tolerance": 1e-4, "quiet": True}


@pytest.fixture
def mpiexec(monkeypatch):
    if not os.environ.get("KOKKR_MPIEXEC"):
        pytest.skip("this build has no MPI")
    for name in "OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM":
        monkeypatch.setenv(name, "1")
    monkeypatch.setenv("OMPI_MCA_rmaps_base_oversubscribe", "1")
    monkeypatch.setenv("OMPI_MCA_hwloc_base_binding_policy", "none")
    monkeypatch.setenv("OMPI_MCA_mpi_yield_when_idle", "1")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    return [*shlex.split(os.environ["KOKKR_MPIEXEC"]), "-n", "2"]
