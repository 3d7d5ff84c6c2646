import numpy as np
import pytest
from ase import io
from ase.build import bulk
from ase.calculators.calculator import PropertyNotImplementedError
from ase.eos import EquationOfState
from ase.units import Rydberg, kB
from kokkr.ase import Kokkr


def test_results_are_in_electronvolts(aluminium, hot):
    atoms = bulk("Al")
    atoms.calc = Kokkr(**hot)
    assert atoms.get_potential_energy() == pytest.approx(aluminium.total_energy * Rydberg, rel=1e-7)
    assert atoms.calc.get_fermi_level() == pytest.approx(aluminium.fermi_energy * Rydberg)
    assert atoms.get_charges() == pytest.approx([0], abs=1e-9)
    assert atoms.get_magnetic_moment() == 0
    io.write("al.traj", atoms)
    assert io.read("al.traj").get_potential_energy() == atoms.get_potential_energy()


def test_the_free_energy_falls_by_the_entropy(hot):
    def energies(temperature):
        atoms = bulk("Al")
        atoms.calc = Kokkr(**hot | {"temperature": temperature, "k_mesh": 16, "lmax": 3})
        return [atoms.get_potential_energy(force_consistent=free) for free in (False, True)]

    (_, colder), (inner, free), (_, hotter) = map(energies, (5000, 6000, 7000))
    entropy = (inner - free) / 6000
    assert 0.3 * kB < entropy < kB
    assert (colder - hotter) / 2000 == pytest.approx(entropy, rel=0.05)


def test_coppers_lattice_constant():
    calculator = Kokkr(functional="lda", precision=0.03, tolerance=1e-4, quiet=True)
    cells = [bulk("Cu", a=a) for a in (3.44, 3.5, 3.56, 3.62)]
    energies = [calculator.get_potential_energy(cell) for cell in cells]
    volume, _, _ = EquationOfState([cell.get_volume() for cell in cells], energies).fit()
    assert (4 * volume) ** (1 / 3) == pytest.approx(3.52, rel=0.01)


def test_it_starts_from_its_last_result_where_that_fits(hot):
    calculator = Kokkr(**hot)
    energy = calculator.get_potential_energy(bulk("Al"))
    calculator.get_potential_energy(bulk("Al", a=4.051))
    assert calculator.result.history.residual[0] < 1e-3
    moved = bulk("Al")
    moved.translate([2.025, 0, 0])
    assert calculator.get_potential_energy(moved) == pytest.approx(energy, abs=1e-4)


def test_the_last_result_does_not_decide_the_magnetic_order(rough):
    atoms = bulk("Fe", cubic=True, a=3)
    atoms.calc = Kokkr(**rough)
    assert (atoms.get_magnetic_moments() > 2).all()
    atoms.set_initial_magnetic_moments([3, -3])
    assert np.sign(atoms.get_magnetic_moments()).tolist() == [1, -1]


def test_a_moment_that_pressure_has_quenched_comes_back(rough):
    calculator = Kokkr(**rough | {"tolerance": 1e-6})
    assert abs(calculator.get_magnetic_moment(bulk("Fe", "fcc", a=3.3))) < 0.01
    assert calculator.get_magnetic_moment(bulk("Fe", "fcc", a=3.8)) > 2


def test_it_says_that_it_has_no_forces():
    atoms = bulk("Cu")
    atoms.calc = Kokkr()
    for ask in atoms.get_forces, atoms.get_stress:
        with pytest.raises(PropertyNotImplementedError, match="kokkr has no"):
            ask()
