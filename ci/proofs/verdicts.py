"""Verdicts on suites with planted work, with default settings."""

import os
import random
import statistics
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from .bench import (
    BIN,
    TWO_RANKS,
    Answer,
    Bench,
    Json,
    Load,
    Word,
    detections_of,
    link_layouts,
    percent,
    read_json,
    run,
    spread,
)

SUITE = BIN / "planted-suite"
UNEVEN = BIN / "uneven-worker"
KERNELS = BIN / "lockstep-kernels"


def plant(bench: Bench, name: str, worker: Path, flags: Sequence[str], trial: int) -> Answer:
    """Trials take a plain loop and lockstep::measure in turn, two of each, so that both lanes have both."""
    style = "MEASURE=1" if trial // 2 % 2 else "MEASURE="
    return bench.lockstep(f"{name}-{trial}", "compare", "--no-explain", worker, worker, "--env", style, *flags)


def detect(bench: Bench, name: str, prefix: str, flags: Sequence[str], load: Load = "idle") -> Json:
    link_layouts(UNEVEN, "rare")
    answers = bench.repeat(partial(plant, bench, name, UNEVEN, flags), load)
    return {"plant": name} | detections_of([(answer, prefix) for answer in answers])


def rare(bench: Bench) -> None:
    """10% more work that comes every 20th, 100th or 400th step, idle and loaded"""
    loads: tuple[Load, ...] = ("idle", "loaded")
    for load in loads:
        for period in (20, 100, 400):
            figures = detect(
                bench, f"{load}-{period}", "rare", ("--filter", "rare", "--b-env", f"PERIOD={period}"), load
            )
            bench.report(figures, figures["found"] >= 0.95 * bench.trials and figures["same"] == 0)


def many(bench: Bench) -> None:
    """twice the work in one of 2,000 cases; and 65% more in six cases, beside one of 3 s a turn"""
    for name, prefix, flags, seconds in (
        ("many", "cheap:1333/", "--env CHEAP=2000 --b-env SLOWER=1333 --b-env PERCENT=100", 120),
        ("costly", "cheap:1/", "--env CHEAP=6 --env COSTLY=3 --b-env SLOWER=1 --b-env PERCENT=65", 15),
    ):
        figures = detect(bench, name, prefix, flags.split())
        bench.report(figures, figures["found"] == bench.trials and figures["found_after"][2] <= seconds)


