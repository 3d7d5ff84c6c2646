"""Spack has a recipe for gemmi's Python module only."""

import spack
from spack.package import install_tree, license, version

if spack.spack_version_info >= (1,):
    from spack_repo.builtin.build_systems.generic import Package
else:
    from spack.package import Package


class Gemmi(Package):
    """The C++ headers of gemmi, a library for crystallography."""

    homepage = "https://gemmi.readthedocs.io"
    git = "https://github.com/project-gemmi/gemmi.git"

    license("MPL-2.0")
    version("0.5.7", tag="v0.5.7")

    def install(self, _spec: object, _prefix: object) -> None:
        install_tree("include", self.prefix.include)
