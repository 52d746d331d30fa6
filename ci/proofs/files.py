"""How fast Lockstep reads large files and histories."""

import json
import random
import time

from .bench import LOCKSTEP, ROOT, Bench, Word, git, run

BENCHMARK_ROW = """    {
      "name": "copy/8",
      "run_name": "copy/8",
      "run_type": "iteration",
      "repetitions": 20,
      "threads": 1,
      "iterations": 49156884,
      "real_time": 1.4683628116053118e+01,
      "cpu_time": 1.4640287492592083e+01,
      "rate": NaN,
      "time_unit": "ns"
    }"""
OSU_TABLE = "# OSU MPI Latency Test v7.4\n# Size       Avg Latency(us)\n" + "\n".join(
    f"{1 << power:<10}{power + 1:20.2f}" for power in range(23)
)


def make_input(kind: str, megabytes: int) -> bytes:
    """A file is a head, then a body as often as fits, and then a tail."""
    if kind == "utf16":
        return make_input("osu", megabytes // 2).decode().replace("\n", "\r\n").encode("utf-16")
    head, body, tail = {
        "osu": ("", OSU_TABLE, ""),
        "imb": ("", (ROOT / "tests/samples/imb.txt").read_text(), ""),
        "nccl": ("", (ROOT / "tests/samples/nccl.txt").read_text(), ""),
        "lammps": (
            "LAMMPS (1 Jan 2024)",
            "    1000   430.57813   -145815.61   0   -144034.65   -14550.734",
            "Loop time of 3 on 4 procs for 100 steps with 32000 atoms",
        ),
        "json": ('{"benchmarks": [', BENCHMARK_ROW + ",", BENCHMARK_ROW + "]}"),
        "csv": ("kernel,threads,time (ms)", "pair_force_tersoff,16,1.2534", ""),
    }[kind]
    return "\n".join((head, *[body] * (megabytes * 10**6 // (len(body) + 1)), tail, "")).encode()


def least_seconds(bench: Bench, *words: Word) -> float:
    seconds = []
    for _ in range(bench.trials):
        start = time.monotonic()
        run(LOCKSTEP, *words, codes=(0, 3))
        seconds.append(time.monotonic() - start)
    return round(min(seconds), 2)


def readers(bench: Bench) -> None:
    """the readers on 10 MB and 100 MB of each format, and diff on many cases"""
    file = bench.out / "input"
    for kind in ("osu", "imb", "nccl", "lammps", "json", "csv", "utf16"):
        seconds = {}
        for megabytes in (10, 100):
            file.write_bytes(make_input(kind, megabytes))
            seconds[f"{megabytes} MB"] = least_seconds(bench, "list", file)
        bench.report({"format": kind, "seconds": seconds})
    for cases in (10_000, 100_000):
        file.write_text("name,size,ms\n" + "".join(f"k{case // 10},{2 ** (case % 10)},1\n" for case in range(cases)))
        bench.report({"cases": cases, "seconds": least_seconds(bench, "diff", file, file)})
    file.unlink()


def history(bench: Bench) -> None:
    """lockstep history on 5,000 runs of 200 cases, each at a commit of its own, with one jump"""
    git(bench.out, "init", "-q", "-b", "main")
    stream = "".join(
        f"commit refs/heads/main\ncommitter test <test@example.org> {10**9 + n} +0000\ndata 0\n" for n in range(5000)
    )
    git(bench.out, "fast-import", "--quiet", stdin=stream)
    commits = git(bench.out, "rev-list", "--reverse", "main").split()
    (bench.out / "history").mkdir()
    shape = {"backend": "host", "nodes": 1, "ranks_per_node": 1, "threads": 1}
    for number, commit in enumerate(commits):
        costs = [
            (1 + (random.random() + random.random()) / 10) * (1.05 if case == 7 and number >= 3000 else 1)
            for case in range(200)
        ]
        entry = {
            "format": "lockstep-run",
            "format_version": 1,
            "time": "2026-01-01T00:00:00Z",
            "commit": commit,
            "dirty": False,
            "label": "",
            "build": "make",
            "flags": "--worker bench",
            "fingerprint": {"hardware": {}, "software": {}, "shape": shape},
            "figures": [
                [f"tersoff/atoms:{case}/bounds:default", 1, cost / 1000, "timesteps/s", 1.0, True]
                for case, cost in enumerate(costs)
            ],
        }
        (bench.out / f"history/{number}.json").write_text(json.dumps(entry))
    report = run(
        "/usr/bin/time", "-f", "%e %M", "-o", "usage", LOCKSTEP, "history", "--html", "history.html", cwd=bench.out
    )
    seconds, kibibytes = map(float, (bench.out / "usage").read_text().split())
    bench.report({"seconds": seconds, "megabytes": round(kibibytes * 1024 / 1e6)}, "atoms:7/" in report)
