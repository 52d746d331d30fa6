from pathlib import Path

from spack.package import conflicts, depends_on, resource, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Lockstep(CMakePackage):
    """A performance regression gate for Kokkos and MPI codes."""

    git = Path(__file__).resolve().parents[6].as_uri()  # The clone that holds this recipe.

    version("main", branch="main")

    variant("kernels", default=False, description="Build Lockstep's own Kokkos kernels")
    variant("mpi", default=True, when="+kernels", description="Run the kernels on several ranks")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@4.4:", type=("build", "run"))
    depends_on("git", type="run")
    depends_on("benchmark@1.7:1.9")
    depends_on("boost@1.74:+math")
    depends_on("capstone@4:5")
    depends_on("cli11@2.1:")
    depends_on("nlohmann-json@3.11:")
    depends_on("pugixml@1.11:")
    depends_on("re2")
    depends_on("tomlplusplus@3.3:")
    depends_on("kokkos@4:", when="+kernels")
    depends_on("mpi", when="+mpi")

    conflicts("%gcc@:15")

    # Spack has no package for these.
    resource(
        name="zydis",
        git="https://github.com/zyantific/zydis.git",
        commit="a2278f1d254e492f6a6b39f6cb5d1f5d515659dc",
        submodules=True,
        placement="zydis",
    )
    resource(
        name="libcsv",
        url="https://downloads.sourceforge.net/project/libcsv/libcsv/libcsv-3.0.3/libcsv-3.0.3.tar.gz",
        sha256="d9c0431cb803ceb9896ce74f683e6e5a0954e96ae1d9e4028d6e0f967bebd7e4",
        placement="libcsv",
    )

    def cmake_args(self) -> list[str]:
        return [
            self.define("FETCHCONTENT_SOURCE_DIR_LIBCSV", f"{self.stage.source_path}/libcsv"),
            self.define("FETCHCONTENT_SOURCE_DIR_ZYDIS", f"{self.stage.source_path}/zydis"),
            self.define("LOCKSTEP_BUILD_TESTS", False),
            self.define("LOCKSTEP_KOKKOS", "installed"),
            self.define_from_variant("LOCKSTEP_BUILD_KERNELS", "kernels"),
            self.define("LOCKSTEP_ENABLE_MPI", self.spec.satisfies("+mpi")),
        ]
