"""Verdicts between separate builds, with default settings."""

import os
import re
import shutil
from pathlib import Path

from .bench import (
    LOCKSTEP,
    ROOT,
    Answer,
    Bench,
    Json,
    Load,
    detections_of,
    git,
    link_layouts,
    percent,
    read_json,
    run,
    verdicts_of,
)

COMPARE = ("compare", "--no-explain")  # The figures of time are of the verdict alone.
FLAGS = ("-O3", "-O3 -march=native")
LOOPS = 20


def compare_commits(
    bench: Bench, planted: int, load: Load = "idle", command: tuple[str, ...] = COMPARE
) -> list[Answer]:
    """Four commits, one of each kind, are built with the first flags, and the next four with the second."""
    prefix = bench.install()

    def build(name: str, flags: int, *options: str) -> None:
        folder = bench.out / name
        source = ROOT / "tests/benchmark/loops"
        run(
            "cmake",
            "-S",
            source,
            "-B",
            folder,
            f"-DCMAKE_PREFIX_PATH={prefix}",
            f"-DCMAKE_CXX_FLAGS={FLAGS[flags]}",
            *options,
        )
        run("cmake", "--build", folder)
        link_layouts(folder / "loops", "case:0/", {"LOCKSTEP_CACHE": str(folder / "cache")})

    def build_commit(trial: int) -> None:
        build(
            str(trial),
            trial // 4 % 2,
            f"-DCOMMIT={trial + 1}",
            f"-DPLANT={trial % LOOPS}",
            f"-DPLANT_PERCENT={planted}",
        )

    def compare(trial: int) -> Answer:
        return bench.lockstep(
            str(trial), *command, bench.out / f"old-{trial // 4 % 2}/loops", bench.out / f"{trial}/loops"
        )

    bench.repeat(lambda flags: build(f"old-{flags}", flags), count=len(FLAGS))
    bench.repeat(build_commit)
    return bench.repeat(compare, load)


def with_extremes(answers: list[Answer]) -> Json:
    as_built = [max(row["as_built_ratio"] or 1 for row in each.cases) for each in answers]
    return verdicts_of(answers) | {
        "slower_as_built": sum(ratio > 1.1 for ratio in as_built),
        "largest_as_built_percent": percent(max(as_built)),
        "largest_percent": percent(max(row["cost_ratio"] for each in answers for row in each.cases)),
    }


def harmless(bench: Bench) -> None:
    """commits that add no work to 20 loops whose speed depends on where they lie"""
    figures = with_extremes(compare_commits(bench, 0))
    bench.report(figures, figures["slower"] <= 1 and figures["undecided"] <= bench.trials / 10)


def green(bench: Bench) -> None:
    """the same commits on loaded CPUs, where at most one gate in 20 may be red"""
    answers = compare_commits(bench, 0, "loaded")
    red = sum(not each.json["passes"] for each in answers)
    bench.report(with_extremes(answers) | {"red": red}, red <= bench.trials / 20)


def explained(bench: Bench) -> None:
    """the same commits under lockstep explain, which should name no cause"""
    answers = compare_commits(bench, 0, command=("explain",))
    with_a_cause = sum(any(row["causes"] for row in each.cases) for each in answers)
    bench.report(with_extremes(answers) | {"with_a_cause": with_a_cause}, with_a_cause <= bench.trials / 20)


def three(bench: Bench) -> None:
    """such a commit, with 3% more work in one of the loops"""
    trials = [(answer, f"case:{trial % LOOPS}/") for trial, answer in enumerate(compare_commits(bench, 3))]
    cases = [answer.case(prefix) for answer, prefix in trials]
    sized = sum(row["verdict"] == "slower" and abs(row["cost_ratio"] - 1.03) <= 0.015 for row in cases)
    figures = {"sized": sized} | detections_of(trials)
    bench.report(figures, sized >= 0.95 * bench.trials and figures["seconds"][1] <= 45)


def change_kernels(project: Path, number: int) -> None:
    """Changes a copy of this project in one of four ways."""
    sources = [f"primitives/{name}" for name in ("atomics", "dispatch", "memory", "patterns", "views")]
    sources += ["halo/packing", "halo/stencil", "tersoff/batched_force", "tersoff/neighbors", "tersoff/vector_math"]
    stores = "".join(f"sink = {value}; " for value in range(number * 7 % 23 + 1))
    body = f"{{ static volatile int sink; {stores}(void)+sink; }}"
    main = "harness/worker/kokkos/main.cpp"
    name, pattern, replacement = [
        (
            f"kernels/{sources[number * 3 % len(sources)]}.cpp",
            r"^namespace ",
            rf"void dead_code_{number}() {body}\n\g<0>",
        ),
        ("kernels/CMakeLists.txt", r"^(foreach\(family) (\w+) (.*)\)$", r"\1 \3 \2)"),
        (main, r"^int run_worker.*", rf"\g<0>\n  {body}"),
        (main, r"^int run_worker.*", rf"\g<0>\n  const std::string earlier_{number}({16 * number}, ' ');"),
    ][number % 4]
    file = project / name
    file.write_text(re.sub(pattern, replacement, file.read_text(), count=1, flags=re.MULTILINE))


def kernel_commits(bench: Bench) -> None:
    """commits that add no work to Lockstep's own Tersoff, halo and primitives"""
    os.environ.update(OMP_NUM_THREADS="1", OMPI_MCA_pml="ob1", OMPI_MCA_ess_singleton_isolated="1")
    project = bench.out / "project"
    for name in git(ROOT, "ls-files").splitlines():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, project / name)
    options = ("-DLOCKSTEP_BUILD_COMMAND=OFF", "-DLOCKSTEP_BUILD_TESTS=OFF")
    chosen = "-DLOCKSTEP_KERNELS=halo;tersoff;atomics;dispatch;memory;patterns;views"
    run("cmake", "--preset", "default", *options, chosen, cwd=project, env={"LOCKSTEP_CACHE": ""})  # Kokkos is shared.

    def build_and_keep(name: str) -> Path:
        run("cmake", "--build", "--preset", "default", "--target", "lockstep-kernels", cwd=project)
        baselines = bench.out / f"baseline-{name}"
        worker = "build/default/bin/lockstep-kernels"
        run(LOCKSTEP, "record", worker, "--baselines", baselines, "--filter", "primitives/fence", cwd=project)
        kept = read_json(next(baselines.glob("*.json")))["worker"]["id"]
        return bench.out / f"cache/workers/{kept}/bin/lockstep-kernels"

    workers = [build_and_keep("first")]
    for trial in range(bench.trials):
        change_kernels(project, trial)
        workers.append(build_and_keep(str(trial)))
        if workers[-1].read_bytes() == workers[-2].read_bytes():
            raise RuntimeError(f"commit {trial} changed nothing")
    figures = with_extremes(
        bench.repeat(lambda trial: bench.lockstep(str(trial), *COMPARE, *workers[trial : trial + 2]))
    )
    bench.report(figures, figures["slower"] <= 1)
