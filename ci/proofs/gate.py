"""The kernels on two ranks: how far their gate can be trusted, and what more ranks cost."""

import os
import statistics

from .bench import BIN, TWO_RANKS, Answer, Bench, Json, Word, verdicts_of

KERNELS = BIN / "lockstep-kernels"
PLANTED = BIN / "lockstep-kernels-planted"


def calibrate(bench: Bench, variable: str, amount: float, share: float) -> str:
    """Gives the setting that adds that share to the whole Tersoff run.

    The plant's own phase would understate it, as the plant also costs the other phases their caches.
    """
    for _ in range(2):
        # A threshold at the expected size keeps the comparison going for its whole budget.
        flags = ("--filter", "atoms:4096", "--b-env", f"{variable}={amount}", "--threshold", f"{100 * share:g}%")
        answer = bench.lockstep("size", "compare", KERNELS, PLANTED, *TWO_RANKS, *flags, "--budget", "15s")
        amount *= share / (answer.cases[0]["cost_ratio"] - 1)
    return f"{variable}={amount}"


def with_tersoff(answers: list[Answer]) -> Json:
    rows = [[row for row in each.cases if row["name"].startswith("tersoff")] for each in answers]
    ratios = [row["cost_ratio"] for own in rows for row in own if row["basis"] == "live"]
    return verdicts_of(answers) | {
        "tersoff_slower": sum(any(row["gates"] and row["verdict"] == "slower" for row in own) for own in rows),
        "median_tersoff_ratio": round(statistics.median(ratios), 4),
    }


def gate(bench: Bench) -> None:
    """two planted slowdowns in Tersoff; and false alarms in 2.5 times as many checks of an unchanged build"""
    flags: tuple[Word, ...] = (
        "--baselines",
        bench.out / "baselines",
        "--filter",
        "halo/|tersoff/atoms:4096/",
        *TWO_RANKS,
    )
    plants = {
        "force": calibrate(bench, "PLANT_FORCE", 0.004, 0.03),
        "rebuild": calibrate(bench, "PLANT_REBUILD", 2, 0.10),
    }
    bench.lockstep("record", "record", KERNELS, *flags, codes=(0,))
    for name, setting in plants.items():
        answers = [
            bench.lockstep(f"{name}-{n}", "check", PLANTED, *flags, "--b-env", setting) for n in range(bench.trials)
        ]
        figures: Json = {"plant": setting} | with_tersoff(answers)
        bench.report(figures, figures["tersoff_slower"] >= 0.95 * bench.trials)
    checks = bench.trials * 5 // 2
    figures = with_tersoff([bench.lockstep(f"unchanged-{n}", "check", KERNELS, *flags) for n in range(checks)])
    bench.report({"plant": "none"} | figures, figures["slower"] <= checks / 50 and figures["undecided"] <= checks / 10)


def mpi_noise(bench: Bench) -> None:
    """an unchanged MPI against itself, over all sizes of three patterns"""
    os.environ["OMPI_MCA_pml"] = "ob1"  # Otherwise a quarter of each round goes to looking for fabrics.
    flags = (*TWO_RANKS, "--budget", "115s", "--filter", "^mpi/(latency|bandwidth|allreduce)/")
    answers = [bench.lockstep(str(trial), "compare", KERNELS, KERNELS, *flags) for trial in range(bench.trials)]
    figures = verdicts_of(answers)
    is_quick = max(each.json["seconds"] for each in answers) <= 120
    bench.report(
        figures, figures["slower"] <= bench.trials / 50 and figures["undecided"] <= bench.trials / 10 and is_quick
    )


def mpi_scaling(bench: Bench) -> None:
    """what a turn costs the harness at 2, 8 and 32 ranks"""
    rows: dict[int, Json] = {}
    for ranks in (2, 8, 32):
        flags = ("--launcher", f"mpiexec -n {ranks} --oversubscribe", "--env", "OMP_NUM_THREADS=1")
        answer = bench.lockstep(str(ranks), "run", KERNELS, *flags, "--filter", "^mpi/allreduce/bytes:(8|64|512)$")
        total = answer.json["overhead"]
        row = rows[ranks] = {
            "ranks": ranks,
            "messages": total["messages"] / total["turns"],
            "bytes": round(total["bytes"] / total["turns"]),
            "cpu_microseconds": round(1e6 * total["cpu_seconds"] / total["turns"]),
        }
        bench.report(
            row,
            row["messages"] <= rows[8]["messages"] and row["bytes"] <= 1.1 * rows[8]["bytes"] if ranks > 8 else None,
        )
