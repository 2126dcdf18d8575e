#!/usr/bin/env bash
# The check of includes passes a small tree that is sound, and names each fault that is then put in it.
set -euo pipefail
if ! command -v clang-include-cleaner-22; then
  echo "Skipped: scripts/check-includes installs the tools that this needs."
  exit 77
fi
checker=$(realpath "$(dirname "$0")/../../scripts/includes/check_includes.py")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# put FILE LINE...
put() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' "${@:2}" >"$1"
}
put build/compile_commands.json '[{"command": "c++ -Iinclude -Isrc"}]'
put src/kernels/math/one.h '#pragma once' 'inline int one() { return 1; }'
put src/host/io/two.h '#pragma once' '#include "kernels/math/one.h"' 'inline int two() { return 2 * one(); }'
python3 -B "$checker"

put src/kernels/math/up.h '#include "host/io/two.h"' 'inline int up() { return two(); }'
put src/host/base/round.h '#include "../io/two.h"' 'inline int round_about() { return two(); }'
put src/host/io/broken.h 'inline int broken() { return one(); }'
put src/host/io/indirect.h '#include "host/io/two.h"' 'inline int three() { return one() + two(); }'
put src/host/io/idle.h '#include "kernels/math/one.h"'
put src/host/attic/lost.h '#pragma once'
put include/spindrift/api.h '#include <unistd.h>'
put tests/host/io/four_test.cpp ''
if python3 -B "$checker" 2>report.txt; then exit 1; fi
diff <(grep -E '^[a-z_/]+\.(h|cpp): ' report.txt | LC_ALL=C sort) - <<'END'
include/spindrift/api.h: includes unistd.h, but the public API may use only the standard library
src/host/attic/lost.h: its folder is no layer; give it a place in scripts/includes/layers.py
src/host/base/round.h: includes src/host/io/two.h, which is in a layer above src/host/base
src/host/io/broken.h: does not compile alone:
src/host/io/idle.h: does not use "kernels/math/one.h"
src/host/io/indirect.h: needs "kernels/math/one.h"
src/kernels/math/up.h: includes src/host/io/two.h, which is in a layer above src/kernels/math
tests/host/io/four_test.cpp: is named after no file in src/host/io
END
