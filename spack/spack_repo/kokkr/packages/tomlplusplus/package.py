"""Spack 0.23 has no recipe for toml++."""

import spack
from spack.package import depends_on, license, version

if spack.spack_version_info >= (1,):
    from spack_repo.builtin.build_systems.cmake import CMakePackage
else:
    from spack.package import CMakePackage


class Tomlplusplus(CMakePackage):
    """A header-only TOML parser for C++17."""

    homepage = "https://marzer.github.io/tomlplusplus"
    url = "https://github.com/marzer/tomlplusplus/archive/refs/tags/v3.4.0.tar.gz"

    license("MIT")
    version("3.4.0", sha256="8517f65938a4faae9ccf8ebb36631a38c1cadfb5efa85d9a72e15b9e97d25155")

    depends_on("cxx", type="build")
