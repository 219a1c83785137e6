#!/usr/bin/env bash
# Creates .venv and installs what is missing: tutee, and the extras named as arguments.
# PYTHON chooses the interpreter.
set -euo pipefail
cd "$(dirname "$0")/.."
python=${PYTHON:-python3}

packages=()
if [[ " $* " =~ \ (bench|dev)\  ]]; then
  # Open3D links these, even with no display.
  packages=(libegl1 libgl1 libgomp1 libidn2-0 libudev1 libusb-1.0-0 libx11-6)
fi
"$python" -c 'import ensurepip' 2>/dev/null || packages+=(python3-venv)
scripts/system-packages.sh "${packages[@]}"

if [[ ! -x .venv/bin/pip ]]; then
  if ! "$python" -c 'import sys; sys.exit(not (3, 10) <= sys.version_info < (3, 13))'; then
    echo "tutee needs Python 3.10 to 3.12. Name one, as in: PYTHON=python3.12 make demo" >&2
    exit 1
  fi
  "$python" -m venv .venv
fi

# A stamp for each part, which any change of the requirements outdates.
stamps=.venv/stamps/$(cat pyproject.toml constraints.txt <(pwd) | sha256sum | cut -c-16)
missing=()
for part in tutee "$@"; do
  [[ -f $stamps/$part ]] || missing+=("$part")
done
((${#missing[@]})) || exit 0

echo "Installing into .venv: ${missing[*]}. The first time takes some minutes." >&2
extras=$(IFS=,; echo "$*")
.venv/bin/pip install --quiet --constraint constraints.txt --editable ".${extras:+[$extras]}"
[[ -d $stamps ]] || rm -rf .venv/stamps
mkdir -p "$stamps"
touch "${missing[@]/#/$stamps/}"
