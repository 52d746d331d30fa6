"""Every proof, with its usual number of trials and what it needs."""

from collections.abc import Callable
from dataclasses import dataclass

from . import causes, commits, faults, files, gate, kernels, package, peers, searches, unchanged, verdicts
from .bench import Bench


@dataclass(frozen=True)
class Proof:
    run: Callable[[Bench], None]
    trials: int
    targets: tuple[str, ...] = ()  # CMake builds these, beside the command.
    packages: tuple[str, ...] = ()  # These are in the form that `need` in ci/common.sh takes.


KERNELS = ("lockstep-kernels",)
LOOPS = (*KERNELS, "bursty-load")  # An install has the kernels too.
PLANTED = ("planted-suite", "uneven-worker", "bursty-load")
TIME = "time:/usr/bin/time"

PROOFS = {
    "harmless": Proof(commits.harmless, 40, LOOPS),
    "green": Proof(commits.green, 20, LOOPS),
    "three": Proof(commits.three, 20, LOOPS),
    "explained": Proof(commits.explained, 20, LOOPS),
    "kernel-commits": Proof(commits.kernel_commits, 20),
    "unchanged": Proof(unchanged.unchanged, 3, KERNELS),
    "fixed": Proof(unchanged.fixed, 5, KERNELS),
    "mutations": Proof(unchanged.mutations, 200, (), ("valgrind:valgrind", "lld:ld.lld", "mold:mold")),
    "rare": Proof(verdicts.rare, 20, PLANTED),
    "many": Proof(verdicts.many, 2, PLANTED),
    "intervals": Proof(verdicts.intervals, 20, PLANTED),
    "one": Proof(verdicts.one, 10, PLANTED),
    "all": Proof(verdicts.all_kernels, 1, KERNELS),
    "busy": Proof(verdicts.busy, 4, PLANTED + KERNELS),
    "cost": Proof(verdicts.cost, 30, PLANTED + KERNELS),
    "causes": Proof(causes.causes, 2, ("causes-old", "causes-new")),
    "peers": Proof(
        peers.peers,
        14,
        ("planted-suite", "planted-suite-later", "bursty-load"),
        ("hyperfine:hyperfine", "gnuplot-nox:gnuplot", "libbenchmark-tools", "python3-scipy"),
    ),
    "gate": Proof(gate.gate, 20, (*KERNELS, "lockstep-kernels-planted")),
    "mpi-noise": Proof(gate.mpi_noise, 50, KERNELS),
    "mpi-scaling": Proof(gate.mpi_scaling, 1, KERNELS),
    "kernels": Proof(kernels.kernels, 3, (*KERNELS, "packing-worker"), ("lammps:lmp", "lammps-data", TIME)),
    "faults": Proof(faults.faults, 200, ("ranks-worker",)),
    "bisect-noise": Proof(searches.noise, 20, ("library-worker",)),
    "bisect-host": Proof(searches.host, 1, (), ("ccache:ccache",)),
    "bisect-bounds": Proof(searches.bounds, 1, (), ("ccache:ccache",)),
    "readers": Proof(files.readers, 3),
    "history": Proof(files.history, 1, (), (TIME,)),
    "package": Proof(package.package, 1, KERNELS),
}
