#!/usr/bin/env bash
# Installs $1, which is a wheel, a folder or a git URL, in a new virtual environment. The module and its command must
# then give exactly the pixels of the program in $2. PYTHON names another interpreter.
set -euo pipefail
program=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"${PYTHON:-python3}" -m venv "$scratch/an environment"
"$scratch/an environment/bin/pip" install --quiet --disable-pip-version-check "$1"
PATH="$scratch/an environment/bin:$PATH"
cd "$scratch"

# Only Assimp reads this format.
printf 'solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 9 0 0\nvertex 0 9 0\nendloop\nendfacet\nendsolid\n' >sail.stl
job=(render buoy --quiet --backend cpu --set objects.sail.mesh=sail.stl --size 640x360 --frames 12)
"$program" "${job[@]}" --output program.png
spindrift "${job[@]}" --output command.png
python -W ignore -c '
import spindrift
scene = spindrift.Scene("buoy", {"objects.sail.mesh": "sail.stl"})
spindrift.Renderer(scene, size=(640, 360), backend="cpu").render(12).save("module.png")
print(*{line.split(maxsplit=5)[-1] for line in open("/proc/self/maps") if ".so" in line}, sep="")' >libraries.txt
cmp program.png command.png
cmp program.png module.png

# A wheel may take none of Spindrift's own dependencies from the system.
if [[ $1 == *.whl ]]; then
  ldd "$scratch"/an*/lib/python*/site-packages/spindrift/bin/spindrift >>libraries.txt
  if grep -v site-packages libraries.txt | grep -E 'lib(assimp|cpp-http|draco|fmt|Imath|isal|meshopt|OpenEXR|stb|tbb|tiny|toml|webp)'; then exit 1; fi
fi
echo "$1 gives the program's pixels."
