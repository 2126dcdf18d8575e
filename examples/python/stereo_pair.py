"""A rectified stereo pair of the sea, with its true disparity and elevation: stereo_pair.py FOLDER [WIDTH]"""

import sys
from pathlib import Path

import numpy as np

import spindrift

BASELINE = 2.0  # m
TIME = 3.2  # s


def main(folder: Path, width: int = 1280) -> None:
    # Both cameras must have the same exposure, wherever they are.
    scene = spindrift.Scene(
        "whitecaps", {"camera": {"pitch": -30, "heading": 0, "fov": 45}, "render.metering": "scene"}
    )
    renderer = spindrift.Renderer(scene, size=(width, width * 9 // 16))
    left, right = (
        renderer.render(
            time=TIME, set={"camera.position": [x, 12, 0]}, aovs=["depth", "position"], include=["metadata"]
        )
        for x in (0, BASELINE)
    )
    left.save(folder / "left.png")
    right.save(folder / "right.png")

    intrinsics = np.array(left.metadata["camera"]["intrinsics"])
    x, z = np.meshgrid(np.linspace(-10, 10, 201), np.linspace(-35, -15, 201))
    np.savez(
        folder / "truth.npz",
        intrinsics=intrinsics,
        disparity=intrinsics[0, 0] * BASELINE / left["depth"],  # pixels
        position=left["position"],  # of each of the left picture's pixels; y is its elevation
        grid_x=x,
        grid_z=z,
        grid_elevation=renderer.probe(x, z, time=TIME)["height"],  # troughs that crests hide are here too
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
