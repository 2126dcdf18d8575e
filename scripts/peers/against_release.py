"""Measures the CPU time of whole runs, files included, as ratios to the last release."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

ON_ONE_THREAD = ["--backend", "cpu", "--threads", "1", "--quiet"]
UNTIMED_FRAMES = 2  # which fill the caches
LEAST_FRAMES = 4
LEAST_SECONDS = 5

Command = list[str | Path]


@dataclass
class Run:
    """A render that goes on until it is stopped."""

    process: subprocess.Popen[bytes]
    folder: Path
    marks: list[tuple[int, float]] = field(default_factory=list)  # frames written, and the CPU ms taken by then

    def note_progress(self) -> None:
        if self.process.poll() is not None:
            raise RuntimeError(f"{self.process.args!r} ended early")
        frames = sum(1 for _ in self.folder.glob("*.png"))
        if frames > (self.marks[-1][0] if self.marks else UNTIMED_FRAMES - 1):
            threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
            self.marks.append((frames, sum(int(thread.read_text().split()[0]) for thread in threads) / 1e6))

    def ms_per_frame(self) -> float:
        (first, start), (last, end) = self.marks[0], self.marks[-1]
        return (end - start) / (last - first)


def on_one_core(command: Command) -> Command:
    return ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0))), *command]


def ms_per_frame(commands: Sequence[Command], least_frames: int = LEAST_FRAMES) -> list[float]:
    """The runs take turns on one core, a few milliseconds each, so any other load on the machine slows all alike."""
    with tempfile.TemporaryDirectory() as scratch:
        runs: list[Run] = []

        def watch_until(is_done: Callable[[], bool]) -> None:
            while not is_done():
                time.sleep(0.004)
                for run in runs:
                    run.note_progress()

        try:
            for number, command in enumerate(commands):
                folder = Path(scratch) / str(number)
                job = [*command, *ON_ONE_THREAD, "--frames", "1-1000", "--output", f"{folder}/"]
                runs.append(Run(subprocess.Popen(on_one_core(job)), folder))
            watch_until(lambda: all(run.marks for run in runs))
            for run in runs:
                del run.marks[:-1]
            deadline = time.monotonic() + LEAST_SECONDS
            watch_until(lambda: time.monotonic() > deadline and all(len(run.marks) > least_frames for run in runs))
        finally:
            for run in runs:
                run.process.kill()
                run.process.wait()
        return [run.ms_per_frame() for run in runs]


def ms_from_start_to_exit(commands: Sequence[Command]) -> list[float]:
    """The median of nine runs of each, in turn."""

    def once(command: Command) -> float:
        with tempfile.TemporaryDirectory() as scratch:
            process = subprocess.Popen([*command, *ON_ONE_THREAD], cwd=scratch, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise RuntimeError(f"{command} failed")
        return 1000 * (usage.ru_utime + usage.ru_stime)

    rounds = [[once(command) for command in commands] for _ in range(9)]
    return [sorted(times)[len(times) // 2] for times in zip(*rounds, strict=True)]


def print_row(name: str, target: float | None, times: Sequence[float]) -> None:
    ratio = times[1] / times[0]
    verdict = "" if target is None else f"{target:>8}  {'met' if ratio <= target else 'MISSED'}"
    print(f"  {name:<38}{times[0]:>10.0f}{times[1]:>10.0f}{ratio:>8.2f}{verdict}", flush=True)


def print_rows_of_tables(program: Path) -> None:
    columns: list[tuple[str, str, float, Callable[[int], float]]] = [
        ("open-sea", "camera.heading", 1.2, lambda row: row % 20),
        ("open-sea", "sun.elevation", 1.2, lambda row: 15 + row % 20 / 10),
        ("buoy", "objects.mark.heading", 1.2, lambda row: row % 20),
        ("open-sea", "sea.seed", 2, lambda row: row),
        ("open-sea", "wind.speed", 2, lambda row: 9.5 + row % 20 / 20),
    ]
    print(f"\n  {'CPU ms with --vary':<38}{'a frame':>10}{'a row':>10}{'ratio':>8}{'target':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch) / "table.csv"
        for size in ("1080p", "640x360"):
            for scene, key, target, cell in columns:
                table.write_text("\n".join([key, *(str(cell(row)) for row in range(1000))]))
                plain: Command = [program, "render", scene, "--size", size]
                print_row(f"{key}, {size}", target, ms_per_frame([plain, [*plain, "--vary", table]]))


def print_rows_of_clouds(program: Path) -> None:
    print(f"\n  {'CPU ms under clouds':<38}{'clear':>10}{'cloudy':>10}{'ratio':>8}{'target':>8}")
    clear: Command = [program, "render", "open-sea"]
    for sky in ("clouds=0.1", "clouds=0.4", "clouds=0.7", "clouds=1", "clouds=0.3,high_clouds=0.5"):
        print_row(sky, 1.7, ms_per_frame([clear, [*clear, "--set", f"sky={{{sky}}}"]]))


def print_rows_of_white_water(program: Path) -> None:
    print(f"\n  {'CPU ms with white water':<38}{'against':>10}{'this':>10}{'ratio':>8}{'target':>8}")
    for scene in ("hurricane", "surf", "speedboat"):
        job: Command = [program, "render", scene]
        # The whole shot, since a breaker fills the picture for only part of it.
        times = ms_per_frame([[program, "render", "open-sea"], job], least_frames=118)
        print_row(f"{scene}, against open-sea", 3, times)
        print_row("a lone frame, against one of a run", 8, [times[1], *ms_from_start_to_exit([[*job, "-f", "40"]])])


def print_rows_of_lenses(program: Path) -> None:
    # Each picture has as many pixels as 1080p, to 1.2%.
    lenses: list[tuple[str, float | None, str, str]] = [
        ("equirectangular", 2, "2048x1024", 'camera={projection="equirectangular",pitch=0}'),
        ("fisheye", None, "1440x1440", 'camera={projection="fisheye",fov=180}'),
        ("barrel", None, "1080p", "camera.distortion=[-0.2,0.05,0,0,0]"),
    ]
    print(f"\n  {'CPU ms through a lens':<38}{'pinhole':>10}{'this':>10}{'ratio':>8}{'target':>8}")
    for scene in ("open-sea", "whitecaps", "boat"):
        pinhole: Command = [program, "render", scene]
        for name, target, size, setting in lenses:
            print_row(f"{scene}, {name}", target, ms_per_frame([pinhole, [*pinhole, "--size", size, "--set", setting]]))


def print_report(program: Path, released: Path) -> None:
    def both(*arguments: str) -> list[Command]:
        return [[released, *arguments], [program, *arguments]]

    print(f"  {'CPU ms on one thread':<38}{'released':>10}{'now':>10}{'ratio':>8}{'target':>8}")
    for scene in re.findall(r"^\s*(\S+)", subprocess.check_output([released, "presets"], text=True), re.MULTILINE):
        print_row(scene, {"open-sea": 0.5, "classic": None}.get(scene, 0.6), ms_per_frame(both("render", scene)))
    print_row("open-sea, 4K", 0.5, ms_per_frame(both("render", "open-sea", "--size", "4k")))
    narrow: list[Command] = [[f"{released}-avx2"], ["env", "SPINDRIFT_INSTRUCTION_SET=AVX2", program]]
    print_row("open-sea, AVX2", 0.6, ms_per_frame([[*start, "render", "open-sea"] for start in narrow]))
    lone = both("render", "open-sea", "--size", "640x360", "--frames", "1")
    print_row("a lone 640x360 frame, start to exit", 0.5, ms_from_start_to_exit(lone))
    print_row("a probe of one point, start to exit", 0.5, ms_from_start_to_exit(both("probe", "open-sea", "-f", "1")))
    print_rows_of_clouds(program)
    print_rows_of_white_water(program)
    print_rows_of_lenses(program)
    print_rows_of_tables(program)
    print()
