#!/usr/bin/env bash
# The architectures that a build picks, with nvidia-smi and nvcc mocked.
set -euo pipefail
module=$(realpath "$(dirname "$0")/../../cmake/present_gpus.cmake")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

printf '#!/bin/sh\nprintf "sm_%%s\\n" 70 75 80 86 89 90 120\n' >nvcc
printf '#!/bin/sh\ncat "%s/answer"\n' "$scratch" >nvidia-smi
chmod +x nvcc nvidia-smi
cat >pick.cmake <<END
include("$module")
architectures_for_present_gpus(found ./nvcc)
message("\${found}")
END

# expect ARCHITECTURES LINE_OF_NVIDIA_SMI...
expect() {
  printf '%s\n' "${@:2}" >answer
  diff <(echo "$1") <(PATH=$scratch:$PATH cmake -P pick.cmake 2>&1)
}
expect '75-virtual;90-real' 'Failed to initialize NVML: library version 580.65'
expect '75-virtual;90-real' 9.0
expect '75-virtual;90-real;86-real;120-real' 8.6 8.6 12.0
expect '75-virtual;90-real' 7.0 13.0
