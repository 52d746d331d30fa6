"""Faults while Lockstep runs. The new side is always ten times as slow, so any pass is wrong."""

import ctypes
import itertools
import os
import random
import shutil
import signal
import subprocess
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .bench import BIN, LOCKSTEP, Bench, git, read_json, run

COMMANDS = ("record", "check", "matrix", "bisect")
VICTIMS = {"harness": "lockstep", "launcher": "mpiexec", "rank": "ranks-worker"}
WORKER = BIN / "ranks-worker"
LAUNCHER = ("--launcher", "mpiexec --oversubscribe -n 2")
FAILURES = (2, 3, 4)


def enter_own_mounts() -> None:
    """Mounts are then this process's alone. That needs root or user namespaces."""
    new_mounts, new_users = 0x20000, 0x10000000
    user, group = os.getuid(), os.getgid()
    if ctypes.CDLL(None, use_errno=True).unshare(new_mounts | (new_users if user else 0)) != 0:
        raise OSError(ctypes.get_errno(), "cannot make a mount namespace")
    if user:
        for name, text in (("setgroups", "deny"), ("uid_map", f"0 {user} 1"), ("gid_map", f"0 {group} 1")):
            Path("/proc/self", name).write_text(text)
    run("mount", "--make-rprivate", "/")


@dataclass
class Job:
    command: str
    log: Path
    process: subprocess.Popen[bytes]

    def descendants(self) -> list[int]:
        """All that it has started has its log's name in the environment."""
        found = []
        for environment in Path("/proc").glob("[0-9]*/environ"):
            with suppress(OSError):
                if f"TRACER={self.log}".encode() in environment.read_bytes().split(b"\0"):
                    found.append(int(environment.parent.name))
        return found

    def strike(self, victim: str, delay: float) -> bool:
        """Gives false if the command ends first."""
        time.sleep(delay)
        while self.process.poll() is None:
            candidates = [self.process.pid] if victim == "harness" else self.descendants()
            for pid in random.sample(candidates, len(candidates)):
                with suppress(OSError):
                    if Path(f"/proc/{pid}/comm").read_text().strip() == VICTIMS[victim]:
                        os.kill(pid, signal.SIGKILL)
                        return True
        return False


