"""An output file in memory, and its datasets as attributes."""

from __future__ import annotations

import io
import json
import os
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar, overload

import h5py
import numpy as np

from . import _core, _worker
from ._units import unit_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

File: TypeAlias = str | os.PathLike[str]
T = TypeVar("T")


class Result:
    """All that a command wrote. `result["history/energy"]` is a dataset, in Ry and Bohr."""

    def __init__(self, image: bytes) -> None:
        self._image = image

    def _open(self) -> h5py.File:
        return h5py.File(io.BytesIO(self._image))

    def __getitem__(self, name: str) -> Any:  # noqa: ANN401
        with self._open() as file:
            dataset = file[name]
            if not isinstance(dataset, h5py.Dataset):
                raise KeyError(f"{name} is a group, with {', '.join(dataset)}")
            if h5py.check_string_dtype(dataset.dtype):
                return dataset.asstr(errors="replace")[()].tolist()
            value = dataset[()]
        return value.item() if isinstance(value, np.generic) else value

    def __contains__(self, name: str) -> bool:
        return name.strip("/") in self.units

    def __iter__(self) -> Iterator[str]:
        return iter(self.units)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of kokkr {self.command}, with {len(self.units)} datasets>"

    @cached_property
    def units(self) -> dict[str, str]:
        """The unit of each dataset, by its name. Counts and indices have an empty one."""
        with self._open() as file:
            names: list[str] = []
            file.visit(names.append)
            command = "rectangle" if "grid/spacing" in names else self.command
            return {
                name: unit_of(command, name)
                for name in names
                if isinstance(file[name], h5py.Dataset)
            }

    @property
    def command(self) -> str:
        """The one that wrote it."""
        return self._attribute("command")

    @property
    def input(self) -> str:
        """The text of its input file, which the driver takes too."""
        return self._attribute("input")

    def _attribute(self, name: str) -> str:
        with self._open() as file:
            return str(file.attrs.get(name, ""))

    def save(self, path: File) -> None:
        """Writes the HDF5 file. An older file stays until this one is whole."""
        _worker.submit(_core.write_file, Path(path), self._image).result()

    def plot(self, path: File | None = None, *, ax: Axes | None = None) -> Figure:
        """Draws its plots one below the other, and saves them if there is a `path`.

        With `ax`, the main one is drawn there.
        """
        return self._draw(slice(None), path, ax)

    def _draw(self, which: slice, path: File | None, ax: Axes | None) -> Figure:
        from ._drawing import draw  # Matplotlib takes long to load

        plots = self._plots()[which]
        if not plots:
            raise TypeError(f"an output of kokkr {self.command} has no plot")
        return draw(plots, path, ax)

    def _plots(self) -> list[dict[str, Any]]:
        with tempfile.TemporaryDirectory(prefix="kokkr-") as scratch:
            file = Path(scratch, "output.h5")
            file.write_bytes(self._image)
            plots: list[dict[str, Any]] = json.loads(_worker.submit(_core.plots_of, file).result())
        return plots


class Dataset(Generic[T]):
    """An attribute that is the dataset of the same name, read at its first use."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, result: None, owner: type) -> Dataset[T]: ...
    @overload
    def __get__(self, result: Result, owner: type) -> T: ...
    def __get__(self, result: Result | None, owner: type) -> Dataset[T] | T:
        if result is None:
            return self
        if self._name not in result:
            raise AttributeError(f"this run gave no {self._name}")
        value: T = vars(result).setdefault(self._name, result[self._name])
        return value
