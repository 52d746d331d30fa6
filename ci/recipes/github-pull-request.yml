# Copy this to .github/workflows/. It assumes a project that gets Lockstep by FetchContent, and has a
# worker called bench.
name: Performance
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/cache@v4
        with:
          path: ~/.cache/lockstep
          key: lockstep-${{ github.event.pull_request.base.sha }}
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
      - name: Gate
        run: build/_deps/lockstep-src/ci/recipes/pull-request "origin/$GITHUB_BASE_REF" build/bench
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: lockstep-reports
          path: lockstep-reports
