#!/usr/bin/env bash
# Runs a command on the first of two new hosts, "near" and "far": namespaces joined by a veth pair,
# with nothing else on their network. They share no /tmp and no shared memory. ./remote-shell
# reaches the far one as ssh would, with an empty environment. Needs root.
set -euo pipefail

if [[ ${1:-} != --inside ]]; then
  exec unshare --net --uts bash "$0" --inside "$@"
fi
shift
hostname near

unshare --net --uts --ipc --mount sh -c '
  hostname far && mount -t tmpfs none /tmp && mount -t tmpfs none /dev/shm &&
  touch far-is-up && exec sleep 300' >/dev/null &
far=$!
trap 'kill $far' EXIT
until [[ -e far-is-up ]]; do
  kill -0 $far
  sleep 0.02
done

ip link set lo up
ip link add wire0 type veth peer name wire1 netns $far
ip address add 10.77.0.1/24 dev wire0
ip link set wire0 up
nsenter --target $far --net sh -c \
  'ip link set lo up && ip address add 10.77.0.2/24 dev wire1 && ip link set wire1 up'

cat >remote-shell <<SCRIPT
#!/bin/sh
shift
exec nsenter --target $far --net --uts --ipc --mount env -i PATH="$PATH" HOME=/tmp sh -c "\$*"
SCRIPT
chmod +x remote-shell
"$@"
