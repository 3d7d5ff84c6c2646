"""kokkr as a calculator of ASE, in eV and Angstrom."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ase import Atoms
from ase.calculators.calculator import (
    Calculator,
    PropertyNotImplementedError,
    PropertyNotPresent,
    all_changes,
)

from . import _core
from ._errors import InputError
from ._jobs import scf
from ._results import ScfResult


class Kokkr(Calculator):
    """Takes the keyword arguments of `scf`. Each calculation starts from the last one's result.

    `energy` is the total energy at the electrons' temperature, and `free_energy` includes their
    entropy. `charges` and `magmoms` are those of the atoms' spheres, and `magmom` is the cell's.
    """

    implemented_properties = ["energy", "free_energy", "magmom", "magmoms", "charges"]  # noqa: RUF012
    discard_results_on_any_change = True

    atoms: Any
    result: ScfResult | None
    """Of the last calculation, for its `dos`, `bands` and `exchange`."""

    def __init__(self, atoms: Atoms | None = None, **keys: Any) -> None:  # noqa: ANN401
        self.result = None
        self._last: tuple[object, ScfResult] | None = None
        super().__init__(atoms=atoms)
        self.set(**keys)

    def reset(self) -> None:
        super().reset()
        self.result = None

    def get_property(
        self, name: str, atoms: Atoms | None = None, allow_calculation: bool = True
    ) -> Any:  # noqa: ANN401
        if name in ("forces", "stress", "stresses"):
            raise PropertyNotImplementedError(
                f"kokkr has no {name}, because its potentials are spherical. It cannot relax a "
                "structure; for a lattice constant, fit energies with ase.eos"
            )
        return super().get_property(name, atoms, allow_calculation)

    def calculate(
        self,
        atoms: Atoms | None = None,
        properties: Sequence[str] = ("energy",),
        system_changes: Sequence[str] = all_changes,
    ) -> None:
        super().calculate(atoms, properties, system_changes)
        self.results = {}
        self.result = None
        result = self.result = self._converge()
        own = slice(len(self.atoms))
        moments = result.moments.sum(axis=1)
        self.results = {
            "energy": result.total_energy * _core.rydberg,
            "free_energy": result.free_energy * _core.rydberg,
            "magmom": moments.sum(),
            "magmoms": moments[own],
            "charges": self.atoms.numbers - result.electrons[own],
        }

    def _converge(self) -> ScfResult:
        order = self._magnetic_order()
        keys = dict(self.parameters)
        if self._last is not None and self._last[0] == order:
            keys["start"] = self._last[1]
        try:
            result = scf(self.atoms, **keys)
        except InputError as error:
            if "scf.start" not in str(error):
                raise
            result = scf(self.atoms, **self.parameters)  # the atoms have moved too far
        self._last = order, result
        return result

    def _magnetic_order(self) -> object:
        """A start keeps its moments, so it must not serve where others are asked for."""
        moments = self.atoms.get_initial_magnetic_moments()
        sites = [(z, str(moment)) for z, moment in zip(self.atoms.numbers, moments, strict=True)]
        is_by_element = len(set(sites)) == len(set(self.atoms.numbers))
        return set(sites) if is_by_element else sites, repr(self.parameters.get("species"))

    def get_fermi_level(self) -> float:
        """Of the last calculation, in eV from the muffin-tin zero."""
        if self.result is None:
            raise PropertyNotPresent(
                "the Fermi level needs a calculation; ask for the energy first"
            )
        return self.result.fermi_energy * _core.rydberg
