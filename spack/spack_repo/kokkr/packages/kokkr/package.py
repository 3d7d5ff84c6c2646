"""The recipe, for Spack 0.23 and Spack 1."""

from pathlib import Path

import spack
from spack.package import (
    conflicts,
    depends_on,
    extends,
    license,
    variant,
    version,
    which,
    working_dir,
)

if spack.spack_version_info >= (1,):
    from spack_repo.builtin.build_systems.cmake import CMakePackage
    from spack_repo.builtin.build_systems.cuda import CudaPackage
else:
    from spack.package import CMakePackage, CudaPackage


class Kokkr(CMakePackage, CudaPackage):
    """Green functions of very large systems: a block-sparse QMR solver and screened KKR."""

    # The clone that holds this repository.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("MIT")
    version("main", branch="main")

    variant("openmp", default=True, description="Run on the host's threads")
    variant("mpi", default=True, description="Run on many ranks")
    variant("hdf5", default=True, description="Read and write HDF5 files")
    variant("kernels", default=True, description="Use Kokkos Kernels, for the eigensolvers")
    variant("fft", default=True, description="Use FFTW or cuFFT, for plane waves and densities")
    variant("cif", default=True, description="Use gemmi, for CIF files")
    variant("libxc", default=True, description="Use Libxc, for the built-in potentials")
    variant("spglib", default=True, description="Use spglib, for fewer k-points")
    variant("fortran", default=True, description="Build the modules kokkr and tfqmrgpu")
    variant("python", default=False, description="Build the Python package")
    variant("shared", default=True, description="Build shared libraries")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("cmake@3.21:", type=("build", "test"))

    depends_on("kokkos@3.4.01:")
    depends_on("kokkos+openmp", when="+openmp")
    depends_on("kokkos~openmp", when="~openmp")
    depends_on("kokkos~rocm~sycl")
    depends_on("kokkos~cuda", when="~cuda")
    depends_on("kokkos+cuda+wrapper", when="+cuda")
    depends_on("kokkos+cuda_lambda", when="+cuda ^kokkos@:4")
    depends_on("kokkos+pic", when="+shared ^kokkos~shared")
    conflicts("cuda_arch=none", when="+cuda", msg="name the GPU, as in cuda_arch=80")

    depends_on("kokkos-kernels+blas", when="+kernels")
    depends_on("kokkos-kernels+cublas", when="+kernels+cuda")
    depends_on("kokkos-kernels+blas scalars=complex_double", type="test")
    depends_on("kokkos-kernels+cublas+cusparse", type="test", when="+cuda")
    depends_on("googletest@1.12:+gmock", type="test")
    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
        depends_on(f"kokkos-kernels+cuda cuda_arch={arch}", when=f"+kernels+cuda cuda_arch={arch}")
        depends_on(
            f"kokkos-kernels+cuda cuda_arch={arch}", type="test", when=f"+cuda cuda_arch={arch}"
        )

    depends_on("lapack")  # with LAPACKE and CBLAS, as OpenBLAS and netlib-lapack have them
    depends_on("libxc@5:", when="+libxc")
    depends_on("spglib@2:", when="+spglib")
    depends_on("gemmi@0.5", type="build", when="+cif")
    depends_on("fftw@3:", when="+fft~cuda")
    depends_on("fmt@9:")
    depends_on("fmt+pic", when="+shared ^fmt~shared")
    depends_on("tomlplusplus@3.3:")
    depends_on("cli11@2:", type="build")
    depends_on("nlohmann-json@3.9:", type="build")
    depends_on("hdf5@1.10:", when="+hdf5")
    depends_on("mpi", when="+mpi")

    extends("python@3.10:", when="+python")
    depends_on("py-nanobind@2:", type="build", when="+python")
    for package in (
        "ase@3.22:",
        "h5py@3.7:",
        "matplotlib@3.6:",
        "numpy@1.24:",
        "scipy@1.10:",
        "tomli-w",
    ):
        depends_on(f"py-{package}", type=("build", "run"), when="+python")
    depends_on("py-mpi4py@3.1:", type=("build", "run"), when="+python+mpi")
    depends_on("py-pytest", type="test", when="+python")
    depends_on("kokkos+pic", when="+python ^kokkos~shared")
    depends_on("fmt+pic", when="+python ^fmt~shared")
    conflicts("~hdf5", when="+python")

    def cmake_args(self) -> list[str]:
        arguments: list[str] = [
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define_from_variant("KOKKR_ENABLE_MPI", "mpi"),
            self.define_from_variant("KOKKR_ENABLE_HDF5", "hdf5"),
            self.define_from_variant("KOKKR_ENABLE_KERNELS", "kernels"),
            self.define_from_variant("KOKKR_ENABLE_FFT", "fft"),
            self.define_from_variant("KOKKR_ENABLE_LIBXC", "libxc"),
            self.define_from_variant("KOKKR_ENABLE_SPGLIB", "spglib"),
            self.define_from_variant("KOKKR_ENABLE_GEMMI", "cif"),
            self.define_from_variant("KOKKR_ENABLE_FORTRAN", "fortran"),
            self.define_from_variant("KOKKR_ENABLE_PYTHON", "python"),
            self.define("KOKKR_BUILD_TESTS", self.run_tests),
            self.define("KOKKR_BUILD_BENCHMARKS", False),
        ]
        if self.spec.satisfies("+python"):
            python = self.spec["python"]
            arguments += [
                self.define("Python_EXECUTABLE", python.command.path),
                self.define("KOKKR_PYTHON_FOLDER", python.package.platlib),
            ]
        return arguments + self.compiler_arguments()

    def compiler_arguments(self) -> list[str]:
        if self.spec.satisfies("~cuda"):
            return []
        kokkos = self["kokkos"] if spack.spack_version_info >= (1,) else self.spec["kokkos"]
        return [self.define("CMAKE_CXX_COMPILER", kokkos.kokkos_cxx)]

    def test_consumers(self) -> None:
        """Build the C++, C and Fortran examples against the installation, and run them"""
        tools = self.spec["cmake"].prefix.bin
        cmake = which(tools.cmake, required=True)
        prefixes = ";".join(str(node.prefix) for node in self.spec.traverse(deptype="link"))
        with working_dir("examples", create=True):
            cmake(self.prefix.share.kokkr.examples, f"-DCMAKE_PREFIX_PATH={prefixes}")
            cmake("--build", ".")
            which(tools.ctest, required=True)("--output-on-failure", "--no-tests=error")

    def test_driver(self) -> None:
        """Solve a small system with the executable"""
        kokkr = which(self.prefix.bin.kokkr, required=True)
        kokkr("solve", self.prefix.share.kokkr.examples.join("small.mtx"), "--check")

    def test_python(self) -> None:
        """Solve a small system from Python"""
        if self.spec.satisfies("+python"):
            self.spec["python"].command("-c", "import kokkr; kokkr.solve([[2]], [1])")
