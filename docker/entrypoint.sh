#!/usr/bin/env bash
# Runs a command with ROS, the Franka driver's workspace if it is mounted, and tutee sourced.
# shellcheck source=/dev/null
set -e
# Fast DDS's shared memory carries nothing between users, so become whoever built the drivers.
if [[ -n $DRIVER_WORKSPACE && $EUID == 0 ]]; then
  owner=${DRIVER_USER:-$(stat --format %u:%g "$DRIVER_WORKSPACE")}
  if [[ ${owner%:*} != 0 ]]; then
    chown --recursive "$owner" "$TUTEE_MEMORY"
    export HOME=/tmp
    exec setpriv --reuid "${owner%:*}" --regid "${owner#*:}" --clear-groups "$0" "$@"
  fi
fi
source /opt/tutee/install/setup.bash
if [[ -n $DRIVER_WORKSPACE ]]; then
  source "$DRIVER_WORKSPACE/install/local_setup.bash"
fi
exec "$@"
