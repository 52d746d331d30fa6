# Copy this to .github/workflows/. It assumes what github-pull-request.yml does, and a plan.toml.
name: Nightly performance
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      new_history:
        description: Start a history, if there is none
        type: boolean
permissions:
  contents: read
concurrency: nightly-performance
jobs:
  nightly:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      # A cache cannot be changed, so each night restores the latest and saves a new one.
      - uses: actions/cache/restore@v4
        id: restore
        with:
          path: history
          key: lockstep-history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: lockstep-history-
      # A restore that fails is only a warning, and tonight's run alone would then hide all others.
      - name: Require the history
        id: history
        if: ${{ steps.restore.outputs.cache-matched-key == '' && !inputs.new_history }}
        run: |
          echo "::error::No history was restored. To start one, run this workflow by hand."
          exit 1
      - name: Install GCC 16 and CMake 4.4, which Lockstep needs
        run: |
          sudo add-apt-repository --yes ppa:ubuntu-toolchain-r/test
          sudo apt-get install --yes g++-16
          pipx install 'cmake>=4.4'
      - name: Build
        run: |
          cmake -B build -DCMAKE_BUILD_TYPE=Release
          cmake --build build --parallel "$(nproc)"
          echo "$PWD/build/_deps/lockstep-build/bin" >>"$GITHUB_PATH"
      - name: Matrix and history
        run: build/_deps/lockstep-src/ci/recipes/nightly plan.toml history build/bench
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() && steps.history.outcome == 'skipped' }}
        with:
          path: history
          key: lockstep-history-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: lockstep-reports
          path: lockstep-reports
      # Caches expire. This copy can be put back.
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: lockstep-history
          path: history
