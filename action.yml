name: laminate
description: Check every kustomize overlay and every Flux or Argo CD object, and show what a pull request changes in them.
branding:
  icon: layers
  color: blue

inputs:
  base:
    description: >-
      The commit to compare with. For a pull request, the default is the first parent of its merge commit.
      If empty, every problem is reported and there is no diff.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  paths:
    description: The folders to search, one a line. The default is the working directory.
    default: ""
  flags:
    description: Flags for both check and diff, one a line, such as --enable-helm or --ignore=file-unused.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .

outputs:
  diff-file:
    description: The path of the diff, in Markdown that fits a comment. Empty if there is no base.
    value: ${{ steps.run.outputs.diff-file }}

runs:
  using: composite
  steps:
  - uses: actions/setup-go@v6
    with:
      go-version-file: ${{ github.action_path }}/go.mod
      cache: false
  - name: Install laminate
    shell: bash
    run: |
      CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH" -trimpath -buildvcs=false -o "$RUNNER_TEMP/laminate/" ./function/cmd/laminate
      echo "$RUNNER_TEMP/laminate" >> "$GITHUB_PATH"
  - name: Check and diff
    id: run
    shell: bash
    working-directory: ${{ inputs.working-directory }}
    env:
      LAMINATE_BASE: ${{ inputs.base }}
      LAMINATE_PULL_BASE: ${{ github.event.pull_request.base.sha }}
      LAMINATE_PULL_HEAD: ${{ github.event.pull_request.head.sha }}
      LAMINATE_PATHS: ${{ inputs.paths }}
      LAMINATE_FLAGS: ${{ inputs.flags }}
    run: bash "$GITHUB_ACTION_PATH/action.sh"
