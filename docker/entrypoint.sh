#!/usr/bin/env bash
# Runs a command with ROS, the Franka driver's workspace if it is mounted, and tutee sourced.
# shellcheck source=/dev/null
set -e
source /opt/tutee/install/setup.bash
if [[ -n $DRIVER_WORKSPACE ]]; then
  source "$DRIVER_WORKSPACE/install/local_setup.bash"
fi
exec "$@"
