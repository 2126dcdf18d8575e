import csv
import io

import numpy as np
import pytest
from support import on_cpu, program, same, small

import spindrift

TIMES = np.linspace(-20, 2, 45)
# Through north, where a heading wraps.
HEADINGS = (TIMES * 6 + 20) % 360
POSES = np.stack([90 * np.cos(TIMES / 10), 0 * TIMES, 90 * np.sin(TIMES / 10), HEADINGS, 0.1 * TIMES, -0.2 * TIMES], 1)


def keyed(times, values):
    return [{"time": time, "value": value} for time, value in zip(times, values, strict=True)]


def test_set_lasts_for_one_call_and_gives_the_picture_of_that_scene():
    renderer = on_cpu(small("boat"))
    plain = renderer.render(7).rgb
    for keys in ({"camera.fov": 30}, {"wind.speed": 15, "sea.seed": 2}, {"output.width": 50}, {"objects.b": {}}):
        changed = renderer.render(7, set=keys).rgb
        assert same(changed, on_cpu(small("boat", keys)).render(7).rgb) and not same(changed, plain)
    assert same(renderer.render(7).rgb, plain)


def test_a_time_is_a_frame_or_lies_between_two():
    keys = {"time.start": 100, "time.speed": 2, "camera.fov": [{"frame": 1, "value": 20}, {"frame": 9, "value": 60}]}
    renderer = on_cpu(small("buoy", keys))
    assert same(renderer.render(time=100 + 2 * 4 / 30).rgb, renderer.render(5).rgb)
    between = renderer.render(time=100.3)
    assert (between.time, between.metadata["time"]) == (100.3, 100.3)
    assert between.metadata["frame"] == pytest.approx(5.5)
    assert between.metadata["camera"]["intrinsics"][0][0] == pytest.approx(48 / np.tan(np.radians(42.5 / 2)))
    assert between.metadata["stamp"] not in [renderer.render(number).metadata["stamp"] for number in (5, 6)]


@pytest.mark.parametrize("columns", [3, 4, 6])
def test_a_path_leaves_the_wake_and_spray_of_keyframes(columns):
    values = {"position": POSES[:, :3], "heading": POSES[:, 3], "pitch": POSES[:, 4], "roll": POSES[:, 5]}
    keys = {f"objects.boat.{name}": keyed(TIMES, values[name]) for name in list(values)[: columns - 2]}
    # A path's angles go on for a moment past its end.
    for name, rate in list({"heading": 6, "pitch": 0.1, "roll": -0.2}.items())[: columns - 3]:
        keys[f"objects.boat.{name}"] += keyed([2.1], [values[name][-1] + 0.1 * rate])
    renderer = on_cpu(small("speedboat"))
    found = renderer.render(time=2, paths={"boat": (TIMES, POSES[:, :columns])}).rgb
    expected = on_cpu(small("speedboat", keys)).render(time=2).rgb
    still = renderer.render(time=2, set={"objects.boat.position": POSES[-1, :3]}).rgb
    # Unwrapped angles may differ in their last bit.
    assert np.abs(found.astype(int) - expected).max() <= 1
    assert np.abs(still.astype(int) - expected).max() > 50


def test_set_gives_the_present_pose_of_a_path():
    renderer = on_cpu(small("speedboat"))
    present = {"objects.boat": {"position": POSES[-1, :3], "heading": POSES[-1, 3]}}
    expected = renderer.render(time=2, paths={"boat": (TIMES, POSES[:, :4])}).rgb
    assert same(renderer.render(time=2, set=present, paths={"boat": (TIMES[:-1], POSES[:-1, :4])}).rgb, expected)
    first = renderer.render(time=2, set=present, paths={"boat": ([], [])}).rgb
    assert same(first, renderer.render(time=2, set=present).rgb)


def test_rates_at_the_end_of_a_path_are_those_of_its_last_step():
    renderer = on_cpu(small("buoy", {"objects.mark.floats": False}))
    path = ([0, 1, 2], [(3 * time, 0, -20, 10 * time) for time in range(3)])
    (mark,) = renderer.render(time=2, paths={"mark": path}).metadata["objects"]
    assert mark["velocity"] == pytest.approx([3, 0, 0], abs=1e-3)
    assert mark["angular_velocity"] == pytest.approx([0, -np.radians(10), 0], abs=1e-3)


