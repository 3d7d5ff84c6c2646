import os
import pickle
import subprocess
from pathlib import Path

import h5py
import kokkr
import numpy as np
import pytest
import tomllib
from ase import Atoms
from ase.build import bulk, fcc100

WELLS = """
structure = { lattice = "fcc", constant = 6.8, species = "A" }
species.A.well = -0.5
energies.points = [[0.4, 0.1], [0.5, 0.1]]
kkr.lmax = 1
"""


def driver(*words):
    return subprocess.run(["kokkr", *words], capture_output=True, text=True, check=False)


def test_scf_gives_the_drivers_numbers(aluminium):
    Path("al.toml").write_text(aluminium.input)
    assert driver("scf", "al.toml", "-o", "al.h5").returncode == 0
    loaded = kokkr.load("al.h5")
    assert isinstance(loaded, kokkr.ScfResult)
    for name in aluminium:
        if "seconds" not in name:
            np.testing.assert_array_equal(loaded[name], aluminium[name], name)


def test_atoms_are_in_angstrom(aluminium, hot):
    crystal = {"lattice": "fcc", "constant": "4.05 angstrom", "species": "Al"}
    assert kokkr.scf(structure=crystal, **hot).total_energy == pytest.approx(
        aluminium.total_energy, abs=1e-7
    )


def test_green_takes_a_file_its_tables_or_keys():
    Path("in.toml").write_text(WELLS)
    assert driver("green", "in.toml", "-o", "out.h5").returncode == 0
    expected = kokkr.load("out.h5")
    tables = tomllib.loads(WELLS)
    short = {"points": np.array([0.4 + 0.1j, 0.5 + 0.1j]), "lmax": np.int64(1)}
    for result in (
        kokkr.green(Path("in.toml")),
        kokkr.green(tables),
        kokkr.green(structure=tables["structure"], species=tables["species"], **short),
    ):
        np.testing.assert_array_equal(result.green, expected.green)
    assert tables == tomllib.loads(WELLS)


def test_results_have_units_and_survive_a_file_and_a_pickle(aluminium):
    assert (aluminium.units["total_energy"], aluminium.units["structure/cell"]) == ("Ry", "Bohr")
    assert aluminium.electrons == pytest.approx([13])
    assert aluminium.moments.tolist() == [[0, 0]]
    aluminium.save("al.h5")
    for copy in kokkr.load("al.h5"), pickle.loads(pickle.dumps(aluminium)):
        assert copy.converged
        assert copy.history.energy[-1] == aluminium.total_energy


def test_dos_counts_from_the_fermi_level(aluminium):
    dos = aluminium.dos("-1 eV", 0, count=2, broadening=0.1, k_mesh=4)
    assert dos.energies - aluminium.fermi_energy == pytest.approx([0.1j - 1 / kokkr.RYDBERG, 0.1j])


def test_errors_have_the_drivers_messages(hot):
    with pytest.raises(kokkr.InputError, match=r"^functionl is not .* mean scf\.functional"):
        kokkr.scf(bulk("Al"), functionl="pbe")
    with pytest.raises(ValueError, match=r"^kkr\.lmax is 12"):
        kokkr.scf(bulk("Al"), lmax=12)
    with pytest.raises(kokkr.InputError, match="absent.toml"):
        kokkr.green("absent.toml")
    with pytest.raises(kokkr.InputError, match="a cell that is missing"):
        kokkr.scf(Atoms("Al", pbc=True), **hot)
    with pytest.raises(kokkr.InputError, match="output"):
        kokkr.scf(bulk("Al"), restart=True, **hot)


def test_partial_occupancy_is_refused(hot):
    atoms = bulk("Al")
    atoms.info["occupancy"] = {"0": {"Al": 0.7, "Mg": 0.3}}
    with pytest.raises(kokkr.InputError, match="occupancy"):
        kokkr.scf(atoms, **hot)


def test_a_run_that_did_not_converge_raises_and_can_go_on(aluminium, hot):
    with pytest.raises(kokkr.NotConverged, match="after 2 iterations") as failure:
        kokkr.scf(bulk("Al"), max_iterations=2, **hot)
    reached = pickle.loads(pickle.dumps(failure.value)).result
    assert not reached.converged
    assert kokkr.scf(bulk("Al"), start=reached, **hot).total_energy == pytest.approx(
        aluminium.total_energy, abs=1e-5
    )


def test_a_stopped_run_goes_on_also_from_a_start(aluminium, hot):
    job = {"start": aluminium, "output": "al.h5", "restart": True, **hot}
    with pytest.raises(kokkr.Stopped):
        kokkr.scf(bulk("Al", a=4), wall_time=0, **job)
    assert kokkr.scf(bulk("Al", a=4), **job).converged
    assert os.listdir() == ["al.h5"]


def test_progress_is_shown_unless_quiet(hot, capfd):
    kokkr.scf(bulk("Al"), **hot)
    assert capfd.readouterr() == ("", "")
    kokkr.scf(bulk("Al"), **hot | {"quiet": False})
    shown = capfd.readouterr()
    assert "residual" in shown.out
    assert "1 atom" in shown.err


def test_initial_moments_give_an_antiferromagnet(rough):
    atoms = bulk("Fe", cubic=True, a=3)
    atoms.set_initial_magnetic_moments([3, -3])
    result = kokkr.scf(atoms, **rough)
    up, down = result.moments.sum(axis=1)
    assert result.species == ["Fe1", "Fe2"]
    assert up > 1
    assert down == pytest.approx(-up, abs=1e-3)


def test_one_spin_overrules_ases_moments(rough):
    assert kokkr.scf(bulk("Fe"), spins=1, **rough).charges.shape == (1, 1, 3)


def test_a_slab_needs_no_third_cell_vector(hot):
    bare, boxed = (kokkr.scf(fcc100("Al", (1, 1, 2), vacuum=v), **hot) for v in (None, 8))
    assert bare.species[:3] == ["Al", "Al", "empty"]
    assert bare.total_energy == pytest.approx(boxed.total_energy, abs=1e-5)


def test_load_refuses_damage_and_other_files(aluminium):
    aluminium.save("al.h5")
    with h5py.File("al.h5", "r+") as file:
        file["total_energy"][()] = 1
    with pytest.raises(kokkr.InputError, match="damaged"):
        kokkr.load("al.h5")
    Path("text").write_text("no HDF5")
    for name in "text", "absent":
        with pytest.raises(kokkr.InputError, match=name):
            kokkr.load(name)


def test_load_opens_what_the_first_release_stored():
    stored = Path(os.environ.get("KOKKR_TEST_DATA", ""), "stored")
    if not stored.exists():
        pytest.skip("needs KOKKR_TEST_DATA")
    finished = kokkr.load(stored / "finished.h5")
    with h5py.File(stored / "finished.h5") as file:
        np.testing.assert_array_equal(finished.dos, file["dos"])
    assert finished.plot("finished.svg").axes
    assert "A/values" in kokkr.load(stored / "system.h5")
