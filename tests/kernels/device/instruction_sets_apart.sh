#!/usr/bin/env bash
# Fails if an object built for one instruction set defines a function that the linker could use in place of another's.
set -euo pipefail
symbols=$(nm --demangle --defined-only "$@")
grep -q ' T .*run_on_cpu<.*ShadePixels' <<<"$symbols"
# A weak function is safe only if it is instantiated for its own set's lanes, which gives it a name of its own.
if grep ' W ' <<<"$symbols" | grep -vE '<spindrift::\w+::Floats>'; then exit 1; fi
