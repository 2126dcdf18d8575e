"""Compares two builds by their error against a converged picture. Run through scripts/picture-error."""

import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import flip_evaluator
import numpy as np
from PIL import Image

Pixels = Any  # a NumPy array, by row, column and channel

SCALE = 4
MOST_GROWTH = 1.05  # of the mean FLIP error


def render(program: str, scene: str, *options: str) -> list[Pixels]:
    with tempfile.TemporaryDirectory() as folder:
        job = ["--backend", "cpu", "--threads", "1", "--quiet", "--output", f"{folder}/", *options]
        subprocess.run([program, "render", scene, *job], check=True)
        return [np.asarray(Image.open(file).convert("RGB")) for file in sorted(Path(folder).iterdir())]


def reduced(picture: Pixels) -> Pixels:
    """The mean of each block of pixels in linear light, as sRGB from 0 to 1."""
    levels = np.arange(256, dtype=np.float32) / 255
    to_linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    light = sum(to_linear[picture[y::SCALE, x::SCALE]] for y in range(SCALE) for x in range(SCALE)) / SCALE**2
    return np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055).astype(np.float32)


def figures(frames: list[Pixels], converged: Pixels) -> tuple[float, float, float]:
    """The mean FLIP error (Andersson et al. 2020); the mean step between neighbours; the same for change in time."""
    first, second, third = (frame.astype(np.float32) / 255 for frame in frames)
    _, error, _ = flip_evaluator.evaluate(converged, first, "LDR", applyMagma=False)
    sharpness = sum(float(np.abs(np.diff(first, axis=axis)).mean()) for axis in (0, 1))
    return float(error), sharpness, float(np.abs(first - 2 * second + third).mean())


def compare(before: str, now: str, scene: str) -> tuple[str, bool]:
    old, new = (render(program, scene, "--frames", "1-3") for program in (before, now))
    height, width, _ = old[0].shape
    converged = reduced(render(before, scene, "--frames", "1", "--size", f"{SCALE * width}x{SCALE * height}")[0])
    was, found = figures(old, converged), figures(new, converged)
    ratios = [value / earlier for value, earlier in zip(found, was, strict=True)]
    cells = [f"`{scene}`", f"{found[0]:.4f}", *(f"{ratio:.3f}" for ratio in ratios)]
    return "| " + " | ".join(cells) + " |", ratios[0] <= MOST_GROWTH


def main() -> None:
    before, now, *scenes = sys.argv[1:]
    listing = subprocess.check_output([before, "presets"], text=True)
    scenes = scenes or [line.split()[0] for line in listing.splitlines()]
    print(
        "| Scene | FLIP error | Its ratio to before | Sharpness, likewise | Shimmer, likewise |\n|---|---|---|---|---|"
    )
    all_pass = True
    with ProcessPoolExecutor(2) as pool:
        for row, passes in pool.map(partial(compare, before, now), scenes):
            print(row, flush=True)
            all_pass = all_pass and passes
    sys.exit(0 if all_pass else f"An error has grown by more than {MOST_GROWTH - 1:.0%}.")


if __name__ == "__main__":
    main()
