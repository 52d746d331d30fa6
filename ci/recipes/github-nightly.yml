# Copy this to .github/workflows/. It assumes what github-pull-request.yml does, and a plan.toml.
name: Nightly performance
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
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
        with:
          path: history
          key: lockstep-history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: lockstep-history-
      - name: Build
        run: |
          cmake -B build -DCMAKE_BUILD_TYPE=Release
          cmake --build build --parallel "$(nproc)"
          echo "$PWD/build/_deps/lockstep-build/bin" >>"$GITHUB_PATH"
      - name: Matrix and history
        run: build/_deps/lockstep-src/ci/recipes/nightly plan.toml history build/bench
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: history
          key: lockstep-history-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: lockstep-reports
          path: lockstep-reports
