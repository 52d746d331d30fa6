# shellcheck shell=bash
# What the recipes share. They run in the user's project, with lockstep on PATH.
set -euo pipefail
reports=${LOCKSTEP_REPORTS:-lockstep-reports}
mkdir -p "$reports"
outcome=0

# with_reports NAME COMMAND...
# Runs a lockstep command, leaves its reports as NAME.*, and adds to a GitHub job's summary. The
# first bad exit code becomes $outcome. An undecided run passes with a warning, unless a case in it is
# likely slower, or LOCKSTEP_FAIL_UNDECIDED is set.
with_reports() {
  local name=$reports/$1 code=0
  rm -f "$name".{json,html,md,xml}
  "${@:2}" --json "$name.json" --html "$name.html" --markdown "$name.md" --junit "$name.xml" || code=$?
  if [[ -n ${GITHUB_STEP_SUMMARY:-} && -f $name.md ]]; then cat "$name.md" >>"$GITHUB_STEP_SUMMARY"; fi
  if ((code == 3)) && [[ -z ${LOCKSTEP_FAIL_UNDECIDED:-} ]] && ! grep -qs '"likely_slower": *true' "$name.json"; then
    echo "${GITHUB_ACTIONS:+::warning::}Lockstep could not decide within its budget."
  elif ((outcome == 0)); then
    outcome=$code
  fi
}

# Prints the commit at which HEAD left the branch TARGET.
fork_point() {
  git merge-base HEAD "$1" && return
  echo "HEAD and $1 have no commit in common here. Fetch the whole history." >&2
  return 2
}
