"""A randomised search-and-rescue set, seen from a drone: search_and_rescue.py FOLDER [COUNT] [WIDTH]"""

import sys
from pathlib import Path
from typing import Any

import numpy as np

import spindrift

TARGETS: dict[str, dict[str, Any]] = {
    "swimmer": {"mesh": "sphere", "scale": [0.5, 0.4, 0.7], "color": [0.9, 0.15, 0.02]},
    "raft": {"mesh": "sphere", "scale": [2.6, 1.6, 2.6], "color": [0.9, 0.25, 0.02], "draft": 0.7},
    "boat": {"mesh": "speedboat"},
}


def random_keys(random: np.random.Generator) -> dict[str, Any]:
    wind, altitude, pitch = random.uniform(3, 14), random.uniform(15, 90), random.uniform(25, 70)
    keys: dict[str, Any] = {
        "wind": {"speed": wind, "from": random.uniform(0, 360)},
        "sea.seed": random.integers(1_000_000),
        "sun": {"elevation": random.uniform(8, 70), "azimuth": random.uniform(0, 360)},
        "sky": {"clouds": random.uniform(0, 1), "visibility": 10 ** random.uniform(2.5, 4.7)},
        "camera": {"position": [0, altitude, 0], "pitch": -pitch, "fov": 60},
    }
    ahead = altitude / np.tan(np.radians(pitch))
    for number in range(random.integers(1, 7)):
        category = random.choice(list(TARGETS), p=[0.6, 0.25, 0.15])
        x, z = random.uniform(-0.5, 0.5, 2) * altitude
        pose = {"position": [x, 0, z - ahead], "heading": random.uniform(0, 360)}
        keys[f"objects.target{number}"] = {"category": category, **TARGETS[category], **pose}
    return keys


def main(folder: Path, count: int = 20, width: int = 1280) -> None:
    renderer = spindrift.Renderer(spindrift.Scene.from_toml(""), size=(width, width * 9 // 16))
    coco = spindrift.CocoSet(TARGETS)
    for number in range(1, count + 1):
        frame = renderer.render(set=random_keys(np.random.default_rng(number)), include=["labels"])
        frame.save(folder / f"{number:05}.png")
        coco.add(frame, f"{number:05}.png")
    coco.save(folder / "labels.json")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