class Faults:
    """What the commands store goes to a small disk of their own."""

    def __init__(self, bench: Bench) -> None:
        self.out = bench.out
        self.disk = bench.out / "disk"
        self.cache = self.disk / "cache"
        self.numbers = itertools.count()
        self.wrongs: list[str] = []
        self.codes: dict[str, Counter[int]] = defaultdict(Counter)
        for folder in ("logs", "disk", "repo"):
            (self.out / folder).mkdir()
        run("mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", self.disk)
        os.environ.update(LOCKSTEP_CACHE=str(self.cache), OMPI_MCA_pml="ob1")
        os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
        self.culprit = self.make_repository(self.out / "repo")
        (self.out / "plan.toml").write_text(f'worker = "{WORKER}"\nenv.FAULT = ["none", "lag"]\n')
        run(LOCKSTEP, "record", WORKER, "--baselines", "disk/baselines", *LAUNCHER, cwd=self.out)
        self.finish(self.start("check"), ())

    @staticmethod
    def make_repository(folder: Path) -> str:
        """The fifth of its eight commits makes the last rank lag."""
        git(folder, "init", "-q", "-b", "main")
        for number in range(1, 9):
            (folder / "worker").write_text(
                f'#!/bin/sh\n# {number}\nFAULT={"lag" if number >= 5 else ""} exec "{WORKER}" "$@"\n'
            )
            (folder / "worker").chmod(0o755)
            git(folder, "add", "worker")
            git(folder, "commit", "-qm", f"Change {number}")
        return git(folder, "rev-parse", "main~3")

    def start(self, command: str) -> Job:
        arguments = {
            "record": [str(WORKER), "--baselines", "disk/baselines", "--add"],
            "check": [
                str(WORKER),
                "--baselines",
                "disk/baselines",
                "--history",
                "disk/history",
                "--b-env",
                "FAULT=lag",
            ],
            "matrix": ["plan.toml"],
            "bisect": "--repo repo --good main~7 --bad main --build true --worker worker".split(),
        }[command]
        log = self.out / f"logs/{next(self.numbers)}-{command}"
        with log.open("w") as output:
            words = [str(LOCKSTEP), command, *arguments, *LAUNCHER, "--json", f"{log}.json"]
            process = subprocess.Popen(
                words, stdout=output, stderr=output, cwd=self.out, env=os.environ | {"TRACER": str(log)}
            )
        return Job(command, log, process)

    def expect(self, holds: bool, job: Job, otherwise: str) -> None:
        if not holds:
            self.wrongs.append(f"{job.log.name}: {otherwise}")

    def finish(self, job: Job, codes: Sequence[int]) -> int:
        """The job must end with one of the codes, or with the right answer."""
        code = job.process.wait()
        self.expect(code in (0 if job.command == "record" else 1, *codes), job, f"it exited with {code}")
        if (file := job.log.with_suffix(".json")).exists():
            answer = read_json(file)
            is_right = all(self.culprit in each["commits"] for each in answer.get("culprits", []))
            self.expect(is_right and answer.get("verdict") not in ("same", "faster"), job, "its answer is wrong")
        deadline = time.monotonic() + 10
        while job.descendants() and time.monotonic() < deadline:
            time.sleep(0.1)
        self.expect(not job.descendants(), job, "it left processes running")
        return code

    def store(self) -> tuple[int, dict[Path, bytes]]:
        """Gives the number of runs in the baseline, and the files of the history."""
        baseline = read_json(next((self.disk / "baselines").glob("*.json")))
        return len(baseline["cases"][0]["per_second"]), {
            file: file.read_bytes() for file in self.disk.glob("history/*.json")
        }

    def inspect(self, job: Job, before: tuple[int, dict[Path, bytes]], least: int, most: int) -> None:
        runs, history = self.store()
        self.expect(least <= runs - before[0] <= most, job, f"the baseline gained {runs - before[0]} runs")
        self.expect(before[1].items() <= history.items(), job, "the history lost a run")
        self.expect(
            "warning" not in run(LOCKSTEP, "history", self.disk / "history").lower(),
            job,
            "the history has a damaged run",
        )

    def attempt(self, command: str, codes: Sequence[int], meanwhile: Callable[[Job], object] = lambda job: None) -> Job:
        before = self.store()
        job = self.start(command)
        meanwhile(job)
        code = self.finish(job, codes)
        self.inspect(job, before, *((int(code == 0), 1) if command == "record" else (0, 0)))
        return job

    def forget_the_bisect(self) -> None:
        shutil.rmtree(self.cache / "bisects", ignore_errors=True)

    def recover(self, command: str) -> None:
        """What a fault has left behind may not keep the next run from the exact answer."""
        job = self.attempt(command, ())
        if command == "bisect":
            named = [each["commits"] for each in read_json(job.log.with_suffix(".json")).get("culprits", [])]
            self.expect(named == [[self.culprit]], job, "it did not name the one commit")
            self.forget_the_bisect()

    def kill_at_random(self, kills: int) -> None:
        lasts = {}
        for command in COMMANDS:
            start = time.monotonic()
            self.recover(command)
            lasts[command] = time.monotonic() - start
        struck: list[bool] = []
        while (landed := sum(struck)) < kills:
            command, victim = COMMANDS[landed % 4], list(VICTIMS)[landed % 3]
            delay = random.random() * lasts[command]
            job = self.attempt(command, (3, 4, -signal.SIGKILL), lambda job: struck.append(job.strike(victim, delay)))
            if struck[-1]:
                self.codes[f"kill the {victim}"][job.process.returncode] += 1
                if landed % 7 == 6:
                    self.recover(command)
            self.forget_the_bisect()

    def fill_the_disk(self) -> None:
        filler = self.disk / "filler"
        for spare, command in itertools.product((0, 4096, 16384, 262144), COMMANDS):
            filler.write_bytes(bytes(max(0, shutil.disk_usage(self.disk).free - spare)))
            self.codes["full disk"][self.attempt(command, FAILURES).process.returncode] += 1
            filler.unlink()
            if spare == 4096:
                self.recover(command)
            self.forget_the_bisect()

    def forbid_writing(self) -> None:
        run("mount", "--bind", "-o", "ro", self.cache, self.cache)
        for command in COMMANDS:
            codes = FAILURES if command == "bisect" else ()  # Only a bisect must store something in the cache.
            self.codes["read-only cache"][self.attempt(command, codes).process.returncode] += 1
        run("umount", self.cache)

    def run_two_at_once(self) -> None:
        for pair in ("record record", "record record", "record check", "check check", "matrix bisect", "bisect bisect"):
            before = self.store()
            jobs = [self.start(command) for command in pair.split()]
            codes = [self.finish(job, (2, 3)) for job in jobs]
            self.codes["two at once"].update(codes)
            recorded = sum(job.command == "record" and code == 0 for job, code in zip(jobs, codes))
            self.inspect(jobs[0], before, recorded, recorded)
            self.forget_the_bisect()


def faults(bench: Bench) -> None:
    """kills at random moments, a full disk, a read-only cache, and two commands at once"""
    enter_own_mounts()
    random.seed(1)
    trial = Faults(bench)
    trial.kill_at_random(bench.trials)
    trial.fill_the_disk()
    trial.forbid_writing()
    trial.run_two_at_once()
    for fault, codes in trial.codes.items():
        bench.report({"fault": fault, "runs": codes.total(), "exit_codes": codes})
    bench.report({"lost_left_running_or_passed": trial.wrongs}, not trial.wrongs)
