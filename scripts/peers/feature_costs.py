"""Measures what each feature adds to the CPU time of a frame and its file."""

import random
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import Command, ms_from_start_to_exit, ms_per_frame, print_heading, print_row


def render(program: Path, scene: str | Path, *settings: str) -> Command:
    return [program, "render", scene, *(word for setting in settings for word in ("--set", setting))]


def print_rows_of_tables(program: Path) -> None:
    columns: list[tuple[str, str, float, Callable[[int], float]]] = [
        ("open-sea", "camera.heading", 1.2, lambda row: row % 20),
        ("open-sea", "sun.elevation", 1.2, lambda row: 15 + row % 20 / 10),
        ("buoy", "objects.mark.heading", 1.2, lambda row: row % 20),
        ("open-sea", "sea.seed", 2, lambda row: row),
        ("open-sea", "wind.speed", 2, lambda row: 9.5 + row % 20 / 20),
    ]
    print_heading("CPU ms with --vary", "a frame", "a row")
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch) / "table.csv"
        for size in ("1080p", "640x360"):
            for scene, key, target, cell in columns:
                table.write_text("\n".join([key, *(str(cell(row)) for row in range(1000))]))
                plain: Command = [*render(program, scene), "--size", size]
                print_row(f"{key}, {size}", target, ms_per_frame([plain, [*plain, "--vary", table]]))


def print_rows_of_clouds(program: Path) -> None:
    print_heading("CPU ms under clouds", "clear", "cloudy")
    clear = render(program, "open-sea")
    for sky in ("clouds=0.1", "clouds=0.4", "clouds=0.7", "clouds=1", "clouds=0.3,high_clouds=0.5"):
        print_row(sky, 1.7, ms_per_frame([clear, render(program, "open-sea", f"sky={{{sky}}}")]))


def print_rows_of_white_water(program: Path) -> None:
    print_heading("CPU ms with white water", "against", "this")
    for scene in ("hurricane", "surf", "speedboat"):
        job = render(program, scene)
        # The whole shot, since a breaker fills the picture for only part of it.
        times = ms_per_frame([render(program, "open-sea"), job], least_frames=118)
        print_row(f"{scene}, against open-sea", 3, times)
        print_row("a lone frame, against one of a run", 8, [times[1], *ms_from_start_to_exit([[*job, "-f", "40"]])])


def print_rows_of_lenses(program: Path) -> None:
    # Each picture has as many pixels as 1080p, to 1.2%.
    lenses: list[tuple[str, float | None, str, str]] = [
        ("equirectangular", 2, "2048x1024", 'camera={projection="equirectangular",pitch=0}'),
        ("fisheye", None, "1440x1440", 'camera={projection="fisheye",fov=180}'),
        ("barrel", None, "1080p", "camera.distortion=[-0.2,0.05,0,0,0]"),
    ]
    print_heading("CPU ms through a lens", "pinhole", "this")
    for scene in ("open-sea", "whitecaps", "boat"):
        pinhole = render(program, scene)
        for name, target, size, setting in lenses:
            print_row(f"{scene}, {name}", target, ms_per_frame([pinhole, [*pinhole, "--size", size, "--set", setting]]))


def fleet(mesh: str, speed: float, motion: str) -> str:
    """The scene file of 200 objects in front of the camera of `open-sea`, which sail east at `speed` m/s."""
    dice = random.Random(1)
    lines = ['extends = "open-sea"', "[objects]"]
    for number in range(200):
        x, z = dice.uniform(-200, 200), dice.uniform(-450, -50)
        path = f"[{{time=0,value=[{x},0,{z}]}},{{time=100,value=[{x + 100 * speed},0,{z}]}}]"
        position = path if speed else f"[{x},0,{z}]"
        lines.append(f'n{number} = {{mesh="{mesh}",motion="{motion}",wake=false,position={position}}}')
    return "\n".join(lines)


def print_rows_of_ships(program: Path) -> None:
    print_heading("CPU ms with ships", "against", "this")
    bridge = render(program, "bridge")
    print_row("bridge, against open-sea", None, ms_per_frame([render(program, "open-sea"), bridge]))
    with tempfile.TemporaryDirectory() as scratch:
        jobs = {"bridge": bridge}
        for mesh, speed in (("buoy", 0), ("boat", 5)):
            files = [Path(scratch) / f"{mesh}-{motion}.toml" for motion in ("surface", "dynamic")]
            for file, motion in zip(files, ("surface", "dynamic"), strict=True):
                file.write_text(fleet(mesh, speed, motion))
            times = ms_per_frame([render(program, file) for file in files], least_frames=12)
            print_row(f"200 {mesh}s, dynamic against not", 1.2, times)
            if not speed:
                jobs["buoys"] = render(program, files[1])
        for name, job in jobs.items():
            times = ms_from_start_to_exit([[*job, "-f", frame] for frame in ("50", "5000")])
            print_row(f"{name}, lone frame 5,000 against 50", None, times)


def print_rows_of_weather(program: Path) -> None:
    def sea(*settings: str) -> Command:
        return render(program, "open-sea", *settings)

    def ramps(ends: dict[str, tuple[float, float]]) -> list[Command]:
        """The steady middle of a change that takes 20 s, and the change itself."""
        return [
            sea(*(f"{key}={(start + end) / 2}" for key, (start, end) in ends.items())),
            sea(*(f"{key}=[{{time=0,value={start}}},{{time=20,value={end}}}]" for key, (start, end) in ends.items())),
        ]

    print_heading("CPU ms with weather and at night", "against", "this")
    wind = {"wind.speed": (3.0, 25.0), "wind.from": (0.0, 180.0)}
    rest = {"sky.clouds": (0.2, 1), "sky.visibility": (30000, 5000), "foam.amount": (0.5, 1.5), "rain.rate": (0, 20)}
    print_row("keyed wind", 1.3, ms_per_frame(ramps(wind), first=290))
    print_row("keyed wind, 640x360", 1.3, ms_per_frame([[*job, "-s", "640x360"] for job in ramps(wind)], first=250))
    print_row("keyed wind, sky, foam and rain", 1.3, ms_per_frame(ramps(wind | rest), first=290))
    for name, breaks in (("a hero wave", "false"), ("a hero wave that breaks", "true")):
        hero = f'waves.hero={{type="focused",position=[0,-120],time=2,crest=5,breaks={breaks}}}'
        print_row(name, None, ms_per_frame([sea(), sea(hero)], first=55))
    print_row("rain", None, ms_per_frame([sea(), sea("rain.rate=20")]))
    night = ["sun.elevation=-30", "moon={elevation=15,azimuth=0}"]
    print_row("the moon and stars, against day", None, ms_per_frame([sea(), sea(*night)]))
    for count in (1, 8):
        lamps = [f"lights.n{number}={{position=[{8 * number - 28},5,-80],intensity=100}}" for number in range(count)]
        print_row(f"lamps: {count}, against moonlight", None, ms_per_frame([sea(*night), sea(*night, *lamps)]))


def print_report(program: Path) -> None:
    print_rows_of_clouds(program)
    print_rows_of_white_water(program)
    print_rows_of_ships(program)
    print_rows_of_weather(program)
    print_rows_of_lenses(program)
    print_rows_of_tables(program)
    print()
