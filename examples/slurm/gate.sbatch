#!/usr/bin/env bash
#SBATCH --job-name=lockstep
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=15
#
# Gates a cluster's MPI on two nodes. The first job records a baseline, and later ones check
# against it. The job ends with lockstep's exit code.
#
#   [CASES=REGEX] sbatch gate.sbatch BIN [FLAG...]
#
# BIN holds lockstep and lockstep-kernels, and the flags are for `lockstep check`.
# Submit it from a folder that the nodes share. If your MPI is not started by srun's default
# plug-in, export SLURM_MPI_TYPE first; `srun --mpi=list` names them.
set -euo pipefail
bin=$1
shift
export LOCKSTEP_CACHE=${LOCKSTEP_CACHE:-$PWD/lockstep-cache}

gate() {
  "$bin/lockstep" "$1" "$bin/lockstep-kernels" --launcher srun --label mpi \
    --filter "${CASES:-^mpi/(latency|bandwidth|allreduce)/bytes}" --budget 3m "${@:2}"
}
gate record --if-missing
gate check --json "lockstep-$SLURM_JOB_ID.json" "$@"