def test_a_long_path_is_thinned_with_no_harm_to_its_wake():
    times = np.arange(-20000, 1) / 100
    poses = np.stack([60 * np.cos(times / 10), 0 * times, 60 * np.sin(times / 10)], 1)
    scene = small("boat", {"waves.local.height": 0, "wind.speed": 0, "sea.resolution": 128})
    x, z = np.meshgrid(np.linspace(0, 80, 60), np.linspace(-70, 10, 60))
    found = on_cpu(scene).probe(x, z, time=0, paths={"launch": (times, poses)})["height"]
    expected = on_cpu(scene).probe(x, z, time=0, set={"objects.launch.position": keyed(times, poses)})["height"]
    assert np.ptp(expected) > 0.3
    assert np.abs(found - expected).max() < 0.01 * np.ptp(expected)


@pytest.mark.parametrize("name", ["boat", "beach", "storm"])
def test_a_probe_is_the_programs_whatever_was_rendered_before(name):
    table = program("probe", name, "-f", 9, "--grid=-61,-283,430,9").stdout
    rows = np.array([[float(cell or "nan") for cell in row] for row in list(csv.reader(io.StringIO(table)))[1:]])
    renderer = on_cpu(small(name, {"render.samples": 2, "render.shutter": 0.5}))
    for before in (None, 9, 40):
        if before:
            renderer.render(before)
        water = renderer.probe(rows[:, 2], rows[:, 3], 9)
        found = np.column_stack([water[part] for part in ("height", "normal", "velocity", "foam")])
        np.testing.assert_allclose(found, rows[:, 4:], atol=1e-6)
    assert np.isnan(rows).any() == (name == "beach")


def test_a_probe_agrees_with_the_picture_of_its_step():
    keys = {
        "sea.resolution": 64,
        "camera.position": [0, 30, 20],
        "camera.look_at": [0, 0, 0],
        "render.triangle_size": 2,
    }
    renderer = on_cpu(small("speedboat", keys), size=(320, 180))
    step = {"time": 2, "set": {"sea.seed": 5}, "paths": {"boat": (TIMES, POSES[:, :3])}}
    frame = renderer.render(**step, aovs=["position", "id"])
    x, y, z = frame["position"][frame["id"] == 1].T

    def error(**arguments):
        return np.sqrt(np.mean((renderer.probe(x, z, **arguments)["height"] - y) ** 2)) / y.std()

    assert error(**step) < 0.1
    assert error(time=2, set=step["set"]) > 2 * error(**step)


def test_points_broadcast_and_are_not_read_again():
    renderer = on_cpu(small("swell"))
    x = np.arange(3.0)
    water = renderer.probe(x, [[5], [7]], time=1)
    x += 50
    one = renderer.probe(2, 7, time=1)
    assert {name: array.shape for name, array in water.items()} == {
        "height": (2, 3),
        "normal": (2, 3, 3),
        "velocity": (2, 3, 3),
        "foam": (2, 3),
    }
    assert all(same(water[name][1, 2, ...], one[name]) for name in water)
    assert renderer.probe([], [])["velocity"].shape == (0, 3)


def endless():
    inner = []
    inner.append(inner)
    return inner


BAD = spindrift.SceneError


