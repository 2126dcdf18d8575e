"""Tables the cost of each kernel in a steady frame, from the PTX interpreter's counts. Run scripts/kernel-costs."""

import argparse
import csv
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# An H100 SXM. Each multiprocessor's rates are warp instructions, or lines of its L1 cache, in a cycle.
MULTIPROCESSORS = 132
MEGAHERTZ = 1755
ISSUE_RATE = 4
INTEGER_RATE = 2
SPECIAL_RATE = 0.5
LINE_RATE = 1
CYCLES_IN_ONE_WARP = 4  # from one instruction to the next, if it needs the result

PIPES = ("float", "integer", "special", "double", "memory", "control")
SHOWN_LINES = 40

Counts = Counter[str]
Report = dict[tuple[str, str], Counts]  # by kernel and source line; the line "" has what a kernel counts as a whole


def short_name(kernel: str) -> str:
    name = re.sub(r"\w+::|\(anonymous namespace\)::|^void ", "", kernel)
    wrapped = re.match(r"run_items<(.*?) ?>\(", name)
    return wrapped[1] if wrapped else re.split("[<(]", name)[0]


def read_report(path: Path) -> Report:
    report: Report = defaultdict(Counter)
    seen = set()
    with path.open(newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            kernel, place = row.pop("kernel"), row.pop("place")
            whole = {key: int(row.pop(key)) for key in ("launches", "longest")}
            if kernel not in seen:
                report[short_name(kernel), ""].update(whole)
            seen.add(kernel)
            report[short_name(kernel), place].update({key: int(value) for key, value in row.items()})
    return report


def count_frames(program: str, arguments: list[str], frames: int) -> Report:
    with tempfile.TemporaryDirectory() as folder:
        counts = Path(folder) / "counts.tsv"
        job = ["--backend", "cuda", "--quiet", "--frames", f"1-{frames}", "--output", f"{folder}/"]
        environment = os.environ | {"SPINDRIFT_KERNEL_COUNTS": str(counts)}
        result = subprocess.run(
            [program, "render", *arguments, *job], env=environment, capture_output=True, text=True, check=False
        )
        if result.returncode != 0:
            sys.exit(result.stderr.strip())
        return read_report(counts)


def count_steady_frame(program: str, arguments: list[str]) -> Report:
    """A GPU has two renderers, and the first frame of each fills its caches. So the third is the first steady one."""
    with ThreadPoolExecutor() as pool:
        two, three = pool.map(lambda frames: count_frames(program, arguments, frames), (2, 3))
    return {key: counts - two[key] for key, counts in three.items()}


def instructions(counts: Counts) -> int:
    return sum(counts[pipe] for pipe in PIPES)


def floor_microseconds(counts: Counts) -> float:
    busiest = max(
        instructions(counts) / ISSUE_RATE,
        counts["integer"] / INTEGER_RATE,
        counts["special"] / SPECIAL_RATE,
        counts["lines"] / LINE_RATE,
    )
    return max(busiest / MULTIPROCESSORS, counts["longest"] * CYCLES_IN_ONE_WARP) / MEGAHERTZ


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |")


def print_heading(*cells: str) -> None:
    print_row(*cells)
    print("|---" * len(cells) + "|")


def work_cells(counts: Counts) -> tuple[str, str, str]:
    warps = instructions(counts)
    return f"{warps / 1e6:.2f}", f"{counts['threads'] / warps / 32:.0%}", f"{counts['sectors'] / 1e6:.2f}"


WORK_HEADINGS = ("Million warp instructions", "Active lanes", "Million sectors")


def print_kernels(report: Report) -> None:
    kernels: dict[str, Counts] = defaultdict(Counter)
    for (kernel, _), counts in report.items():
        kernels[kernel].update(counts)
    print_heading("Kernel", "Launches", *WORK_HEADINGS, "Longest warp", "Floor, µs")
    for kernel, counts in sorted(kernels.items(), key=lambda item: -floor_microseconds(item[1])):
        if instructions(counts) > 0:
            floor = f"{floor_microseconds(counts):.1f}"
            print_row(f"`{kernel}`", str(counts["launches"]), *work_cells(counts), f"{counts['longest']:,}", floor)
    total: Counts = sum(kernels.values(), Counter())
    print_row(
        "All", str(total["launches"]), *work_cells(total), "", f"{sum(map(floor_microseconds, kernels.values())):.1f}"
    )


def print_lines(report: Report, wanted: str) -> None:
    lines: dict[str, Counts] = defaultdict(Counter)
    for (kernel, place), counts in report.items():
        if wanted in kernel and instructions(counts) > 0:
            lines[place].update(counts)
    if not lines:
        names = sorted({kernel for (kernel, _), counts in report.items() if counts})
        sys.exit(f'No kernel of this frame has "{wanted}" in its name. They are: {", ".join(names)}')
    print_heading("Source line", *WORK_HEADINGS)
    for place, counts in sorted(lines.items(), key=lambda item: -instructions(item[1]))[:SHOWN_LINES]:
        print_row(place, *work_cells(counts))
    print_row("All", *work_cells(sum(lines.values(), Counter())))


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="scripts/kernel-costs",
        usage="%(prog)s [SCENE] [--lines KERNEL] [options of `spindrift render`]",
        allow_abbrev=False,
    )
    parser.add_argument("--lines", metavar="KERNEL", help="rank the source lines of kernels with this in their names")
    options, arguments = parser.parse_known_args(sys.argv[2:])
    if not arguments or arguments[0].startswith("-"):
        arguments.insert(0, "open-sea")
    report = count_steady_frame(sys.argv[1], arguments)
    if options.lines is None:
        print_kernels(report)
    else:
        print_lines(report, options.lines)


if __name__ == "__main__":
    main()
