#!/usr/bin/env bash
# Runs scripts/gpu-check with NVIDIA's tools mocked, and the program in $1 on the CPU, claiming a set speed.
set -euo pipefail
export PROGRAM=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$(dirname "$0")/../../scripts/gpu-check" "$scratch"
cd "$scratch"

for tool in nvidia-smi spindrift_tests compute-sanitizer; do ln -s /bin/true $tool; done
ln -s /bin/false ncu
cat >spindrift <<'END'
#!/usr/bin/env bash
set -o pipefail
[[ $1 == bench ]] || exit 0
"$PROGRAM" "${@/#cuda/cpu}" --size 32x18 --frames 1-2 --set sea.resolution=32 |
  sed -E 's/("render_ms": )[^,]+/\12.5/; s/("frames_per_second": )[^,]+/\11000.0/'
END
chmod +x spindrift

if ./gpu-check out >log; then exit 1; fi
cat log
grep -q '^1 steps failed' log
diff - <(grep -o '[0-9.]*; an H100.*' out/report.txt) <<'END'
2.500; an H100 should give at most 3.3: met
2.500; an H100 should give at most 1: MISSED
2.500; an H100 should give at most 0.2: MISSED
1000.000; an H100 should give at least 200: met
END
