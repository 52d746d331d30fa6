"""How far a bisect can be trusted, on scratch histories."""

import os
import random
import shutil
from pathlib import Path

from .bench import BIN, ROOT, Answer, Bench, Word, git, run, spread


def commit(history: Path, subject: str) -> str:
    git(history, "add", "-A")
    git(history, "commit", "-qm", subject)
    return git(history, "rev-parse", "HEAD")


def start_history(bench: Bench, files: Path) -> Path:
    history = bench.out / "history"
    shutil.rmtree(history, ignore_errors=True)
    shutil.copytree(files, history, symlinks=True)
    git(history, "init", "-q")
    commit(history, "Start")
    git(history, "tag", "good")
    return history


def append(file: Path, line: str) -> None:
    with file.open("a") as text:
        print(line, file=text)


def replace(file: Path, old: str, new: str) -> None:
    file.write_text(file.read_text().replace(old, new))


def bisect(bench: Bench, name: str, *flags: Word) -> Answer:
    """The cache starts empty, so that every build is made and counted."""
    shutil.rmtree(bench.out / "cache", ignore_errors=True)
    return bench.lockstep(name, "bisect", "--good", "good", "--bad", "HEAD", *flags)


def named_by(answer: Answer, *lists: str) -> list[list[str]]:
    return [each["commits"] for name in lists for each in answer.json[name]]


def noisy_search(bench: Bench, name: str, guilty: int) -> tuple[Answer, bool]:
    """Each commit adds a function, and so moves the timed code in the library."""
    history = start_history(bench, bench.out / "library")
    right = []
    for number in range(1, 257):
        append(history / "unrelated.cpp", f"int unrelated_{number}(int x) {{ return x * {number} + 1; }}")
        if number == guilty:
            replace(history / "pairs.cpp", "rows = 100", "rows = 105")
        made = commit(history, f"Change {number}")
        if number == guilty:
            right = [[made]]
    build = f"{os.environ.get('CXX', 'c++')} -O2 -shared -fPIC unrelated.cpp pairs.cpp -o libpairs.so"
    answer = bisect(
        bench,
        name,
        "--repo",
        history,
        "--worker",
        BIN / "library-worker",
        "--libraries",
        "{checkout}",
        "--build",
        build,
    )
    return answer, named_by(answer, "culprits", "creeps") == right


def noise(bench: Bench) -> None:
    """a jump of 5% among 256 commits, and a history with none"""
    (bench.out / "library").mkdir()
    shutil.copy(ROOT / "tests/workers/pairs.cpp", bench.out / "library")
    (bench.out / "library/unrelated.cpp").touch()
    for kind in ("jump", "flat"):
        trials = [
            noisy_search(bench, f"{kind}-{n}", random.randint(1, 256) if kind == "jump" else 0)
            for n in range(bench.trials)
        ]
        right = sum(is_right for _, is_right in trials)
        builds = max(answer.json["builds"] for answer, _ in trials)
        ratios = [each["cost_ratio"] for answer, _ in trials for each in answer.json["culprits"][:1]]
        undecided = sum(answer.verdict == "undecided" for answer, _ in trials)
        figures = {
            "history": kind,
            "trials": bench.trials,
            "right": right,
            "undecided": undecided,
            "most_builds": builds,
        }
        is_met = right >= 0.95 * bench.trials and builds <= 12 if kind == "jump" else right == bench.trials
        bench.report(figures | {"ratios": spread(ratios, 3) if ratios else []}, is_met)


def search_kokkos(bench: Bench, file: str, old: str, broken: str, mended: str, *flags: str) -> None:
    """Commit 41 of 64 puts `broken` in place of `old`, and commit 43 mends that.

    As in Kokkos's own history, most of the others touch only tests. Every fourth changes the library.
    """
    source = (
        run("cmake", "-P", "cmake/DebianKokkos.cmake", env={"LOCKSTEP_CACHE": ""}).splitlines()[-1].removeprefix("-- ")
    )
    history = start_history(bench, Path(source))
    commits = []
    for number in range(1, 65):
        if number in (41, 43):
            replace(history / file, *((old, broken) if number == 41 else (broken, mended)))
        if number % 4 == 0:
            append(
                history / "core/src/impl/Kokkos_Error.cpp", f"int kokkos_unrelated_{number}() {{ return {number}; }}"
            )
        else:
            append(history / "core/unit_test/TestRange.hpp", f"// Change {number}")
        commits.append(commit(history, f"Change {number}"))
    answer = bisect(bench, "report", "--kokkos", history, *flags)
    is_right = named_by(answer, "culprits", "creeps", "unsettled") == [commits[40:43]]
    figures = {
        "verdict": answer.verdict,
        "right": is_right,
        "builds": answer.json["builds"],
        "seconds": round(answer.seconds),
    }
    bench.report(figures, is_right and answer.verdict == "slower")


def host(bench: Bench) -> None:
    """a slower kernel launch in Kokkos's source, among commits that do not compile"""
    call = "  closure.execute();"
    broken, mended = (f'  if (!{function}("KOKKOS_DRY_RUN")){call}' for function in ("get_env", "getenv"))
    flags = ("--preset", "serial", "--filter", "primitives/launch", "-D", "LOCKSTEP_KERNELS=dispatch")
    search_kokkos(bench, "core/src/Kokkos_Parallel.hpp", call, broken, mended, *flags)


def bounds(bench: Bench) -> None:
    """the same for the launch bounds of 2017; it needs nvcc, but no GPU"""
    old, broken, mended = (f"launch_bounds = LaunchBounds<{each}>" for each in ("", "1024; 1", "1024, 1"))
    options = ("KERNELS=tersoff", "ENABLE_MPI=OFF", "LAUNCH_CONFIGS=default", "OCCUPANCIES=")
    flags = (
        "--preset",
        "cuda",
        "--resources-only",
        "--filter",
        "TersoffForce$",
        *(f"-DLOCKSTEP_{each}" for each in options),
    )
    search_kokkos(bench, "core/src/traits/Kokkos_LaunchBoundsTrait.hpp", old, broken, mended, *flags)
