# shellcheck shell=bash
# What the MPI replays share. It takes BIN off their arguments, which leaves flags for lockstep.
set -euo pipefail
examples=$(dirname "${BASH_SOURCE[0]}")

bin=$(realpath -m --relative-base=. "$examples/../build/default/bin")
if [[ ${1:--} != -* ]]; then
  bin=$1
  shift
fi
worker=$bin/lockstep-kernels
mpiexec=${MPIEXEC:-mpiexec}
if [[ ! -x $worker ]]; then
  echo "Build it first: cmake --preset default && cmake --build --preset default" >&2
  exit 2
fi

# Half the sizes make a curve as well, in half the time.
# shellcheck disable=SC2034
powers_of_four='bytes:(1|4|16|64|256|1024|4096|16384|65536|262144|1048576|4194304)$'
export OMP_NUM_THREADS=1 OMPI_MCA_rmaps_base_oversubscribe=1
if ((EUID == 0)); then export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1; fi

need_open_mpi_4() {
  if [[ $($mpiexec --version) != *@(OpenRTE|Open MPI)") 4."* ]]; then
    echo "This replay needs Open MPI 4." >&2
    exit 77
  fi
}

# Sets $shared to a folder that both of two-hosts' hosts see, and moves $worker and the cache there.
share_with_far_host() {
  shared=$(mktemp -d -p /var/tmp)
  trap 'rm -r "$shared"' EXIT
  cp "$worker" "$shared"
  worker=$shared/lockstep-kernels
  export LOCKSTEP_CACHE=$shared/cache
}

# two_host_launcher RANKS_A_HOST. There may be more ranks than cores, so a waiting rank yields.
two_host_launcher() {
  echo "$mpiexec --host near:$1,far:$1 --bind-to none --mca mpi_yield_when_idle 1" \
    "-x OMP_NUM_THREADS --mca pml ob1 --mca oob_tcp_if_include manage"
}
