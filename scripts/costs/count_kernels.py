"""Tables the cost of each kernel in one frame, from Cachegrind's counts. Run through scripts/kernel-costs."""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

# An H100 SXM: 132 multiprocessors issue to 128 lanes each at 1.98 GHz, and its memory moves 3.35 TB/s.
INSTRUCTIONS_PER_MICROSECOND = 132 * 128 * 1980
BYTES_PER_MICROSECOND = 3.35e6

SECTOR_BYTES = 32  # what a GPU fetches at a time
CACHE_BYTES = 1 << 20  # less than any picture, so that no kernel finds the last one's results in it

KERNEL = re.compile(r"run_items<(.+?) ?>\(|(rasterise_tile)\(")


def profile(program: str, arguments: list[str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        counts = Path(folder) / "counts"
        caches = [f"--D1=32768,8,{SECTOR_BYTES}", f"--LL={CACHE_BYTES},16,{SECTOR_BYTES}"]
        valgrind = ["valgrind", "-q", "--tool=cachegrind", "--cache-sim=yes", f"--cachegrind-out-file={counts}"]
        job = ["--backend", "cuda", "--frames", "1", "--output", f"{folder}/frame.png"]
        subprocess.run([*valgrind, *caches, program, "render", *arguments, *job], check=True, stdout=sys.stderr)
        return counts.read_text()


def costs_by_kernel(counts: str) -> dict[str, Counter[str]]:
    costs: dict[str, Counter[str]] = {}
    events: list[str] = []
    current: Counter[str] = Counter()
    for line in counts.splitlines():
        if line.startswith("events:"):
            events = line.split()[1:]
        elif line.startswith("fn="):
            found = KERNEL.search(line.replace("spindrift::", ""))
            current = costs.setdefault(found[1] or found[2], Counter()) if found else Counter()
        elif line[:1].isdigit():
            current.update(dict(zip(events, map(int, line.split()[1:]), strict=False)))
    return costs


def print_row(name: str, instructions: float, size: float, floor: float) -> None:
    print(f"| {name} | {instructions / 1e6:,.1f} | {size / 1e6:,.1f} | {floor:,.1f} |")


def main() -> None:
    rows = []
    for name, cost in costs_by_kernel(profile(sys.argv[1], sys.argv[2:])).items():
        size = SECTOR_BYTES * (cost["DLmr"] + cost["DLmw"])
        floor = max(cost["Ir"] / INSTRUCTIONS_PER_MICROSECOND, size / BYTES_PER_MICROSECOND)
        rows.append((name, cost["Ir"], size, floor))
    print("| Kernel | Million instructions | MB | Estimated floor, µs |\n|---|---|---|---|")
    for row in sorted(rows, key=lambda row: -row[3]):
        print_row(*row)
    print_row("All", sum(row[1] for row in rows), sum(row[2] for row in rows), sum(row[3] for row in rows))


if __name__ == "__main__":
    main()
