name: Lockstep
description: Gates a pull request on the performance of a project that lockstep init has set up.
inputs:
  cmake-options:
    description: What the project is configured with, as it would be typed after cmake.
    default: ""
  against:
    description: >-
      The branch whose fork point is the old side. By default it is a pull request's target, or else the default
      branch. A push to the default branch is compared with the commit before the push.
    default: ""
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
    - name: Install GCC 16 and CMake 4.4
      if: ${{ runner.environment == 'github-hosted' && !job.container.id }}
      shell: bash
      run: |
        sudo add-apt-repository --yes ppa:ubuntu-toolchain-r/test
        sudo apt-get install --yes g++-16
        pipx install 'cmake>=4.4'
    - name: Install Lockstep
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/../recipes/install" "$RUNNER_TEMP/lockstep"
        echo "$RUNNER_TEMP/lockstep/bin" >>"$GITHUB_PATH"
    - name: Gate
      shell: bash
      env:
        AGAINST: ${{ inputs.against }}
        TARGET: origin/${{ github.base_ref || github.event.repository.default_branch }}
        BEFORE: ${{ github.event_name == 'push' && github.ref_name == github.event.repository.default_branch && github.event.before || '' }}
        OPTIONS: ${{ inputs.cmake-options }}
      run: |
        # A first push has no such commit, and after a forced one the clone may lack it.
        if git cat-file -e "${BEFORE:-none}^{commit}" 2>/dev/null; then TARGET=$BEFORE; fi
        xargs "$GITHUB_ACTION_PATH/../recipes/ctest-gates" "${AGAINST:-$TARGET}" <<<"$OPTIONS"
    - uses: actions/upload-artifact@v4
      if: ${{ !cancelled() }}
      with:
        name: lockstep-reports
        path: lockstep-reports
