"""The speed of the kernels themselves. LAMMPS_OPENMP may name an lmp that has the OPENMP package."""

import os
import re
import statistics
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from .bench import BIN, ROOT, Bench, Word, install_from_conda_forge, run


@dataclass(frozen=True, order=True)
class Timing:
    atoms: int
    ranks: int
    threads: int
    program: str
    turn: int
    rate: float
    megabytes: float  # This is the sum of the ranks' peaks.


def time_lammps(bench: Bench, program: str, ranks: int, threads: int, cells: int, turn: int, *command: Word) -> Timing:
    steps = 5 if cells > 16 else 40
    peaks = bench.out / "peaks"
    peaks.unlink(missing_ok=True)
    launcher = ("mpiexec", "-n", str(ranks)) if ranks > 1 else ()
    deck = (
        "-in",
        str(bench.out / "in.tersoff"),
        "-log",
        "none",
        "-var",
        "cells",
        str(cells),
        "-var",
        "steps",
        str(steps),
    )
    log = run(
        *launcher,
        "/usr/bin/time",
        "-f",
        "%M",
        "-a",
        "-o",
        peaks,
        *command,
        *deck,
        env={"OMP_NUM_THREADS": str(threads)},
    )
    seconds = float(re.findall(r"^Loop time of (\S+)", log, re.MULTILINE)[0])
    kibibytes = sum(map(int, peaks.read_text().split()))
    return Timing(8 * cells**3, ranks, threads, program, turn, steps / seconds, kibibytes * 1024 / 1e6)


def time_kernel(bench: Bench, ranks: int, threads: int, cells: int, turn: int) -> Timing:
    """One round holds whole replays, and gives their plain mean."""
    atoms = 8 * cells**3
    launcher = ("--launcher", f"mpiexec -n {ranks}") if ranks > 1 else ()
    flags = ("--large", "--filter", f"atoms:{atoms}/", "--env", f"OMP_NUM_THREADS={threads}", "--budget", "0.5s")
    answer = bench.lockstep("kernel", "run", BIN / "lockstep-kernels", *flags, *launcher).json
    return Timing(
        atoms, ranks, threads, "Lockstep", turn, answer["cases"][0]["per_second"], sum(answer["memory"]) / 1e6
    )


def time_all(bench: Bench) -> list[Timing]:
    threaded = Path(os.environ.get("LAMMPS_OPENMP", ROOT / "build/lammps/bin/lmp"))
    if "LAMMPS_OPENMP" not in os.environ and not threaded.exists():
        install_from_conda_forge(ROOT / "build/lammps", "lammps")
    os.environ.setdefault("LAMMPS_POTENTIALS", "/usr/share/lammps/potentials")
    os.environ["OMP_PROC_BIND"] = "false"
    # LAMMPS rebuilds its lists only when it must, which here is never. The kernel does so every 20 steps.
    deck = (ROOT / "examples/lammps/in.tersoff").read_text()
    deck = re.sub(r"(?m)^neigh_modify.*", "neigh_modify every 1 delay 5 check yes", deck)
    (bench.out / "in.tersoff").write_text(re.sub(r"(?m)^run.*", "run ${steps}", deck))

    timings = []
    for turn in range(bench.trials):
        timings.append(time_kernel(bench, 1, 1, 8, turn))
        for cells in (16, 40):
            timings += [
                time_lammps(bench, "Debian", 1, 1, cells, turn, "lmp"),
                time_kernel(bench, 1, 1, cells, turn),
                time_lammps(bench, "conda-forge", 1, 1, cells, turn, threaded, "-suffix", "omp"),
                time_lammps(bench, "Debian", 2, 1, cells, turn, "lmp"),
                time_kernel(bench, 2, 1, cells, turn),
                time_kernel(bench, 1, 2, cells, turn),
                time_lammps(bench, "conda-forge", 1, 2, cells, turn, threaded, "-suffix", "omp"),
            ]
    return sorted(timings)


def report_tersoff(bench: Bench, timings: list[Timing]) -> None:
    for (atoms, ranks, threads, program), group in groupby(timings, lambda t: (t.atoms, t.ranks, t.threads, t.program)):
        own = list(group)
        rate, megabytes = round(statistics.median(t.rate for t in own), 2), round(max(t.megabytes for t in own))
        bench.report(
            {
                "atoms": atoms,
                "ranks": ranks,
                "threads": threads,
                "program": program,
                "rate": rate,
                "megabytes": megabytes,
            }
        )

    ours = [t for t in timings if t.program == "Lockstep" and t.atoms > 4096]
    theirs = [t for t in timings if t.program != "Lockstep"]
    for atoms, cores in sorted({(t.atoms, t.ranks * t.threads) for t in ours}):
        ratios = []
        for turn in range(bench.trials):
            mine, other = (
                [t.rate for t in side if (t.atoms, t.ranks * t.threads, t.turn) == (atoms, cores, turn)]
                for side in (ours, theirs)
            )
            ratios.append(round(min(mine) / max(other), 2))
        bench.report({"atoms": atoms, "cores": cores, "times_the_fastest_lammps": ratios}, min(ratios) >= 2)
    for shape in sorted({(t.atoms, t.ranks, t.threads) for t in ours}):
        mine, other = ([t.megabytes for t in side if (t.atoms, t.ranks, t.threads) == shape] for side in (ours, theirs))
        ratio = round(max(mine) / min(other), 2)
        bench.report(dict(zip(("atoms", "ranks", "threads"), shape)) | {"memory_over_lammps": ratio}, ratio <= 1)


def kernels(bench: Bench) -> None:
    """the Tersoff step against LAMMPS, in turns, and halo packing against a plain copy"""
    report_tersoff(bench, time_all(bench))
    worker = BIN / "packing-worker"
    for copy in ("kokkos", "memcpy"):
        flags = ("--a-env", f"COPY={copy}", "--env", "OMP_NUM_THREADS=1", "--budget", "20s")
        for row in sorted(bench.lockstep(copy, "compare", worker, worker, *flags).cases, key=lambda row: row["old"]):
            speed = round(100 / row["cost_ratio"])
            times = [round(1e6 * row[side], 2) for side in ("old", "new")]
            bench.report(
                {"name": row["name"], "copy": copy, "microseconds": times, "percent_of_its_speed": speed}, speed >= 80
            )
