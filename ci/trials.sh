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

# repeat idle|loaded COUNT FUNCTION [ARGUMENT...]: calls the function with each trial's number, then
# the arguments.
repeat() {
  local lane trial runners=() loads=()
  for lane in "${!lanes[@]}"; do
    if [[ $1 == loaded ]]; then
      taskset -c "${lanes[lane]}" "$bin/bursty-load" &
      loads+=($!)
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
