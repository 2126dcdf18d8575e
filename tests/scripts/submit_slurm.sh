#!/usr/bin/env bash
# Runs scripts/submit-slurm on the program in $1, with an sbatch that runs each task at once and can lose one,
# or refuse a job that asks for no GPU.
set -euo pipefail
program=$1
submit=$(cd "$(dirname "$0")/../../scripts" && pwd)/submit-slurm
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cat >sbatch <<'END'
#!/usr/bin/env bash
[[ ! -v DEMANDS_GPU || " $* " == *' --gres=gpu:1 '* ]] || exit 1
while [[ $1 == --* ]]; do
  [[ $1 != --array=* ]] || last=${1##*-}
  shift
done
[[ -v last ]] || exec "$@"
for ((task = 0; task <= last; ++task)); do
  [[ $task == "${LOST-}" ]] || SLURM_ARRAY_TASK_ID=$task "$@" >&2
done
echo '7;cluster'
END
chmod +x sbatch
PATH=$scratch:$PATH

folder="-it's \"\$(touch planted)\" 100% 海"
job=(render classic --size 64x36 --frames 1-7)
options=(--tasks 3 --cpus 1 --no-gpu --wait --program "$program")
if LOST=1 "$submit" "${options[@]}" "${job[@]}" -o "$folder/" >log; then exit 1; fi
grep -qx 'Missing 2 of 7 frames: 2,5' log
"$submit" "${options[@]}" "${job[@]}" -o "$folder/"
"$program" "${job[@]}" --backend cpu -o clean
diff -r clean "./$folder"
[[ ! -e planted ]]
DEMANDS_GPU=1 "$submit" --tasks 2 --wait --program "$program" "${job[@]}" --backend cpu -o gpu >log
grep -qx 'Missing 0 of 7 frames' log
