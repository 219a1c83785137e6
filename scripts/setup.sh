#!/usr/bin/env bash
# Creates .venv and installs what is missing. PYTHON chooses the interpreter.
set -euo pipefail
cd "$(dirname "$0")/.."
python=${PYTHON:-python3}

# Open3D links these, even with no display.
packages=(libegl1 libgl1 libgomp1 libidn2-0 libudev1 libusb-1.0-0 libx11-6)
"$python" -c 'import ensurepip' 2>/dev/null || packages+=(python3-venv)
scripts/system-packages.sh "${packages[@]}"

wanted=$(cat pyproject.toml constraints.txt <(pwd) | sha256sum)
[[ -f .venv/installed && $(<.venv/installed) == "$wanted" ]] && exit 0
[[ -x .venv/bin/pip ]] || "$python" -m venv .venv
echo "Installing tutee into .venv; the first time takes some minutes." >&2
.venv/bin/pip install --quiet --constraint constraints.txt --editable '.[dev,ros,train,voice]'
echo "$wanted" >.venv/installed
