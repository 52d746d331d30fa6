#!/usr/bin/env bash
# Under examples/two-hosts: starts a Slurm cluster of both hosts, runs a command, and stops it.
set -euo pipefail
PATH=$PATH:/usr/sbin
state=$PWD/slurm
mkdir -p "$state"
export SLURM_CONF=$state/slurm.conf

# Nothing else is on this network, so there is nobody to authenticate.
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=near
AuthType=auth/none
CredType=cred/none
SlurmUser=root
StateSaveLocation=$state
SlurmdSpoolDir=$state/%n
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/%n.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
NodeName=near,far CPUs=2
PartitionName=all Nodes=ALL Default=YES
CONF

daemons=()
trap 'kill "${daemons[@]}"; wait' EXIT
slurmctld -D &>"$state/controller.log" &
daemons+=($!)
slurmd -D &>"$state/near.log" &
daemons+=($!)
"$REMOTE_SHELL" far "exec $(command -v slurmd) -D -f $SLURM_CONF" &>"$state/far.log" &
daemons+=($!)

until [[ $(sinfo --noheader --states idle --format %D) == 2 ]]; do
  if ((SECONDS > 30)); then
    tail "$state"/*.log
    exit 1
  fi
  sleep 0.2
done
"$@"
