"""What a failing gate says of the cause of a slowdown."""

import os

from .bench import BIN, TWO_RANKS, Answer, Bench, Json, spread

# For each planted case, the first cause must have this kind and name.
RIGHT = {
    "inlining": "inlining pair force",
    "vectorization": "vectorization scale",
    "fence": "fence fences",
    "deep_copy": "deep_copy deep copies",
    "allocation": "allocation allocations",
    "atomic": "atomic histogram",
    "calls": "identical chain",
    "library": "division relax in libsolver",
    "mpi_call": "mpi MPI_Allreduce",
    "imbalance": "imbalance imbalance between ranks",
}
SMALL, LARGE = 0.07, 0.5


def compare(bench: Bench, name: str, case: str, other_work: int, *flags: str) -> Answer:
    ranks = (*TWO_RANKS, "--env", "WITH_MPI=1") if case in ("mpi_call", "imbalance") else ()
    sides = (BIN / "causes-old", BIN / "causes-new")
    return bench.lockstep(
        name, "compare", *sides, "--filter", f"^{case}$", "--env", f"OTHER_WORK={other_work}", *ranks, *flags
    )


def outcome_of(answer: Answer, case: str, size: float) -> Json:
    row = answer.cases[0]
    found = row["causes"]
    return {
        "size": size,
        "right": bool(found) and f"{found[0]['kind']} {found[0]['name']}" == RIGHT[case],
        "shares": sum(cause["cost_share"] for cause in found),
        "of_verdict": sum(cause["added_seconds"] for cause in found) / (row["new"] - row["old"]),
        "seconds": (row.get("profile") or {}).get("seconds", 0),
        "beyond_measuring": answer.seconds - answer.json["seconds"],
    }


def causes(bench: Bench) -> None:
    """ten kinds of cause in a separate build, each as about 7% and 50% of a step"""
    os.environ.update(OMP_NUM_THREADS="1", OMPI_MCA_pml="ob1")
    unit = compare(bench, "unit", "none", 10000, "--no-explain").cases[0]["old"] / 10000
    trials = []
    for case in RIGHT:
        alone = compare(bench, case, case, 0, "--no-explain").cases[0]
        for number in range(bench.trials):
            for size in (SMALL, LARGE):
                name = f"{case}-{size}-{number}"
                other_work = max(0, round(((alone["new"] - alone["old"]) / size - alone["old"]) / unit))
                answer = compare(bench, name, case, other_work, "--html", str(bench.out / f"{name}.html"))
                trials.append(outcome_of(answer, case, size))

    each = len(trials) // 2
    small, large = (sum(trial["right"] for trial in trials if trial["size"] == size) for size in (SMALL, LARGE))
    shares, of_verdict = (sum(abs(trial[key] - 1) <= 0.2 for trial in trials) for key in ("shares", "of_verdict"))
    seconds = spread(trial["seconds"] for trial in trials)
    figures = {
        "trials_of_each_size": each,
        "right_when_small": small,
        "right_when_large": large,
        "shares_add_up": shares,
        "seconds_add_up": of_verdict,
        "seconds": seconds,
        "most_beyond_measuring": round(max(trial["beyond_measuring"] for trial in trials), 1),
    }
    bench.report(figures, small >= 0.9 * each and large == each and shares == len(trials) and seconds[2] <= 15)
