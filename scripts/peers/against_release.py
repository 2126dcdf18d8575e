"""Measures the CPU time of whole runs as ratios to the last release."""

import re
import subprocess
from pathlib import Path

from timing import Command, ms_from_start_to_exit, ms_per_frame, print_heading, print_row


def print_report(program: Path, released: Path) -> None:
    def both(*arguments: str) -> list[Command]:
        return [[released, *arguments], [program, *arguments]]

    print_heading("CPU ms on one thread", "released", "now")
    for scene in re.findall(r"^\s*(\S+)", subprocess.check_output([released, "presets"], text=True), re.MULTILINE):
        print_row(scene, {"open-sea": 0.5, "classic": None}.get(scene, 0.6), ms_per_frame(both("render", scene)))
    print_row("open-sea, 4K", 0.5, ms_per_frame(both("render", "open-sea", "--size", "4k")))
    narrow: list[Command] = [[f"{released}-avx2"], ["env", "SPINDRIFT_INSTRUCTION_SET=AVX2", program]]
    print_row("open-sea, AVX2", 0.6, ms_per_frame([[*start, "render", "open-sea"] for start in narrow]))
    lone = both("render", "open-sea", "--size", "640x360", "--frames", "1")
    print_row("a lone 640x360 frame, start to exit", 0.5, ms_from_start_to_exit(lone))
    print_row("a probe of one point, start to exit", 0.5, ms_from_start_to_exit(both("probe", "open-sea", "-f", "1")))
    print()
