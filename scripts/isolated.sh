#!/usr/bin/env bash
# Runs a command with the built workspace sourced, where DDS can reach neither a network nor
# another graph on this machine: it gets its own loopback and its own shared memory.
set -eo pipefail
source "$(dirname "$0")/../install/setup.bash"
# Humble checks the type of each message field always, and Jazzy only when told to.
export ROS_PYTHON_CHECK_FIELDS=1
export ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST PATH=$PATH:/usr/sbin:/sbin
as_root=()
((EUID == 0)) || as_root=(--map-root-user)
exec unshare "${as_root[@]}" --net --mount \
  sh -c 'ip link set lo up && mount -t tmpfs tmpfs /dev/shm && exec "$@"' sh "$@"
