"""The results of `scf`, `green` and `solve`. They are in Ry and Bohr, as the files are."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from ase.cell import Cell
from ase.dft.kpoints import parse_path_string
from numpy.typing import ArrayLike, DTypeLike, NDArray
from scipy import sparse

from . import _core, _tables
from ._errors import InputError
from ._output import Dataset, File, Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Reals = NDArray[np.float64]
Complexes = NDArray[np.complex128]
Integers = NDArray[np.int32]


class _OnSites(Result):
    @property
    def species(self) -> list[str]:
        """The name of each site. The given atoms come first, and then the `empty` spheres."""
        names = self["structure/species_names"]
        return [names[index] for index in self["structure/species"]]

    @property
    def positions(self) -> Reals:
        """[site, 3], in Bohr."""
        return np.asarray(self["structure/positions"])

    @property
    def moments(self) -> Reals:
        """[site, l], spin up less spin down, in Bohr magnetons. With one spin they are 0."""
        return np.asarray(self["moments"]) if "moments" in self else np.zeros_like(self.charges[0])

    charges = Dataset[Reals]()
    """[spin, site, l], the valence electrons in each sphere. `green` needs a contour for them."""


class GreenResult(_OnSites):
    """Of `green`. Where an index is a site, it counts the sources, which are `sites`."""

    energies = Dataset[Complexes]()
    """[energy], in Ry from the muffin-tin zero."""
    fermi_energy = Dataset[float]()
    """In Ry, of a contour or of the potentials."""
    sites = Dataset[Integers]()
    """The place of each source in the structure."""
    dos = Dataset[Reals]()
    """[spin, energy, site, l], in states per Ry. The spins are down and up, or both in one."""
    dos_error = Dataset[Reals]()
    """[spin, energy, site], the estimated error of the sum over l."""
    green = Dataset[Complexes]()
    """[spin, energy, site, L, L'], each site's structural Green block."""
    spectral_function = Dataset[Reals]()
    """[spin, energy, k], in states per Ry, along a path."""

    @property
    def converged(self) -> bool:
        """Every block has, and meets the precision."""
        return not self["status"].any()

    def _plots(self) -> list[dict[str, Any]]:
        plots = super()._plots()
        return [plot for plot in plots if plot["shading"][0]] or plots


@dataclass
class History:
    """One entry for each iteration: in Ry, Bohr magnetons and seconds."""

    energy: Reals
    residual: Reals
    fermi_energy: Reals
    moment: Reals
    seconds: Reals
    _owner: Result = field(repr=False)

    def plot(self, path: File | None = None, *, ax: Axes | None = None) -> Figure:
        """Draws the residual and the change of the energy."""
        return self._owner._draw(slice(0, 1), path, ax)


@dataclass
class Exchange:
    """For H = -sum over i != j of J_ij e_i . e_j, with one entry for each pair."""

    sites: Integers
    """[pair, 2]"""
    translations: Integers
    """[pair, 3], the cell vectors by which the second site is moved."""
    distance: Reals
    """In Bohr."""
    j: Reals
    """In Ry."""
    curie_temperature: float
    """In K, in mean field."""
    _owner: Result = field(repr=False)

    def plot(self, path: File | None = None, *, ax: Axes | None = None) -> Figure:
        """Draws J against distance."""
        return self._owner._draw(slice(1, 2), path, ax)


class ScfResult(_OnSites):
    """Of `scf`."""

    total_energy = Dataset[float]()
    """Of the cell, in Ry, at the electrons' temperature."""
    free_energy = Dataset[float]()
    """That, less the temperature times the electrons' entropy."""
    fermi_energy = Dataset[float]()
    """In Ry from the muffin-tin zero."""
    electrons = Dataset[Reals]()
    """[site], core included."""
    charge_error = Dataset[float]()
    """The largest estimated error of these."""

    @property
    def converged(self) -> bool:
        """The potentials have, and the precision is met."""
        return bool(self["ending"] == 0)

    @property
    def history(self) -> History:
        """How it converged."""
        return History(**self._group("history", History))

    @property
    def exchange(self) -> Exchange:
        """The couplings of a run with `exchange={"radius": ...}`."""
        if "exchange/j" not in self:
            raise AttributeError('this run gave no couplings; they need exchange={"radius": ...}')
        return Exchange(**self._group("exchange", Exchange))

    def _group(self, group: str, kind: type[History | Exchange]) -> dict[str, Any]:
        return {one.name: self[f"{group}/{one.name}"] if one.repr else self for one in fields(kind)}

    def dos(
        self,
        lowest: float | str | None = None,
        highest: float | str | None = None,
        *,
        broadening: float | str | None = None,
        count: int | None = None,
        **keys: Any,  # noqa: ANN401
    ) -> GreenResult:
        """Computes the density of states, by default of all the valence and to 3 %.

        Energies count from the Fermi level, in Ry or as `"-10 eV"`. `keys` go to `green`.
        """
        from ._jobs import green

        line = {"from": lowest, "to": highest, "broadening": broadening, "count": count}
        fixed = {"k_mesh", "zone_sites", "zone_radius"} & {*keys, *keys.get("kkr", ())}
        defaults = {
            "from": self,
            "energies": {"line": line, "relative_to_fermi": True},
            "kkr": {"precision": None if fixed else _core.plotted_precision},
            "output": {"green": False},
        }
        return green(defaults, **keys)

    def bands(
        self,
        path: str | ArrayLike | None = None,
        *,
        points: int = 300,
        **keys: Any,  # noqa: ANN401
    ) -> GreenResult:
        """Computes the Bloch spectral function along a path. `keys` are those of `dos`.

        The path has ASE's letters, as in `"GXWLG"`, or corners in reciprocal cell vectors. By
        default it is the first unbroken part of ASE's.
        """
        bands: dict[str, object] = {"path": path, "points": points}
        if isinstance(path, str | None):
            bands |= self._named_path(path)
        return self.dos(bands=bands, **keys)

    def _named_path(self, letters: str | None) -> _tables.Tables:
        cell = Cell(self["structure/cell"] * _core.bohr)
        known = cell.bandpath(npoints=0, pbc=self["structure/periodic"].astype(bool))
        names = parse_path_string(letters or known.path)[0]
        if "," in (letters or "") or not set(names) <= set(known.special_points):
            raise InputError(
                f"the path {letters!r} must join some of {', '.join(known.special_points)}"
            )
        return {
            "path": [known.special_points[name] for name in names],
            "labels": ["\N{GREEK CAPITAL LETTER GAMMA}" if name == "G" else name for name in names],
        }


class SolveResult(Result):
    """Of `solve`. NumPy takes it for X."""

    residual = Dataset[Reals]()
    """[column], the true relative residual."""
    iterations = Dataset[Integers]()
    """[column]"""

    _is_vector = _is_real = _is_sparse = False

    @property
    def converged(self) -> bool:
        """Every column has."""
        return not self["status"].any()

    @cached_property
    def x(self) -> Any:  # noqa: ANN401
        """An array of B's shape, or a sparse one if X is truncated. Real if the system is."""
        with self._open() as file:
            rows, columns = (int(file["X"].attrs[name]) for name in ("rows", "columns"))
        values, starts = self["X/values"], self["X/row_start"]
        _, height, width = values.shape
        blocks = len(starts) - 1, -(-columns // width)
        x = sparse.bsr_array(
            (values.real if self._is_real else values, self["X/column"], starts),
            shape=(blocks[0] * height, blocks[1] * width),
        )
        if self._is_sparse or len(values) < blocks[0] * blocks[1]:
            return x if x.shape == (rows, columns) else x.tocsr()[:rows, :columns]
        return x.toarray()[:rows, 0 if self._is_vector else slice(columns)]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        dense = self.x.toarray() if sparse.issparse(self.x) else self.x
        return np.array(dense, dtype) if copy else np.asarray(dense, dtype)
