"""Measures the CPU time of whole runs, files included."""

import os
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


def ms_per_frame(commands: Sequence[Command], least_frames: int = LEAST_FRAMES, first: int = 1) -> list[float]:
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
                job = [*command, *ON_ONE_THREAD, "--frames", f"{first}-1000", "--output", f"{folder}/"]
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


def print_heading(title: str, first: str, second: str) -> None:
    print(f"\n  {title:<38}{first:>10}{second:>10}{'ratio':>8}{'target':>8}")


def print_row(name: str, target: float | None, times: Sequence[float]) -> None:
    ratio = times[1] / times[0]
    verdict = "" if target is None else f"{target:>8}  {'met' if ratio <= target else 'MISSED'}"
    print(f"  {name:<38}{times[0]:>10.0f}{times[1]:>10.0f}{ratio:>8.2f}{verdict}", flush=True)
