"""Makes seeded random edits to a generated benchmark, and holds Lockstep's answers against Valgrind.

    run.py LOCKSTEP EDITS [SEED]

It fails if a case is `unchanged` although its count of instructions differs, or if a case is timed
after an edit that only moves code. Each program has other flags and another linker.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from program import CASES, KINDS, Amounts, files_of

COMPILER = os.environ.get("CXX", "c++")
LINKERS = [name for name in ("bfd", "gold", "lld", "mold") if shutil.which(f"ld.{name}")]


def run(*words: str | Path, cwd: Path, env: dict[str, str] | None = None) -> None:
    done = subprocess.run(words, cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True)
    if done.returncode not in ((0, 1, 3) if "compare" in words else (0,)):
        sys.exit(f"{words} exited with {done.returncode}:\n{done.stdout}{done.stderr}")


def settings_of(amounts: Amounts) -> dict[str, str]:
    return {f"AMOUNT{case}": str(amounts["setting", case]) for case in range(CASES)}


class Builder:
    """Builds the sides of one program, and compiles each text only once."""

    def __init__(self, folder: Path, chance: random.Random, number: int) -> None:
        self.folder = folder
        is_fixed = number % 3 == 1
        self.compile_flags = [chance.choice(["-O1", "-O2", "-O3"]), *chance.choice([[], ["-ffunction-sections"]])]
        self.program_flags = ["-fno-pie", "-no-pie"] if is_fixed else ["-fpie", "-pie"]
        self.linker = f"-fuse-ld={LINKERS[number % len(LINKERS)]}"
        self.objects: dict[str, Path] = {}

    def object_of(self, name: str, text: str) -> Path:
        if name + text not in self.objects:
            output = self.objects[name + text] = self.folder / f"{len(self.objects)}.o"
            (self.folder / name).write_text(text)
            model = "-fPIC" if name.startswith(("library", "plug")) else self.program_flags[0]
            run(COMPILER, "-std=c++17", *self.compile_flags, model, "-c", name, "-o", output, cwd=self.folder)
        return self.objects[name + text]

    def build(self, name: str, amounts: Amounts, dead_code: int) -> Path:
        side = self.folder / name
        shutil.rmtree(side, ignore_errors=True)
        side.mkdir()
        objects = []
        for file, text in files_of(amounts, dead_code).items():
            if not file.endswith(".cpp"):
                (side / file).write_text(text)
            elif file.startswith(("library", "plug")):
                output = file.replace(".cpp", ".so")
                run(COMPILER, self.linker, "-shared", self.object_of(file, text), "-o", output, cwd=side)
            else:
                objects.append(self.object_of(file, text))
        libraries = ["-L.", "-l:library.so", "-Wl,-rpath,$ORIGIN", "-lbenchmark", "-pthread", "-ldl"]
        run(COMPILER, self.linker, self.program_flags[1], *objects, *libraries, "-o", "bench", cwd=side)
        return side


def count_instructions(side: Path, amounts: Amounts) -> list[int]:
    """Gives those of each case, in the side's own files. The system's depend on the lengths of paths."""
    options = ("--dump-after=count_case", "--zero-before=count_case", "--compress-strings=no", "--skip-plt=no")
    run("valgrind", "--tool=callgrind", *options, "--callgrind-out-file=counts", "./bench", "count",
        cwd=side, env=settings_of(amounts))  # fmt: skip
    counts = []
    for case in range(CASES):
        total, is_own, is_of_call = 0, False, False
        for line in (side / f"counts.{case + 1}").read_text().splitlines():
            if line.startswith("ob="):
                is_own = line.startswith(f"ob={side}")
            elif line[:1] in tuple("0123456789+-*") and is_own and not is_of_call:
                total += int(line.split()[1])
            is_of_call = line.startswith("calls=")
        counts.append(total)
    return counts


def unchanged_cases(lockstep: Path, sides: list[Path], amounts: list[Amounts]) -> set[int]:
    folder = sides[0].parent
    flags = [
        f"--{side}-env={name}={value}"
        for side, own in zip("ab", amounts, strict=True)
        for name, value in settings_of(own).items()
    ]
    flags += ["--budget=0.01s", "--no-explain", "--json=out.json"]
    run(lockstep, "compare", *(side / "bench" for side in sides), *flags,
        cwd=folder, env={"LOCKSTEP_CACHE": str(folder / "cache"), "LOCKSTEP_TIME_ALL": "0"})  # fmt: skip
    rows = json.loads((folder / "out.json").read_text())["cases"]
    return {int(row["name"].removeprefix("case:")[0]) for row in rows if row["unchanged"]}


def try_program(lockstep: Path, builder: Builder, chance: random.Random, kinds: list[str], tally: Counter[str]) -> None:
    base = {(kind, case): chance.randrange(20, 60) for kind in KINDS for case in range(CASES)}
    old = builder.build("old", base, 0)
    old_counts = count_instructions(old, base)
    for kind in ["dead code", *kinds]:
        amounts, edited = dict(base), chance.randrange(CASES)
        if kind in KINDS:
            amounts[kind, edited] += chance.choice([1, 3, 17])
        new = builder.build("new", amounts, 3 if kind == "dead code" else chance.choice([0, 0, 3]))
        counts = count_instructions(new, amounts)
        other_work = {case for case in range(CASES) if counts[case] != old_counts[case]}
        unchanged = unchanged_cases(lockstep, [old, new], [base, amounts])
        faults = {
            "wrongly unchanged": bool(unchanged & other_work),
            "edits that changed no work": kind in KINDS and edited not in other_work,
            "timed for dead code": kind == "dead code" and len(unchanged) < CASES,
        }
        tally.update(faults)
        tally.update(
            {"edits": kind in KINDS, "other cases": CASES - len(other_work), "of which unchanged": len(unchanged)}
        )
        if any(faults.values()):
            tally["faults"] += 1
            print(f"{kind} in case {edited}, with {builder.compile_flags} {builder.program_flags} {builder.linker}:")
            print(f"  unchanged: {sorted(unchanged)}; instructions: {old_counts} to {counts}")


def main() -> int:
    lockstep, edits = Path(sys.argv[1]).resolve(), int(sys.argv[2])
    chance = random.Random(int(sys.argv[3]) if len(sys.argv) > 3 else 1)
    kinds = [kind for _ in range(0, edits, len(KINDS)) for kind in chance.sample(list(KINDS), len(KINDS))][:edits]
    tally: Counter[str] = Counter()
    edits_a_program = 10
    for number, first in enumerate(range(0, edits, edits_a_program)):
        with tempfile.TemporaryDirectory() as folder:
            builder = Builder(Path(folder).resolve(), chance, number)
            try_program(lockstep, builder, chance, kinds[first : first + edits_a_program], tally)
    print(json.dumps({name: int(count) for name, count in tally.items()}))
    return int(tally["faults"] > 0)


sys.exit(main())
