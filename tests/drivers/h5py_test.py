"""kokkr solve on files as h5py writes them."""

import subprocess
import tempfile
import unittest
from pathlib import Path

import h5py
import numpy as np

A = np.array([[4, 1j], [2, 3]])
PARTS = {
    "A/row_start": [0, 1],
    "A/column": [0],
    "A/values": [A],
    "B/row_start": [0, 1],
    "B/column": [0],
    "B/values": [[[1.0], [2.0]]],
}


class H5py(unittest.TestCase):
    def solve(self, changes, *options):
        """A change is new data, arguments of create_dataset, or None to leave a part out."""
        with tempfile.TemporaryDirectory() as folder:
            with h5py.File(Path(folder) / "p.h5", "w") as file:
                for name, data in (PARTS | changes).items():
                    if name.startswith("@"):
                        file.attrs[name[1:]] = data
                    elif data is not None:
                        file.create_dataset(
                            name, **data if isinstance(data, dict) else {"data": data}
                        )
            command = ["kokkr", "solve", "p.h5", "-o", "x.h5", *options]
            run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            if run.returncode != 0:
                return f"exit {run.returncode}: {run.stderr}"
            with h5py.File(Path(folder) / "x.h5") as file:
                return file["X/values"][...].ravel()[:2]

    def test_any_type_of_number(self):
        pairs = np.empty((1, 2, 2), [("Imag", "<f8"), ("Real", ">f4")])
        pairs["Real"], pairs["Imag"] = A.real, A.imag
        scalar = {"A/row_start": [0, 2, 4], "A/column": [0, 1, 0, 1], "A/values": A.ravel()}
        scalar |= {"B/row_start": [0, 1, 2], "B/column": [0, 0], "B/values": [1, 2]}
        for changes, *options in [
            ({},),
            ({"A/values": np.array([A], "complex64"), "A/column": np.zeros(1, "uint8")},),
            ({"A/values": np.array([A], ">c16"), "A/row_start": [0.0, 1.0]},),
            ({"A/values": {"data": [A], "compression": "gzip", "shuffle": True}},),
            ({"A/values": pairs},),
            ({"A/values": None, "A/Values": [A]},),
            ({"X/row_start": [0, 1], "X/column": [0], "X/values": [[[5], [5]]]},),
            (scalar,),
            (scalar, "--block-size", "3"),
        ]:
            with self.subTest(changes):
                np.testing.assert_allclose(
                    self.solve(changes, *options), np.linalg.solve(A, [1, 2]), atol=1e-8
                )

    def test_bad_files_name_the_cause(self):
        for changes, words in [
            ({"A/values": None}, "/A has no dataset values"),
            ({"A/values": A}, "/A/values has the shape (2, 2)"),
            ({"A/values": np.zeros((1, 65, 65))}, "a block has 1 to 64"),
            ({"A/values": np.zeros((1, 2, 2), [("x", "f8"), ("y", "f8")])}, "pairs named r and i"),
            ({"A/values": {"shape": (1, 2, 2), "dtype": "c16"}}, "never written"),
            (
                {"A/column": {"shape": (10**12,), "dtype": "i8", "compression": "gzip"}},
                "cannot hold",
            ),
            ({"A/column": [2**32]}, "/A/column has 4294967296 at index 0"),
            ({"A/column": [0.5]}, "/A/column has 0.5"),
            ({"A/column": ["0"]}, "must hold whole numbers"),
            ({"A/row_start": [1, 2], "A/column": [1]}, "row_start begins at 1"),
            ({"B/column": [900000000]}, "B has 900000001 columns"),
            ({"B/values": [[[np.inf], [0]]]}, "not a finite number"),
            ({"B/values": np.ones((1, 3, 1))}, "B's have 3 rows"),
            ({"@format_version": 2}, "format_version 2"),
        ]:
            with self.subTest(words):
                message = self.solve(changes)
                self.assertTrue(message.startswith("exit 2: kokkr: p.h5"), message)
                self.assertIn(words, message)


if __name__ == "__main__":
    unittest.main()
