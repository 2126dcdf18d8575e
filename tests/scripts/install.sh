#!/usr/bin/env bash
# Installs the build in $1 to a prefix with a space in it, and uses each thing that it put there.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
prefix="$scratch/a prefix"
cmake --install "$1" --prefix "$prefix"
cd "$scratch"

# Neither the built program nor the installed one may load a library from the current folder.
touch libstdc++.so.6
"$1/spindrift" --version
"$prefix/bin/spindrift" render classic --size 64x36 --frames 1 --output sea.png
pngcheck sea.png
grep -qF 'skip\-existing' "$prefix/share/man/man1/spindrift.1"

# shellcheck source=/dev/null
source "$prefix/share/bash-completion/completions/spindrift"
offered() {
  COMP_WORDS=(spindrift "$@") COMP_CWORD=$#
  _spindrift || true
  echo "${COMPREPLY[*]}"
}
[[ $(offered ren) == render ]]
[[ $(offered render suns) == sunset ]]
[[ $(offered render sunset --sk) == --skip-existing ]]
[[ $(offered render sunset --set waves.local.fe) == waves.local.fetch ]]
[[ -z $(offered render sunset --set waves.local.mesh) ]]
[[ $(offered info sunset --set wind.s) == wind.speed ]]
