# shellcheck shell=bash
# What the benchmarks that repeat a trial share. Source it after common.sh.

bin=$PWD/build/default/bin

# prepare FOLDER TARGET...: builds the targets, and makes an empty $out, with a cache of its own.
prepare() {
  out=$PWD/build/$1
  cmake --preset default >/dev/null
  cmake --build --preset default --target "${@:2}" >/dev/null
  rm -rf "$out"
  mkdir -p "$out"
  export LOCKSTEP_CACHE=$out/cache
}

# Trials of one thread run on two CPUs at once, one on each.
mapfile -t lanes < <(taskset -cp $$ | sed 's/.*: //' | tr , '\n' |
  awk -F- '{ for (cpu = $1; cpu <= $NF; ++cpu) print cpu }' | head -n 2)

# repeat idle|loaded|crowded COUNT FUNCTION [ARGUMENT...]: calls the function with each trial's number,
# then the arguments. A loaded CPU also has a bursty process, and a crowded one two that never rest.
repeat() {
  local lane trial runners=() loads=()
  for lane in "${!lanes[@]}"; do
    if [[ $1 == loaded ]]; then
      taskset -c "${lanes[lane]}" "$bin/bursty-load" &
      loads+=($!)
    elif [[ $1 == crowded ]]; then
      for _ in 1 2; do
        taskset -c "${lanes[lane]}" "$bin/bursty-load" --no-rest &
        loads+=($!)
      done
    fi
    (
      taskset -cp "${lanes[lane]}" $BASHPID >/dev/null
      for ((trial = lane; trial < $2; trial += ${#lanes[@]})); do "$3" $trial "${@:4}"; done
    ) &
    runners+=($!)
  done
  for lane in "${runners[@]}"; do wait "$lane"; done
  if ((${#loads[@]} > 0)); then kill "${loads[@]}"; fi
}

# judged COMMAND...: runs a comparison, for which `slower` and `undecided` are answers too.
judged() { "$@" || [[ $? == [13] ]]; }

# What a trial runs. The figures of time are of the verdict alone.
comparing=(compare --no-explain)

# compare_and_note FILE PREFIX OLD NEW [FLAG...]: compares, leaves the reports as FILE.*, and prints a line
# of JSON on the run and on the case whose name starts with PREFIX. A slower case is named before the
# run ends, and that time is noted too.
compare_and_note() {
  local begin=$EPOCHREALTIME line named=null
  while IFS= read -r line; do
    if [[ $line == "lockstep: $2"*" costs "* ]]; then named="$EPOCHREALTIME - $begin"; fi
    echo "$line"
  done >"$1.txt" < <(judged "$bin/lockstep" "${comparing[@]}" "${@:3}" --json "$1.json" 2>&1)
  wait $! # A comparison that failed is no trial.
  jq -c --arg prefix "$2" "($named) as \$named | ($EPOCHREALTIME - $begin) as \$seconds"'
    | (.cases | map(select(.cost_ratio))) as $all
    | first($all[] | select(.name | startswith($prefix))) as $case
    | {verdict, passes, $seconds, found: ($case.verdict == "slower"), found_after: ($named // $seconds),
       case_verdict: $case.verdict, ratio: $case.cost_ratio,
       has_cause: any($all[]; .causes != []),
       others_slower: [$all[] | select(. != $case and .verdict == "slower")] | length,
       slower_as_built: any($all[]; .as_built_ratio > 1.1), largest_as_built: $all | map(.as_built_ratio) | max,
       largest: $all | map(.cost_ratio) | max}' "$1.json"
}

# What tally makes of those lines, where the case is slower in truth.
# shellcheck disable=SC2034 # The scripts use it.
detections='{trials: length, found: count(.found), same: count(.case_verdict == "same"),
  estimates: map(.ratio - 1 | percent) | [min, median, max], others_slower: map(.others_slower) | add,
  found_after: map(.found_after | digits(1)) | [min, median, max],
  median_seconds: map(.seconds) | median | digits(1)}'

# tally FILE FILTER: prints what jq makes of the file's lines. The filter may end in `target`,
# which adds whether a condition is met.
tally() {
  jq -s -c '
    def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
    def count(test): map(select(test)) | length;
    def digits($n): . * pow(10; $n) | round / pow(10; $n);
    def percent: 100 * . | digits(2);
    def target(test): .target = if test then "met" else "missed" end;
    '"$2" "$1" | tee -a "$out/summary.jsonl"
}

conclude() {
  if grep -q '"target":"missed"' "$out/summary.jsonl"; then
    say "A target was missed"
    exit 1
  fi
}
