"""What all proofs share: a build, a folder for their reports, lanes of CPUs, and the tally."""

import json
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

Json = dict[str, Any]
Word = str | Path
Load = Literal["idle", "loaded", "crowded"]
T = TypeVar("T")

ROOT = Path(__file__).resolve().parents[2]
BIN = ROOT / "build/default/bin"
LOCKSTEP = BIN / "lockstep"
TWO_RANKS = ("--launcher", "mpiexec -n 2")
ANSWERS = (0, 1, 3)  # `slower` and `undecided` are answers too.


def run(
    *words: Word, codes: Sequence[int] = (0,), env: Mapping[str, str] | None = None, cwd: Path = ROOT, stdin: str = ""
) -> str:
    """Gives a command's output. Raises, with that output, if it exits with another code."""
    done = subprocess.run(
        words, input=stdin, capture_output=True, text=True, errors="replace", env=os.environ | dict(env or {}), cwd=cwd
    )
    if done.returncode not in codes:
        raise RuntimeError(f"{words} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def git(folder: Path, *words: Word, stdin: str = "") -> str:
    identity = ("-c", "user.name=Scratch", "-c", "user.email=scratch@example.org")
    return run("git", *identity, *words, cwd=folder, stdin=stdin).strip()


def install_from_conda_forge(prefix: Path, *packages: str) -> None:
    run("micromamba", "create", "--quiet", "--yes", "--prefix", prefix, "--channel", "conda-forge", *packages)


def read_json(file: Path) -> Any:  # noqa: ANN401
    return json.loads(file.read_text())


def percent(ratio: float) -> float:
    return round(100 * (ratio - 1), 2)


def spread(values: Iterable[float], digits: int = 1) -> list[float]:
    """Gives the least, the median and the most."""
    ordered = sorted(values)
    return [round(each, digits) for each in (ordered[0], statistics.median(ordered), ordered[-1])]


@dataclass
class Answer:
    """What one run of Lockstep has said."""

    json: Json
    lines: list[tuple[float, str]]  # Each line of its output comes with the seconds until it was printed.
    seconds: float

    @property
    def verdict(self) -> str:
        return str(self.json["verdict"])

    @property
    def cases(self) -> list[Json]:
        """Gives the rows that have a ratio."""
        return [row for row in self.json.get("cases", []) if row.get("cost_ratio")]

    def case(self, prefix: str) -> Json:
        return next(row for row in self.cases if row["name"].startswith(prefix))

    def seconds_to_name(self, prefix: str) -> float:
        """Lockstep names a slower case before the run ends."""
        naming = (at for at, line in self.lines if line.startswith(f"lockstep: {prefix}") and " costs " in line)
        return next(naming, self.seconds)


class Bench:
    """One run of a proof. Its reports are left in build/proofs/NAME, which has a cache of its own."""

    def __init__(self, name: str, trials: int, targets: Sequence[str]) -> None:
        self.trials = trials
        self.out = ROOT / "build/proofs" / name
        self.has_missed = False
        self.lanes = sorted(os.sched_getaffinity(0))[:2]
        run("cmake", "--preset", "default")
        run("cmake", "--build", "--preset", "default", "--target", "lockstep", *targets)
        shutil.rmtree(self.out, ignore_errors=True)
        self.out.mkdir(parents=True)
        os.environ["LOCKSTEP_CACHE"] = str(self.out / "cache")
        os.environ["LOCKSTEP_TIME_ALL"] = "1"  # A case that is not timed could raise no false alarm.

    def install(self) -> Path:
        run("cmake", "--install", ROOT / "build/default", "--prefix", self.out / "prefix")
        return self.out / "prefix"

    def lockstep(self, name: str, *words: Word, codes: Sequence[int] = ANSWERS) -> Answer:
        """Runs Lockstep, and leaves its answer and its output under that name."""
        file = self.out / f"{name}.json"
        start = time.monotonic()
        with subprocess.Popen(
            [LOCKSTEP, *words, "--json", file], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, cwd=ROOT
        ) as process:
            lines = [(time.monotonic() - start, line) for line in process.stdout or ()]
        seconds = time.monotonic() - start
        output = "".join(line for _, line in lines)
        (self.out / f"{name}.txt").write_text(output)
        if process.returncode not in codes:
            raise RuntimeError(f"{name} exited with {process.returncode}:\n{output}")
        return Answer(read_json(file), lines, seconds)

    @contextmanager
    def load(self, load: Load) -> Iterator[None]:
        """A loaded CPU also has a bursty process, and a crowded one has two that never rest."""
        flags: dict[Load, list[list[str]]] = {"idle": [], "loaded": [[]], "crowded": [["--no-rest"]] * 2}
        processes = [
            subprocess.Popen(["taskset", "-c", str(lane), BIN / "bursty-load", *each])
            for lane in self.lanes
            for each in flags[load]
        ]
        try:
            yield
        finally:
            for process in processes:
                process.kill()
                process.wait()

    def repeat(self, trial: Callable[[int], T], load: Load = "idle", count: int | None = None) -> list[T]:
        """Calls `trial` with each trial's number. Trials of one thread run on two CPUs at once, one on each."""
        numbers = iter(range(self.trials if count is None else count))

        def run_lane(lane: int) -> list[tuple[int, T]]:
            os.sched_setaffinity(0, {lane})  # That holds for this thread, and for what it starts.
            return [(number, trial(number)) for number in numbers]

        with self.load(load), ThreadPoolExecutor(len(self.lanes)) as pool:
            results = dict(pair for lane in pool.map(run_lane, self.lanes) for pair in lane)
        return [results[number] for number in sorted(results)]

    def report(self, figures: Json, met: bool | None = None) -> None:
        """Prints one line of figures, and whether they meet their target if they have one."""
        if met is not None:
            figures = figures | {"target": "met" if met else "missed"}
            self.has_missed |= not met
        line = json.dumps(figures)
        print(line, flush=True)
        with (self.out / "summary.jsonl").open("a") as summary:
            print(line, file=summary)


def link_layouts(worker: Path, one_case: str, env: Mapping[str, str] | None = None) -> None:
    """Nothing may be built while measuring, so this has the worker's layouts linked now."""
    run(LOCKSTEP, "list", "--cost", worker, "--filter", one_case, env=env)


def verdicts_of(answers: Sequence[Answer]) -> Json:
    counts = {
        verdict: sum(each.verdict == verdict for each in answers) for verdict in ("slower", "faster", "undecided")
    }
    return {"trials": len(answers), **counts, "seconds": spread(each.seconds for each in answers)}


def detections_of(trials: Sequence[tuple[Answer, str]]) -> Json:
    """Sums up trials in each of which the case with that prefix is slower in truth."""
    cases = [answer.case(prefix) for answer, prefix in trials]
    slower = sum(row["verdict"] == "slower" for answer, _ in trials for row in answer.cases)
    found = sum(row["verdict"] == "slower" for row in cases)
    return {
        "trials": len(trials),
        "found": found,
        "same": sum(row["verdict"] == "same" for row in cases),
        "others_slower": slower - found,
        "estimates": spread((percent(row["cost_ratio"]) for row in cases), 2),
        "found_after": spread(answer.seconds_to_name(prefix) for answer, prefix in trials),
        "seconds": spread(answer.seconds for answer, _ in trials),
    }
