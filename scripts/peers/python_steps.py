"""What a closed loop costs from Python. Run scripts/bench-python."""

import resource
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

import spindrift

VELOCITY = np.array([5, 0, 3.7])  # m/s, that of the launch in `boat` at first


def step_at(seconds: float, poses: int) -> dict[str, Any]:
    times = seconds + np.arange(1 - poses, 1) / 30
    keys = {"camera.position": [2 + np.sin(seconds), 38, 52]}
    return {"time": seconds, "set": keys, "paths": {"launch": (times, np.outer(times, VELOCITY))}}


def time_steps(size: tuple[int, int]) -> None:
    """Each job has a renderer of its own, and they take turns, so any other load slows them alike."""
    scene = spindrift.Scene("boat")
    renderers: dict[str, spindrift.Renderer] = defaultdict(lambda: spindrift.Renderer(scene, size, "cpu"))
    times: dict[str, list[float]] = defaultdict(list)
    x, z = np.random.default_rng(1).uniform(-100, 100, (2, 1000))

    @contextmanager
    def timed(job: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        times[job].append(1e3 * (time.perf_counter() - start))

    for number in range(1, 61):
        step = step_at((number - 1) / 30, 300)
        jobs = {
            "a frame of a run": {"frame": number},
            "a step, with 10,000 poses": step_at((number - 1) / 30, 10_000),
            "a step, with labels": step | {"include": ["labels"]},
            "a step, with metadata": step | {"include": ["metadata"]},
            "a step, with 300 poses": step,
        }
        for job, arguments in jobs.items():
            with timed(job):
                renderers[job].render(**arguments)
        with timed("a probe of 1,000 points"):
            water = renderers[job].probe(x, z, **step)
        with timed("their velocities"):
            water["velocity"]
    medians = {job: statistics.median(values) for job, values in times.items()}
    for job, median in medians.items():
        print(f"{size[0]}x{size[1]}  {job:28}{median:8.2f} ms{median / medians['a frame of a run']:7.2f} frames")


def watch_memory() -> None:
    scene = spindrift.Scene("boat", {"sea.resolution": 64})
    renderer = spindrift.Renderer(scene, (160, 90), "cpu")
    for number in range(1, 10_001):
        step = step_at(number / 30, number + 1)
        renderer.render(**step, aovs=["depth"], include=["labels", "metadata"])
        renderer.probe(0, 0, **step)
        if number in (100, 1000, 5000, 10_000):
            print(f"peak after {number} steps: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.1f} MiB")


if __name__ == "__main__":
    watch_memory()  # first, since the peak never falls
    time_steps((640, 360))
    time_steps((1920, 1080))
