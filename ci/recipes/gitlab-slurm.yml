# Include this in .gitlab-ci.yml. It is for a shell runner on a login node, with Lockstep installed
# under $LOCKSTEP_ROOT, and a committed baseline for a worker called bench.
performance:
  tags: [slurm]
  resource_group: performance
  variables:
    GIT_DEPTH: "0"
    ALLOCATION: --nodes=2 --ntasks-per-node=1 --exclusive --time=15
  script:
    - export PATH="$LOCKSTEP_ROOT/bin:$PATH"
    - cmake -B build -DCMAKE_BUILD_TYPE=Release
    - cmake --build build --parallel 8
    - '"$LOCKSTEP_ROOT/share/lockstep/recipes/slurm-gate" "$ALLOCATION" build/bench'
  artifacts:
    when: always
    expose_as: Lockstep report
    paths: [lockstep-reports/gate.html]
    reports:
      junit: lockstep-reports/gate.xml
