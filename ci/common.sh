# shellcheck shell=bash
# What the scripts in ci/ share. Sourcing it changes to the repository's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

say() { printf '== %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }

export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# Containers run as root, which Open MPI refuses until it is told twice.
if ((EUID == 0)); then
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
fi

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

# need PACKAGE[:COMMAND]...
# Installs the Debian packages that are missing. One whose command is there, from a module say, is
# not missing. Where they cannot be installed, the build goes on, and CMake downloads what it can.
need() {
  local entry missing=() as_root=() answer
  for entry in "$@"; do
    if [[ $entry == *:* ]] && has "${entry#*:}"; then continue; fi
    is_installed "${entry%%:*}" || missing+=("${entry%%:*}")
  done
  if ((${#missing[@]} == 0)) || ! has apt-get; then return; fi

  say "Missing packages: ${missing[*]}"
  if ((EUID != 0)); then
    answer=${LOCKSTEP_SUDO:-}
    if [[ -z $answer && -t 0 ]] && has sudo; then
      read -r -p "Install them with sudo apt-get? [y/N] " answer
    fi
    if [[ $answer != [yY]* ]]; then
      say "Going on without them. LOCKSTEP_SUDO=yes installs them without asking."
      return
    fi
    as_root=(sudo)
  fi
  say "Installing them with apt-get"
  "${as_root[@]}" apt-get update -qq || say "Some package lists could not be updated"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# GCC 16 and CMake 4.4 are newer than Debian's, so they must be there already.
# shellcheck disable=SC2034 # Some scripts ask it for its folders.
compiler=${CXX:-c++}
# shellcheck disable=SC2034 # The scripts pass it to need.
toolchain=(make:make git:git ca-certificates
  libopenmpi-dev:mpicxx openmpi-bin:mpiexec libbenchmark-dev libcli11-dev nlohmann-json3-dev
  libboost-dev libtomlplusplus-dev libre2-dev libpugixml-dev libcsv-dev
  libzydis-dev libzycore-dev libcapstone-dev libgtest-dev libgmock-dev)

# Prints the folder of Kokkos 3.4.01's source, which is downloaded once.
debian_kokkos_source() { cmake -P cmake/DebianKokkos.cmake | tail -n 1 | cut -c4-; }