@pytest.mark.parametrize(
    "call, error, message",
    [
        (lambda r: r.render(1.5), TypeError, "time="),
        (lambda r: r.render("1"), TypeError, "frame must be a whole number"),
        (lambda r: r.render(10**30), BAD, "past the limit"),
        (lambda r: r.render(2 * 10**9), BAD, "past the limit"),
        (lambda r: r.render(1, time=2), TypeError, "not both"),
        (lambda r: r.render(time="2"), TypeError, "seconds"),
        (lambda r: r.render(time=np.nan), BAD, "time must be a number"),
        (lambda r: r.render(time=1e7, set={"time.speed": 1e-3}), BAD, "past the limit"),
        (lambda r: r.render(time=2, set={"time.speed": 0}), BAD, "set time.start"),
        (lambda r: r.render(set=["wind.speed=3"]), TypeError, "must be a dict"),
        (lambda r: r.render(set={3: 3}), TypeError, "must be a name"),
        (lambda r: r.render(set={"wind.speed=3\nsea.seed": 3}), BAD, "not the name of a key"),
        (lambda r: r.render(set={"wind.speed": np.inf}), BAD, "wind.speed must be"),
        (lambda r: r.render(set={"wind.speed": 1j}), TypeError, "value of wind.speed"),
        (lambda r: r.render(set={"wind.speed": endless()}), BAD, "too deeply"),
        (lambda r: r.render(set={"camera.position": [1, 2]}), BAD, "camera.position must be"),
        (lambda r: r.render(set={"camera.position": [0, -90, 0]}), BAD, "inside the ground"),
        (lambda r: r.render(set={"objects.a.mesh": "a\0b"}), BAD, "null"),
        (lambda r: r.render(set={"objects.a.mesh": "missing.glb"}), BAD, "missing.glb"),
        (lambda r: r.render(aovs=["deep"]), BAD, "one of depth"),
        (lambda r: r.render(aovs=3), TypeError, "list of names"),
        (lambda r: r.render(include=["label"]), BAD, "include takes"),
        (lambda r: r.render(paths={"b": ([0], [[0, 0, 0]])}), BAD, "no such object"),
        (lambda r: r.render(paths={"a": [0, 0, 0]}), TypeError, "a pair"),
        (lambda r: r.render(paths={"a": ([0, 1], [[0, 0], [1, 1]])}), BAD, r"\(2,\) and \(2, 2\)"),
        (lambda r: r.render(paths={"a": ([0, 1], [[0, 0, 0], [1]])}), BAD, "not an array"),
        (lambda r: r.render(paths={"a": ([0, 1], [[0, 0, 0]])}), BAD, "2 times, but 1"),
        (lambda r: r.render(paths={"a": ([0], [])}), BAD, "1 times, but 0"),
        (lambda r: r.render(paths={"a": ([1, 1], np.zeros((2, 3)))}), BAD, "must ascend"),
        (lambda r: r.render(paths={"a": ([np.nan], np.zeros((1, 3)))}), BAD, "times must be numbers"),
        (lambda r: r.render(paths={"a": ([0], [[0, 0, 0, np.nan]])}), BAD, "each heading"),
        (lambda r: r.probe([0, np.nan], 0), BAD, "point 1 is"),
        (lambda r: r.probe(0, 1e30), BAD, "at most"),
        (lambda r: r.probe([0, 1], [0, 1, 2]), BAD, "broadcast"),
        (lambda r: r.probe(np.zeros((10**5, 1)), np.zeros(10**5)), BAD, "past the limit"),
        (lambda r: r.probe("east", 0), TypeError, "real numbers"),
        (lambda r: r.probe(None, 0), TypeError, "real numbers"),
        (lambda r: r.probe(0, 0)["speed"], KeyError, "height"),
        (lambda r: spindrift.Renderer("calm"), TypeError, "a Scene"),
        (lambda r: spindrift.Renderer(r.scene, size=720), TypeError, "a pair"),
        (lambda r: spindrift.Renderer(r.scene, size=(0, 9)), BAD, "output.width must be"),
        (lambda r: spindrift.Renderer(r.scene, backend="gpu"), BAD, "cuda"),
        (lambda r: spindrift.Renderer(r.scene, threads=0), BAD, "from 1 to"),
        (lambda r: spindrift.Renderer(r.scene, backend="cuda", gpu=99), spindrift.DeviceError, "GPU 99"),
    ],
)
def test_goes_on_after_bad_input(ashore, call, error, message):
    renderer, expected = ashore
    with pytest.raises(error, match=message):
        call(renderer)
    assert same(renderer.render().rgb, expected)


@pytest.fixture(scope="module")
def ashore():
    renderer = on_cpu(small("open-sea", {"seabed.depth": 20, "objects.a": {}}), size=(32, 18))
    return renderer, renderer.render().rgb
