"""Steers a boat to a buoy by what its deck camera sees: steer_boat.py FOLDER [STEPS] [WIDTH]"""

import math
import sys
from pathlib import Path

import spindrift

SCENE = """
wind.speed = 6
waves.local = { height = 0.6, period = 4 }
objects.launch = { mesh = "boat", motion = "dynamic" }
objects.mark = { mesh = "buoy", position = [70, 0, -130] }
camera = { mount = "launch", position = [0, 3.6, 2], pitch = -9, fov = 80 }
"""
STEP = 0.25  # s
SPEED = 6  # m/s


def bearing_of_mark(frame: spindrift.Frame) -> float:
    """Degrees to starboard. The labels stand in for your own detector."""
    (focal_length, _, centre), _, _ = frame.metadata["camera"]["intrinsics"]
    for found in frame.labels["annotations"]:
        if found["name"] == "mark":
            left, _, width, _ = found["bbox"]
            return math.degrees(math.atan2(left + width / 2 - centre, focal_length))
    return 0


def main(folder: Path, steps: int = 80, width: int = 960) -> None:
    renderer = spindrift.Renderer(spindrift.Scene.from_toml(SCENE), size=(width, width * 9 // 16))
    x = z = heading = 0.0
    times, poses = [-STEP], [(0.0, 0.0, SPEED * STEP, 0.0)]
    for step in range(steps):
        time = step * STEP
        times.append(time)
        poses.append((x, 0, z, heading))
        paths = {"launch": (times, poses)}
        frame = renderer.render(time=time, paths=paths)
        frame.save(folder / f"{step:04}.png")

        bearing = bearing_of_mark(frame)
        water = renderer.probe(x, z, time=time, paths=paths)
        print(f"{time:5.2f} s: mark at {bearing:+5.1f} degrees, water at {water['height']:+.2f} m")
        heading += STEP * max(-12, min(bearing, 12))
        x += STEP * SPEED * math.sin(math.radians(heading))
        z -= STEP * SPEED * math.cos(math.radians(heading))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
