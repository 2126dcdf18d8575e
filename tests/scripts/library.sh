#!/usr/bin/env bash
# Installs the build in $1, builds the example against it from a copy outside the checkout, and compares the example's
# picture with the program's.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
prefix="$scratch/a prefix"
cmake --install "$1" --prefix "$scratch/first"
mv "$scratch/first" "$prefix"
cd "$scratch"

cp -r "$prefix/share/doc/spindrift/examples/render_frame" .
cmake -S render_frame -B build -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_FLAGS='-Wall -Wextra -Wpedantic -Werror'
cmake --build build
build/render_frame >out.txt 2>&1
[[ $(<out.txt) == "Rendered 960x540 on "* && $(wc -l <out.txt) == 1 ]]
"$prefix/bin/spindrift" render whitecaps --set wind.speed=14 --size 960x540 --frames 12 --output program.png
"$prefix/bin/spindrift" compare sea.png program.png --json >report.json
jq --exit-status '.max_difference == 0' report.json

# The headers need only the standard library, and the library exports only its own names.
if grep -rh '#include' "$prefix/include" | grep -vE '<[a-z_]+>|"spindrift/'; then exit 1; fi
symbols=$(nm --dynamic --demangle --defined-only "$prefix"/lib*/libspindrift.so)
grep -q 'spindrift::Renderer::render' <<<"$symbols"
if grep -vE ' (|vtable for |typeinfo (name )?for )spindrift::' <<<"$symbols"; then exit 1; fi
