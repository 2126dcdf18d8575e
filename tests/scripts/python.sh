#!/usr/bin/env bash
# Installs the Python package of the build in $2 to a new folder, and runs pytest there with the interpreter in $1.
# Further arguments go to pytest.
set -euo pipefail
tests=$(realpath "$(dirname "$0")/../python")
build=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake --install "$build" --component python --prefix "$scratch/a folder" >/dev/null
PYTHONPATH="$scratch/a folder" PYTHONDONTWRITEBYTECODE=1 SPINDRIFT_BUILD=$build \
  "$1" -m pytest --quiet --basetemp "$scratch/work" "$tests" "${@:3}"
