"""One installed Lockstep under later releases of Google Benchmark, which micromamba installs."""

import shutil

from .bench import ROOT, Bench, install_from_conda_forge, run

LINKING = "find_package(Lockstep REQUIRED)\ntarget_link_libraries(bench PRIVATE Lockstep::worker)\n"


def package(bench: Bench) -> None:
    """links the tutorial's project under Google Benchmark 1.8 and 1.9, and gates a slowdown"""
    prefix = bench.install()
    for release in ("1.8.4", "1.9.5"):
        library = bench.out / release / "benchmark"
        install_from_conda_forge(library, f"benchmark={release}")
        workers = []
        for side in ("old", "new"):
            source = bench.out / release / side
            shutil.copytree(ROOT / "examples/tutorial", source)
            (source / "CMakeLists.txt").write_text((source / "CMakeLists.txt").read_text() + LINKING)
            if side == "new":
                (source / "heat.cpp").write_text(
                    (source / "heat.cpp").read_text().replace("* rate;", "* 0.1 / spacing / spacing;")
                )
            options = ("-DCMAKE_BUILD_TYPE=Release", f"-DCMAKE_PREFIX_PATH={prefix}", f"-Dbenchmark_ROOT={library}")
            run("cmake", "-S", source, "-B", source / "build", *options)
            run("cmake", "--build", source / "build")
            workers.append(source / "build/bench")
        run(workers[1], "--benchmark_filter=sum")
        answer = bench.lockstep(release, "compare", *workers, "--filter", "step")
        report = "".join(line for _, line in answer.lines)
        facts = {
            "has_that_release": f"benchmark_DIR:PATH={library}" in (workers[1].parent / "CMakeCache.txt").read_text(),
            "is_linked": "linked to Lockstep" not in report,
            "is_slower": answer.verdict == "slower",
            "names_the_division": "new division" in report,
        }
        bench.report({"release": release, **facts}, all(facts.values()))
