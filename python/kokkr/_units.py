"""The units of the datasets that the manual lists."""

from fnmatch import fnmatch

_UNITS = {
    "Ry": "total_energy free_energy fermi_energy bottom energies weights energy eigenvalues "
    "fringe_potential potential exchange/j history/energy history/residual history/fermi_energy "
    "spectrum/energies",
    "1/Ry": "dos dos_error spectral_function spectrum/strength",
    "Bohr": "structure/cell structure/positions structure/species_radii density_radii "
    "exchange/distance grid/* dipole",
    "1/Bohr": "green off_diagonal/green",
    "electrons": "electrons charges charge charge_error interstitial_charge",
    "electrons/Bohr^3": "density",
    "1/Bohr^(3/2)": "orbitals",
    "Bohr magnetons": "moments moment history/moment",
    "K": "curie_temperature exchange/curie_temperature",
    "rad": "phase_shifts",
    "hbar/Ry": "time",
    "s": "history/seconds job/seconds/*",
}
_EXCEPTIONS = {
    ("rectangle", "potential"): "",
    ("scf", "potential"): "Ry Bohr",
    ("scf", "job/figures/residual"): "Ry",
    ("states", "residual"): "Ry",
    ("propagate", "residual"): "Ry",
}


def unit_of(command: str, name: str) -> str:
    if (command, name) in _EXCEPTIONS:
        return _EXCEPTIONS[command, name]
    name = name.removeprefix("job/figures/")
    for unit, patterns in _UNITS.items():
        if any(fnmatch(name, pattern) for pattern in patterns.split()):
            return unit
    return ""
