"""Lockstep beside other tools, which get the same two builds and the same time."""

import math
import os
import statistics
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .bench import BIN, ROOT, Bench, Load, link_layouts, read_json, run

SIZES = (0, 0.5, 1, 3, 4, 5, 10)  # None is the threshold itself, which no time decides.
OLD = BIN / "planted-suite"
NEW = BIN / "planted-suite-later"
FEWEST_REPETITIONS = 10  # The test in compare.py wants 9 or more.


@dataclass
class Found:
    """What one tool says of one case."""

    tool: str
    name: str
    ratio: float
    is_slower: bool
    seconds: float
    interval: list[float] | None = None
    planted: float = 0

    @property
    def error(self) -> float:
        return abs(self.ratio - 1 - self.planted / 100)


def run_alone(suite: Path, file: Path, repetitions: int, plants: str = "") -> dict[str, float]:
    """Gives each case's median. Google Benchmark ramps up and overshoots, so a repetition takes 60 ms."""
    flags = (f"--benchmark_repetitions={repetitions}", "--benchmark_min_time=0.035", f"--benchmark_out={file}")
    run(suite, *flags, "--benchmark_enable_random_interleaving=true", env={"PLANTS": plants})
    return {
        row["run_name"]: row["real_time"]
        for row in read_json(file)["benchmarks"]
        if row.get("aggregate_name") == "median"
    }


def by_google_benchmark(stem: Path, plants: str, repetitions: int, stored: dict[str, float]) -> list[Found]:
    old, new, compared = (stem.with_suffix(suffix) for suffix in (".old", ".new", ".compared"))
    start = time.monotonic()
    before, after = run_alone(OLD, old, repetitions), run_alone(NEW, new, repetitions, plants)
    seconds = time.monotonic() - start
    run("/usr/bin/python3", "/usr/share/benchmark/compare.py", "--dump_to_json", compared, "benchmarks", old, new)
    found = []
    for row in read_json(compared):
        if (chance := row["utest"].get("time_pvalue")) is None:
            continue
        name = row["name"]
        ratio = after[name] / before[name]
        found.append(Found("compare.py", name, ratio, chance < 0.05 and ratio > 1, seconds))
        ratio = after[name] / stored[name]
        found += [
            Found(f"stored number, {limit}%", name, ratio, ratio > 1 + limit / 100, seconds / 2) for limit in (5, 10)
        ]
    return found


def by_hyperfine(stem: Path, plants: str, repetitions: int, stored: dict[str, float]) -> list[Found]:
    """Its summary gives a ratio and an sd. A case is taken for slower if that range lies above 1."""
    file = stem.with_suffix(".hyperfine")
    start = time.monotonic()
    ratios = {}
    for name, nanoseconds in stored.items():
        sides = (
            f"env 'PLANTS={own}' '{suite}' --benchmark_filter={name}" for own, suite in (("0", OLD), (plants, NEW))
        )
        iterations = {"ITERATIONS": str(round(55e6 / nanoseconds))}
        run("hyperfine", "--shell=none", "--runs", str(repetitions), "--export-json", file, *sides, env=iterations)
        old, new = read_json(file)["results"]
        ratios[name] = (new["mean"] / old["mean"], math.hypot(old["stddev"] / old["mean"], new["stddev"] / new["mean"]))
    seconds = time.monotonic() - start
    return [Found("hyperfine", name, ratio, ratio * (1 - sd) > 1, seconds) for name, (ratio, sd) in ratios.items()]


def trial(bench: Bench, load: Load, stored: dict[str, float], number: int) -> list[Found]:
    # From trial to trial, the sizes move on to other kinds of work.
    sizes = [SIZES[(number + case) % len(SIZES)] for case in range(len(SIZES))]
    plants = " ".join(map(str, sizes))
    name = f"{load}-{number}"
    answer = bench.lockstep(name, "compare", OLD, NEW, "--b-env", f"PLANTS={plants}")
    seconds = answer.json["seconds"]
    found = [
        Found("Lockstep", row["name"], row["cost_ratio"], row["verdict"] == "slower", seconds, row["interval"])
        for row in answer.cases
    ]
    repetitions = max(FEWEST_REPETITIONS, math.ceil(seconds / (2 * len(SIZES) * 0.06)))
    for tool in (by_google_benchmark, by_hyperfine):
        found += tool(bench.out / name, plants, repetitions, stored)
    for each in found:
        each.planted = sizes[int(each.name.split("/")[0].removeprefix("case:"))]
    return found


def peers(bench: Bench) -> None:
    """Lockstep, compare.py, hyperfine and two fixed tolerances, idle and loaded; it draws detection.svg"""
    os.environ["CASES"] = str(len(SIZES))
    for worker in (OLD, NEW):
        link_layouts(worker, "case:0/")
    stored = bench.repeat(lambda _: run_alone(OLD, bench.out / "first.json", FEWEST_REPETITIONS), count=1)[0]

    table = ""
    intervals = []
    limits: dict[Load, float] = {"idle": 0.25, "loaded": 0.02}
    for load, limit in limits.items():
        found = [each for own in bench.repeat(partial(trial, bench, load, stored), load) for each in own]
        intervals += [each.interval[0] <= 1 + each.planted / 100 <= each.interval[1] for each in found if each.interval]
        errors = {}
        for tool in sorted({each.tool for each in found}):
            own = [each for each in found if each.tool == tool]
            slower = [
                round(100 * statistics.mean(each.is_slower for each in own if each.planted == size)) for size in SIZES
            ]
            errors[tool] = statistics.median(each.error for each in own)
            table += "\t".join(map(str, (load, tool, *slower))) + "\n"
            figures = {
                "percent_slower": slower,
                "median_error_percent": round(100 * errors[tool], 2),
                "mean_error_percent": round(100 * statistics.mean(each.error for each in own), 2),
                "median_seconds": round(statistics.median(each.seconds for each in own), 1),
            }
            bench.report({"condition": load, "tool": tool} | figures)
        ratio = round(errors["Lockstep"] / errors["compare.py"], 3)
        bench.report({"condition": load, "error_over_compare_py": ratio}, ratio <= limit)
    bench.report({"intervals": len(intervals), "held": sum(intervals)}, sum(intervals) >= 0.93 * len(intervals))
    (bench.out / "detection.tsv").write_text(table)
    run(
        "gnuplot", "-e", f"folder = '{bench.out}'; sizes = '{' '.join(map(str, SIZES))}'", ROOT / "ci/detection.gnuplot"
    )
