#!/usr/bin/env bash
# Runs scripts/gpu-check with NVIDIA's tools mocked, and the program in $1 on the CPU, claiming a set speed.
set -euo pipefail
export PROGRAM=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$(dirname "$0")/../../scripts/gpu-check" "$scratch"
cd "$scratch"

# mock NAME STATUS OUTPUT
mock() {
  printf '#!/bin/sh\nprintf "%s\\n"\nexit %s\n' "$3" "$2" >"$1"
  chmod +x "$1"
}
for tool in nvidia-smi spindrift_tests compute-sanitizer; do mock $tool 0 ''; done
mock ncu 1 '==ERROR== The application returned an error code (1).'
mock df 0 'Type Avail\ntmpfs 9000MB'
cat >spindrift <<'END'
#!/usr/bin/env bash
set -o pipefail
[[ $1 == bench ]] || exit 0
"$PROGRAM" "${@/#cuda/cpu}" --size 32x18 --frames 1-2 --set sea.resolution=32 |
  sed -E 's/("render_ms": )[^,]+/\12.5/; s/("frames_per_second": )[^,]+/\11000.0/'
END
chmod +x spindrift
tar --create --gzip --remove-files --file programs.tar.gz spindrift spindrift_tests

if ./gpu-check out >log; then exit 1; fi
cat log
grep -q '^1 steps failed, and 0 were skipped' log
grep -q '^racecheck of lagoon *ok' log
diff - <(grep -o '[0-9.]*; an H100.*' out/report.txt) <<'END'
2.500; an H100 should give at most 3.3: met
2.500; an H100 should give at most 1: MISSED
2.500; an H100 should give at most 0.2: MISSED
1000.000; an H100 should give at least 200: met
END

# A fault that the sanitizer finds is a failure. A tool that this machine refuses, or a full RAM disk, is not.
mock compute-sanitizer 1 '========= Invalid __global__ read of size 16 bytes'
mock ncu 1 '==ERROR== ERR_NVGPUCTRPERM - The user does not have permission'
mock df 0 'Type Avail\ntmpfs 68MB'
if ./gpu-check out >log; then exit 1; fi
grep -q '^6 steps failed, and 2 were skipped' log
grep -q '^4K files *skipped: .* has 68 free' out/report.txt

# With none on the machine, the bundle's own sanitizer runs, and a missing ncu is skipped.
rm ncu compute-sanitizer
mkdir -p packed/compute-sanitizer tools
mock packed/compute-sanitizer/compute-sanitizer 0 'from the bundle'
tar --create --gzip --file compute-sanitizer.tar.gz --directory packed compute-sanitizer
for tool in awk bash cat cp dirname env grep gzip mkdir mktemp rm sed tar taskset tee timeout; do
  ln -s "$(command -v $tool)" tools
done
PATH=$scratch/tools CUDA_PATH=$scratch/none ./gpu-check out >log
grep -q '^ncu *skipped: ncu is not installed' log
grep -q 'from the bundle' out/report.txt
