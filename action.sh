#!/usr/bin/env bash
# The script of action.yml. Its inputs come as variables, so that no shell reads them as commands.
set -euo pipefail

arguments=()
add_lines() {
  local line
  while read -r line; do
    if [[ -n $line ]]; then arguments+=("$line"); fi
  done <<<"${1//$'\r'/}"
}
add_lines "${LAMINATE_FLAGS:-}"
arguments+=(--)
add_lines "${LAMINATE_PATHS:-}"

if [[ -z ${LAMINATE_BASE:-} ]]; then
  exec laminate check --format=github "${arguments[@]}"
fi

# The event's base can be older than the commit that the pull request was merged into for this job.
# The commit's own text names its parents even in a shallow clone.
if [[ $LAMINATE_BASE == "${LAMINATE_PULL_BASE:-}" ]]; then
  read -r first second _ <<<"$(git cat-file commit HEAD | sed -n '1,/^$/s/^parent //p' | tr '\n' ' ')"
  if [[ $second == "$LAMINATE_PULL_HEAD" ]]; then LAMINATE_BASE=$first; fi
fi

# By default a job's clone has only the commit under test.
if ! base=$(git rev-parse --verify --quiet --end-of-options "$LAMINATE_BASE^{commit}"); then
  depth=--depth=1
  if [[ $(git rev-parse --is-shallow-repository) == false ]]; then depth=--no-tags; fi
  git fetch --quiet "$depth" --end-of-options origin "$LAMINATE_BASE"
  base=$(git rev-parse FETCH_HEAD)
fi

# Both run whatever the other finds, so that a failing job still shows its diff.
status=0
laminate check --format=github --since="$base" "${arguments[@]}" || status=$?

diff_file=$(mktemp "$RUNNER_TEMP/laminate-diff.XXXXXX")
laminate diff --format=markdown --ref="$base" "${arguments[@]}" >"$diff_file" || status=$?
cat "$diff_file" >>"$GITHUB_STEP_SUMMARY"
echo "diff-file=$diff_file" >>"$GITHUB_OUTPUT"
exit "$status"
