"""From ASE's atoms and keyword arguments to the tables of an input file."""

import os
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
from ase import Atoms

from . import _core
from ._errors import InputError

Tables = dict[str, Any]

# A key of these may stand without its table. The first that has it counts.
_SHORT_TABLES = ("scf", "kkr", "solver", "energies", "structure", "output")


def plain(value: object) -> Any:  # noqa: ANN401
    """As TOML has it. A key whose value is None is left out."""
    if isinstance(value, Mapping):
        return {str(key): plain(entry) for key, entry in value.items() if entry is not None}
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, list | tuple | range):
        return [plain(entry) for entry in value]
    if isinstance(value, complex):
        return [value.real, value.imag]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def merged(tables: Mapping[str, Any], changes: Mapping[str, Any]) -> Tables:
    both = dict(tables)
    for key, value in changes.items():
        are_tables = isinstance(value, Mapping) and isinstance(both.get(key), Mapping)
        if value is not None:
            both[key] = merged(both[key], value) if are_tables else value
    return both


def in_tables(command: str, keys: Mapping[str, Any]) -> Tables:
    """An unknown key stays as it is, and the reader refuses it."""
    valid = [path.split(".") for path in _core.keys_of(command)]
    homes = {
        path[1]: table for table in reversed(_SHORT_TABLES) for path in valid if path[0] == table
    }
    whole = {path[0] for path in valid}
    tables: Tables = {}
    for key, value in keys.items():
        stays = key in whole or key not in homes
        tables = merged(tables, {key: value} if stays else {homes[key]: {key: value}})
    return tables


def _species_with_moments(atoms: Atoms) -> tuple[list[str], Tables]:
    """Atoms of one element with several moments become Fe1, Fe2 and so on."""
    moments = atoms.get_initial_magnetic_moments()
    if moments.ndim != 1:
        raise InputError("the atoms' moments are vectors, but kokkr's spins are collinear")
    kinds = list(zip(atoms.get_chemical_symbols(), moments.tolist(), strict=True))
    distinct = dict.fromkeys(kinds)
    in_all = Counter(symbol for symbol, _ in distinct)
    so_far: Counter[str] = Counter()
    names = {}
    for symbol, moment in distinct:
        so_far[symbol] += 1
        names[symbol, moment] = f"{symbol}{so_far[symbol]}" if in_all[symbol] > 1 else symbol
    species = {name: {"moment": moment} for (_, moment), name in names.items()}
    return [names[kind] for kind in kinds], species


def of_atoms(atoms: Atoms, *, with_moments: bool) -> Tables:
    for shares in atoms.info.get("occupancy", {}).values():
        if not np.isclose(max(shares.values()), 1):
            raise InputError(
                f"a site has the occupancy {shares}, but kokkr needs one atom on each. "
                "Build a supercell, and fill it at random"
            )
    names: list[str] = atoms.get_chemical_symbols()
    tables: Tables = {}
    if with_moments and atoms.has("initial_magmoms"):
        names, tables["species"] = _species_with_moments(atoms)
    places = atoms.positions.tolist()
    tables["structure"] = {
        "constant": "1 angstrom",
        "atoms": [[name, *place] for name, place in zip(names, places, strict=True)],
    }
    if atoms.pbc.any():
        lacks_vector = atoms.pbc & ~atoms.cell.any(axis=1)
        cell = atoms.cell if lacks_vector.any() else atoms.cell.complete()
        tables["structure"] |= {"cell": cell.array, "periodic": atoms.pbc}
    return tables
