# shellcheck shell=bash
# What the recipes share. They run in the user's project, with lockstep on PATH.
set -euo pipefail
reports=${LOCKSTEP_REPORTS:-lockstep-reports}
mkdir -p "$reports"
outcome=0

# with_reports NAME COMMAND...
# Runs a lockstep command, leaves its reports as NAME.*, and adds to a GitHub job's summary. The
# first bad exit code becomes $outcome. An undecided run passes with a warning if its answer says that
# it may, unless LOCKSTEP_FAIL_UNDECIDED is set.
with_reports() {
  local name=$reports/$1 code=0
  rm -f "$name".{json,html,md,xml}
  "${@:2}" --json "$name.json" --html "$name.html" --markdown "$name.md" --junit "$name.xml" || code=$?
  if [[ -n ${GITHUB_STEP_SUMMARY:-} && -f $name.md ]]; then cat "$name.md" >>"$GITHUB_STEP_SUMMARY"; fi
  if ((code == 3)) && [[ -z ${LOCKSTEP_FAIL_UNDECIDED:-} ]] && grep -qs '^  "passes": true' "$name.json"; then
    echo "${GITHUB_ACTIONS:+::warning::}Lockstep could not decide within its budget."
  elif ((outcome == 0)); then
    outcome=$code
  fi
}

# Fails unless HEAD and the branch TARGET have a commit in common. Lockstep would go on with a warning.
require_history() {
  git merge-base HEAD "$1" >/dev/null && return
  echo "HEAD and $1 have no commit in common here. Fetch the whole history." >&2
  return 2
}
