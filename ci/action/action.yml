name: Lockstep
description: Gates a pull request on the performance of a project that lockstep init has set up.
inputs:
  cmake-options:
    description: What the project is configured with, as it would be typed after cmake.
    default: ""
  against:
    description: The branch whose fork point is the old side.
    default: origin/${{ github.base_ref || github.event.repository.default_branch }}
runs:
  using: composite
  steps:
    - id: key
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../.."
        sources=$(find CMakeLists.txt cmake harness -type f -print0 | sort -z | xargs -0 cat | sha256sum)
        echo "value=${ImageOS:-linux}-$RUNNER_ARCH-${sources:0:16}" >>"$GITHUB_OUTPUT"
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/lockstep
        key: lockstep-install-${{ steps.key.outputs.value }}
    - uses: actions/cache@v4
      with:
        path: ~/.cache/lockstep
        key: lockstep-builds-${{ steps.key.outputs.value }}-${{ github.event.pull_request.base.sha || github.sha }}
    - name: Install Lockstep
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/../recipes/install" "$RUNNER_TEMP/lockstep"
        echo "$RUNNER_TEMP/lockstep/bin" >>"$GITHUB_PATH"
    - name: Gate
      shell: bash
      env:
        AGAINST: ${{ inputs.against }}
        OPTIONS: ${{ inputs.cmake-options }}
      run: xargs "$GITHUB_ACTION_PATH/../recipes/ctest-gates" "$AGAINST" <<<"$OPTIONS"
    - uses: actions/upload-artifact@v4
      if: ${{ !cancelled() }}
      with:
        name: lockstep-reports
        path: lockstep-reports
