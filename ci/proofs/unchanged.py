"""Gates that time only what changed."""

import json
import os
import sys
import time

from .bench import LOCKSTEP, ROOT, Answer, Bench, git, run

CASES = 2000
LISTS = """cmake_minimum_required(VERSION 4.4)
project(Suite LANGUAGES CXX)
find_package(Lockstep REQUIRED)
find_package(benchmark REQUIRED)
execute_process(COMMAND git rev-parse HEAD WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  OUTPUT_VARIABLE hash OUTPUT_STRIP_TRAILING_WHITESPACE)
file(CONFIGURE OUTPUT version.cpp CONTENT "#include <string>\\nstd::string git_hash = \\"@hash@\\";\\n")
add_executable(bench work.cpp bench.cpp ${PROJECT_BINARY_DIR}/version.cpp)
target_link_libraries(bench PRIVATE LIBRARY)
"""
REGISTRATION = f"""#include <benchmark/benchmark.h>
extern double (*const all[])(double);
static const bool registered = [] {{
  for (int i = 0; i < {CASES}; ++i)
    benchmark::RegisterBenchmark(("case:" + std::to_string(i) + "/work").c_str(), [i](benchmark::State& state) {{
      for (auto _ : state) benchmark::DoNotOptimize(all[i](0.3));
    }});
  return true;
}}();
"""
FIXED_REGISTRATION = """#include <benchmark/benchmark.h>
double work(double);
static void fixed(benchmark::State& state) {
  for (auto _ : state) benchmark::DoNotOptimize(work(0.3));
}
BENCHMARK(fixed)->Iterations(10);
"""


def work(dead_functions: int, slower: int | None) -> str:
    """Each case has a function of its own. The dead code moves them all."""
    lines = [f"double dead{i}(double x) {{ return x * {i}.5; }}" for i in range(dead_functions)]
    lines += [
        f"double work{i}(double x) {{ for (int i = 0; i < {10300 if i == slower else 10000}; ++i)"
        f" x = 3.9{i:04} * x * (1 - x); return x; }}"
        for i in range(CASES)
    ]
    table = ", ".join(f"work{i}" for i in range(CASES))
    return "\n".join([*lines, f"extern double (*const all[])(double) = {{{table}}};\n"])


class Project:
    """This is a repository with a benchmark, whose commits change `work.cpp`."""

    def __init__(self, bench: Bench, registration: str, kind: str = "linked") -> None:
        os.environ["LOCKSTEP_TIME_ALL"] = "0"
        self.bench, self.folder, self.prefix = bench, bench.out / kind, bench.install()
        self.worker = self.folder / "build/bench"
        self.folder.mkdir()
        lists = LISTS.replace("LIBRARY", "Lockstep::main" if kind == "linked" else "benchmark::benchmark_main")
        for name, text in (("CMakeLists.txt", lists), ("bench.cpp", registration), (".gitignore", "build\n")):
            (self.folder / name).write_text(text)
        git(self.folder, "init", "-q")

    def commit(self, source: str) -> None:
        (self.folder / "work.cpp").write_text(source)
        git(self.folder, "add", "-A")
        git(self.folder, "commit", "-qm", "Next")
        run("cmake", "-B", "build", "-DCMAKE_BUILD_TYPE=Release", f"-DCMAKE_PREFIX_PATH={self.prefix}", cwd=self.folder)
        run("cmake", "--build", "build", cwd=self.folder)

    def gate(self, name: str) -> Answer:
        check = ("check", self.worker, "--against", "HEAD^")
        run(LOCKSTEP, *check, "--build-only")
        return self.bench.lockstep(name, *check)

    def seconds_alone(self) -> float:
        start = time.monotonic()
        run(self.worker)
        return time.monotonic() - start


def fixed(bench: Bench) -> None:
    """a changed case with 10 fixed iterations of about 0.2 s, against one run of it"""
    for kind in ("linked", "unlinked"):
        fixed_in(Project(bench, FIXED_REGISTRATION, kind), kind)


def fixed_in(project: Project, kind: str) -> None:
    def commit(steps: int) -> None:
        loop = f"for (int i = 0; i < {steps}; ++i) x = 3.9 * x * (1 - x);"
        project.commit(f"double work(double x) {{ {loop} return x; }}")

    commit(10**7)
    commit(steps := round(10**7 * 2 / project.seconds_alone()))
    commit(steps := steps + 1)
    project.gate(f"{kind}-first")
    for trial in range(project.bench.trials):
        for more, expected in ((0.0, "same"), (0.05, "slower")):
            commit(steps := round(steps * (1 + more)) + 1)
            answer = project.gate(f"{kind}-{expected}-{trial}")
            ratio = round(answer.seconds / project.seconds_alone(), 1)
            figures = {"program": kind, "more_work": more, "verdict": answer.verdict, "runs": ratio}
            project.bench.report(figures, answer.verdict == expected and ratio <= 5)


def unchanged(bench: Bench) -> None:
    """2,000 cases after a commit of a stamp and dead code, and after one that makes a case 3% slower"""
    os.environ["BENCHMARK_MIN_TIME"] = "0.1"
    project = Project(bench, REGISTRATION)
    gate = project.gate

    def commit(dead_functions: int, slower: int | None = None) -> None:
        project.commit(work(dead_functions, slower))

    def count_unchanged(answer: Answer) -> int:
        return sum(row["unchanged"] for row in answer.json["cases"])

    commit(0)
    commit(1)
    plain = project.seconds_alone()
    first = gate("first")
    ratio = round(first.seconds / plain, 2)
    bench.report({"first_footprints": round(first.seconds), "plain_run": round(plain), "ratio": ratio}, ratio <= 1.5)
    for trial in range(bench.trials):
        commit(2 + 2 * trial)
        harmless = gate(f"harmless-{trial}")
        figures = {"commit": "dead code", "unchanged": count_unchanged(harmless), "seconds": round(harmless.seconds, 1)}
        bench.report(figures, count_unchanged(harmless) == CASES and harmless.seconds <= 3)
        slower = 1333 + trial
        commit(3 + 2 * trial, slower)
        answer = gate(f"slower-{trial}")
        figures = {"commit": "3% more", "verdict": answer.verdict, "unchanged": count_unchanged(answer)}
        is_found = answer.case(f"case:{slower}/")["verdict"] == "slower"
        bench.report(figures | {"seconds": round(answer.seconds, 1)}, is_found and answer.seconds <= 10)
        git(project.folder, "reset", "-q", "--hard", "HEAD^")


def mutations(bench: Bench) -> None:
    """random edits that change a generated program's work, against Valgrind's counts"""
    output = run(sys.executable, ROOT / "tests/mutations/run.py", LOCKSTEP, str(bench.trials), "2", codes=(0, 1))
    *faults, tally = output.splitlines()
    print(*faults, sep="\n")
    bench.report(json.loads(tally), not faults)