def intervals(bench: Bench) -> None:
    """whether the intervals hold +3%, +50% and +300%, beside a load of twice the cores"""
    link_layouts(SUITE, "case:0/")

    def trial(number: int) -> list[tuple[int, Json]]:
        # From trial to trial, the sizes move on to other kinds of work.
        sizes = [(3, 50, 300, 0)[(number + case) % 4] for case in range(4)]
        flags = (
            "--env",
            "CASES=4",
            "--b-env",
            "PLANTS=" + " ".join(map(str, sizes)),
            "--filter",
            f"-case:{sizes.index(0)}/",
        )
        return [
            (sizes[int(row["name"][5])], row)
            for row in plant(bench, f"sizes-{number}", SUITE, flags, number // 2).cases
        ]

    rows = [pair for pairs in bench.repeat(trial, "crowded") for pair in pairs]
    for size in (3, 50, 300):
        own = [row for planted, row in rows if planted == size]
        held = sum(bool(row["interval"]) and row["interval"][0] <= 1 + size / 100 <= row["interval"][1] for row in own)
        figures = {
            "planted": size,
            "trials": len(own),
            "held": held,
            "found": sum(row["verdict"] == "slower" for row in own),
        }
        bench.report(
            figures | {"estimates": spread((percent(row["cost_ratio"]) for row in own), 2)}, held >= 0.9 * len(own)
        )


def one(bench: Bench) -> None:
    """1% more work in a case alone, with a threshold of 0.5%"""
    link_layouts(SUITE, "case:0/")

    def trial(number: int) -> Answer:
        case = f"case:{(number + number // 4) % 4}/"
        flags = ("--env", "CASES=4", "--b-env", "PLANTS=1 1 1 1", "--filter", case, "--threshold", "0.5%")
        return plant(bench, "one", SUITE, flags, number)

    answers = bench.repeat(trial)
    in_time = sum(each.verdict == "slower" and each.seconds <= 20 for each in answers)
    bench.report(
        {"in_time": in_time} | detections_of([(each, "case:") for each in answers]), in_time >= 0.9 * bench.trials
    )


def all_kernels(bench: Bench) -> None:
    """a check of all the kernels on 2 ranks, unchanged"""
    side: tuple[Word, ...] = (KERNELS, "--baselines", bench.out / "baselines", *TWO_RANKS)
    bench.lockstep("record", "record", *side, codes=(0,))
    for trial in range(bench.trials):
        answer = bench.lockstep(str(trial), "check", *side)
        outlook = next((line.strip() for _, line in answer.lines if "should take about" in line), "")
        cases = Counter(row["verdict"] for row in answer.json["cases"] if row["basis"] == "live")
        figures = {"verdict": answer.verdict, "outlook": outlook, "seconds": round(answer.seconds), "cases": cases}
        bench.report(figures, answer.verdict == "same" and answer.seconds <= 300 and outlook != "")


def busy(bench: Bench) -> None:
    """checks of unchanged code beside a load of twice the cores, against a baseline from an idle machine"""
    sides: dict[str, tuple[Word, ...]] = {
        "thread": (SUITE, "--env", "CASES=4"),
        "ranks": (KERNELS, *TWO_RANKS, "--filter", "tersoff/atoms:4096/|halo/cells:40/.*neighbors:6/"),
    }
    sides = {name: (*side, "--baselines", bench.out / name, "--budget", "15s") for name, side in sides.items()}
    for name, side in sides.items():
        bench.lockstep(name, "record", *side, codes=(0,))
    with bench.load("crowded"):
        for name, side in sides.items():
            answers = [
                bench.lockstep(f"{name}-{trial}", "check", *side, codes=range(5)) for trial in range(bench.trials)
            ]
            failing = sum(each.json.get("likely_slower") or each.verdict in ("slower", "failed") for each in answers)
            stored = [row["cost_ratio"] for each in answers for row in each.cases if row["basis"] == "stored"]
            figures = {
                "side": name,
                "trials": bench.trials,
                "undecided": sum(each.verdict == "undecided" for each in answers),
            }
            bench.report(figures | {"failing": failing, "largest_stored_ratio": round(max(stored), 2)}, failing == 0)


def against_alone(bench: Bench, style: str, worker: Path, cases: str, trial: int) -> dict[str, float]:
    """Gives each case's time under Lockstep over its time alone. The order is random, as the machine drifts."""
    file = bench.out / f"{style}-{trial}.alone"
    alone = partial(run, worker, f"--benchmark_filter={cases}", "--benchmark_min_time=0.05", f"--benchmark_out={file}")
    is_alone_first = random.random() < 0.5
    if is_alone_first:
        alone()
    answer = bench.lockstep(f"{style}-{trial}", "compare", worker, worker, "--filter", cases, "--budget", "0.3s")
    if not is_alone_first:
        alone()
    compared = {row["name"].removesuffix("/manual_time"): row["old"] for row in answer.cases}
    return {
        name: compared[name] / (row["real_time"] * {"ns": 1e-9, "us": 1e-6}[row["time_unit"]])
        for row in read_json(file)["benchmarks"]
        if (name := row["name"].removesuffix("/manual_time")) in compared
    }


def cost(bench: Bench) -> None:
    """the harness's share of the time, and whether it changes the time of an iteration"""
    os.environ.update(OMP_NUM_THREADS="1", OMPI_MCA_pml="ob1")
    for style, worker, flags in (
        ("unmodified", SUITE, ()),
        ("measure", SUITE, ("--env", "MEASURE=1")),
        ("kernels", KERNELS, ("--filter", "halo/|tersoff/atoms:4096/", *TWO_RANKS)),
    ):
        answer = bench.lockstep(f"share-{style}", "compare", worker, worker, *flags).json
        overhead = answer["overhead"]
        seconds = answer["seconds"] - overhead["launch_seconds"]
        untimed = round(100 * (1 - overhead["timed_seconds"] / seconds), 2)
        harness = round(100 * overhead["cpu_seconds"] / seconds, 2)
        bench.report({"cases": style, "untimed_percent": untimed, "harness_cpu_percent": harness}, untimed < 10)

    for style, worker, cases in (
        ("unmodified", SUITE, "."),
        ("measure", SUITE, "."),
        ("kernels", KERNELS, "atoms:4096/|cells:40/.*neighbors:6/buffers:device"),
    ):
        os.environ.update(CASES="4", MEASURE="1" if style == "measure" else "")
        trials = bench.repeat(partial(against_alone, bench, style, worker, cases))
        for name in sorted({name for each in trials for name in each}):
            over = percent(statistics.median(each[name] for each in trials if name in each))
            bench.report({"name": f"{style} {name}", "percent_over_alone": over}, abs(over) <= 2)
