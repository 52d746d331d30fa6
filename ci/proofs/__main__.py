"""Runs one proof. ci/prove installs what it needs, and then calls this."""

import argparse
import sys

from .bench import Bench
from .table import PROOFS


def main() -> int:
    parser = argparse.ArgumentParser(prog="ci/prove")
    parser.add_argument("proof", nargs="?", choices=PROOFS)
    parser.add_argument("trials", nargs="?", type=int)
    parser.add_argument("--packages", action="store_true", help="only print the Debian packages that it needs")
    arguments = parser.parse_args()
    if arguments.proof is None:
        print(f"{'proof':<16}{'trials':>6}  what it measures")
        for name, each in PROOFS.items():
            print(f"{name:<16}{each.trials:>6}  {each.run.__doc__}")
        return 0

    proof = PROOFS[arguments.proof]
    if arguments.packages:
        print(*proof.packages)
        return 0
    bench = Bench(arguments.proof, arguments.trials or proof.trials, proof.targets)
    proof.run(bench)
    if bench.has_missed:
        print("== A target was missed", file=sys.stderr)
    return int(bench.has_missed)


sys.exit(main())
