"""Measures Spindrift's CPU back end and its peers on `open-sea` at 1080p. Run through scripts/bench-peers."""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import against_release
import feature_costs

Figures = dict[str, Any]

DIFFERENCES = """\
What differs between the jobs
  llvmpipe  Draws our triangles from a buffer, in one flat colour with a depth test. It also divides and snaps the
            vertices, which we count under `vertices`. Neither side shades.
  stb       Only encodes our finished picture, in memory. Our figure is everything from spectrum to file.
  Blender   Renders its own ocean from our camera under a like sun, and saves a PNG: one 256x256 tile, instanced, with
            bump ripples. EEVEE takes 4 samples a pixel and runs on llvmpipe; Cycles traces 16. We take 1. Its second
            frame is timed, so set-up and shader compilation are left out, as ours are."""


def output_of(*command: str | Path) -> str:
    print("Running", *command, file=sys.stderr)
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def bench(build: Path, scene: str, threads: int) -> Figures:
    options = ["--backend", "cpu", "--threads", str(threads), "--json", "--quiet"]
    return dict(json.loads(output_of(build / "spindrift", "bench", scene, *options)))


def time_libraries(build: Path, scene: str, threads: int) -> Figures:
    return dict(json.loads(output_of(build / "spindrift_time_peers", scene, str(threads))))


def blender_cpu_seconds(engine: str, samples: int) -> float:
    script = Path(__file__).with_name("blender_ocean.py")
    with tempfile.TemporaryDirectory() as folder:
        blender = ["xvfb-run", "--auto-servernum", "blender", "--background", "--factory-startup"]
        log = output_of(*blender, "--python-exit-code", "1", "--python", script, "--", engine, str(samples), folder)
    return float(log.rsplit("CPU seconds:", 1)[1].split()[0])


@dataclass
class Round:
    """Measured in this order, so that a change in the machine's load falls on both sides of a ratio."""

    libraries: Figures
    one_thread: Figures
    two_threads: Figures
    libraries_on_two: Figures
    classic: Figures
    classic_libraries: Figures


def measure_round(build: Path) -> Round:
    return Round(
        libraries=time_libraries(build, "open-sea", 1),
        one_thread=bench(build, "open-sea", 1),
        two_threads=bench(build, "open-sea", 2),
        libraries_on_two=time_libraries(build, "open-sea", 2),
        classic=bench(build, "classic", 1),
        classic_libraries=time_libraries(build, "classic", 1),
    )


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def print_row(name: str, unit: str, target: float, pairs: list[tuple[float, float]]) -> None:
    """Prints the pair whose ratio is the median."""
    theirs, ours = sorted(pairs, key=lambda pair: pair[0] / pair[1])[len(pairs) // 2]
    ratio = theirs / ours
    print(f"  {name:<38}{theirs:>10.1f}{ours:>10.1f}  {unit:<7}{ratio:>8.2f}{target:>8}  {verdict(ratio >= target)}")


def print_report(rounds: list[Round], blender_seconds: dict[str, float]) -> None:
    first = rounds[0]
    print(f"{first.one_thread['device']}; {first.libraries['llvmpipe']}; {first.libraries['triangles']} triangles\n")
    print(f"  {'':<38}{'peer':>10}{'Spindrift':>10}  {'':<7}{'ratio':>8}{'target':>8}")
    for threads, runs in (
        ("one thread", [r.libraries for r in rounds]),
        ("two threads", [r.libraries_on_two for r in rounds]),
    ):
        print_row(f"llvmpipe against raster, {threads}", "ms", 4, [(r["llvmpipe_ms"], r["raster_ms"]) for r in runs])
    frames = [(r.libraries["stb_cpu_ms"], r.one_thread["cpu_ms_per_frame"]) for r in rounds]
    print_row("stock stb against a whole frame", "CPU ms", 2, frames)
    classics = [(r.classic_libraries["stb_cpu_ms"], r.classic["cpu_ms_per_frame"]) for r in rounds]
    print_row("the same for classic", "CPU ms", 2, classics)
    for engine, seconds in blender_seconds.items():
        print_row(f"Blender {engine} against a whole frame", "CPU ms", 200, [(1000 * seconds, ms) for _, ms in frames])
    periods = [(1000 / r.one_thread["frames_per_second"], 1000 / r.two_threads["frames_per_second"]) for r in rounds]
    print_row("our one thread against our two", "ms", 1.9, periods)
    memory = max(r.two_threads["peak_memory_bytes"] for r in rounds) / 1e6
    print(f"\nPeak memory on two threads is {memory:.0f} MB, against a target of 400: {verdict(memory < 400)}.\n")
    print(DIFFERENCES)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench-peers", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("released", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--only", choices=("release", "features", "peers"), help="measure one of the three parts")
    parser.add_argument("--no-blender", action="store_true", help="leave out the slow peer")
    arguments = parser.parse_args()
    if arguments.only in (None, "release"):
        against_release.print_report(arguments.build / "spindrift", arguments.released)
    if arguments.only in (None, "features"):
        feature_costs.print_report(arguments.build / "spindrift")
    if arguments.only not in (None, "peers"):
        return
    for scene in ("open-sea", "storm", "boat", "lagoon"):
        print(output_of(arguments.build / "spindrift_serial_share", scene))
    rounds = [measure_round(arguments.build) for _ in range(5)]
    engines = {} if arguments.no_blender else {"EEVEE": 4, "Cycles": 16}
    print_report(rounds, {engine: blender_cpu_seconds(engine, samples) for engine, samples in engines.items()})


if __name__ == "__main__":
    main()
