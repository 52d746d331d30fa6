#!/usr/bin/env bash
# Runs each command on inputs whose figures are fixed, in an empty folder, and prints its reports
# less what depends on the machine. Each answer is left in NAME.json. expected.txt holds the output.
#
#   scenarios.sh BIN_FOLDER
samples=$(dirname "$(realpath "$0")")/../samples
cp "$1/scripted-worker" worker
PATH=$1:$PATH
export LOCKSTEP_CACHE=$PWD/cache GIT_CEILING_DIRECTORIES=${PWD%/*}
top=$PWD

show() {
  local name=$1
  shift
  echo "=== $name"
  lockstep "$@" --json "$top/$name.json" 2>/dev/null
  echo "exit code $?"
  lockstep report "$top/$name.json" --csv - 2>/dev/null | tail -n +2
}

# sweep FACTOR: latencies by size, of which the large ones take FACTOR times as long.
sweep() {
  echo '# OSU MPI Latency Test v7.5'
  echo '# Size  Avg Latency(us)'
  for power in $(seq 0 9); do
    awk -v n=$((1 << power)) -v f="$1" 'BEGIN { printf "%d %.3f\n", n, (1 + n / 8) * (n > 32 ? f : 1) }'
  done
}

workers() {
  local pair=(compare ./worker ./worker --as-built)
  show list list ./worker
  show run run ./worker --as-built
  show same "${pair[@]}"
  show slower "${pair[@]}" --b-env COST=1.5 --b-env OMP_STACKSIZE=4M
  show faster "${pair[@]}" --b-env COST=0.5
  show new-and-gone "${pair[@]}" --b-env 'CASES=alpha gamma'
  show wrong "${pair[@]}" --b-env FAULT=wrong
  show curve "${pair[@]}" --env 'CASES=mpi/x/bytes:1 mpi/x/bytes:2 mpi/x/bytes:4' --b-env COST=2
  printf '[[waiver]]\ncases = "alpha"\nreason = "meant"\nexpires = 2999-01-01\n' >rules.toml
  show waived "${pair[@]}" --b-env COST=1.5 --rules rules.toml
  show no-baseline check ./worker
  show record record ./worker --as-built
  show check check ./worker --as-built --b-env COST=1.2
  COST=3 show system check ./worker --as-built --gate-system
  echo 'env.COST = ["1", "0.5", "2"]' >plan.toml
  show planned matrix plan.toml --worker worker --dry-run
  show matrix matrix plan.toml --worker worker --as-built
}

files() {
  sweep 1 >old.txt
  sweep 3 >new.txt
  show diff diff old.txt new.txt
  show noise diff "$samples/imb.txt" "$samples/imb.txt"
  show record-file record old.txt --label file
  show check-file check new.txt --label file
  show command compare --commands 'cat old.txt' 'cat new.txt'
  for run in $(seq 10 25); do
    printf 'name,ms\nsolve,%s.0%s\n' $((run < 18 ? 2 : 3)) $((run % 3)) >"run-1999-01-$run.csv"
    lockstep history runs --add "run-1999-01-$run.csv" >/dev/null
  done
  show history history runs
}

bisects() {
  printf '[[environment]]\nname = "%s"\nenv.COST = "%s"\n' a 1 b 1 c 1.3 d 1.3 >list.toml
  local search=(bisect --environments list.toml --worker worker --as-built)
  show bisect "${search[@]}" --state state
  show step "${search[@]}" --state steps --step --installed a
}

{
  workers
  files
  bisects
} | sed -E "/^\$/d; s|$samples/||g; s|$top/||g
  s/measured for [0-9]+ s/measured/; s/^built with .*/built with .../; s/kept on [0-9-]+/kept/; s/[0-9.]+ MB( +|\\b)([^/]|\$)/SOME MB \\2/g
  s/([0-9]\\.[0-9]{5})[0-9]+/\\1/g
  s/(peak memory went) .*/\\1 .../; s|workers/[0-9a-f]+/|workers/ID/|; s|baselines/[^ ,]*|baselines/FILE|; s/ +memory\$//"
