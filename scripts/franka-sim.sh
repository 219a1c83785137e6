#!/usr/bin/env bash
# Installs franka-sim, a simulated FR3 that speaks libfranka's protocol, for the examples' tests.
# It needs an older numpy and MuJoCo than tutee, so it gets an environment of its own.
set -euo pipefail
cd "$(dirname "$0")/.."
home=.venv/franka-sim
cmp --silent scripts/franka-sim.txt $home/installed.txt && exit 0

rm -rf $home
.venv/bin/python -m venv --without-pip $home
.venv/bin/pip --python $home/bin/python install --quiet --no-deps --no-compile \
  --requirement scripts/franka-sim.txt
cp scripts/franka-sim.txt $home/installed.txt
