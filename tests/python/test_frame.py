import gc
import io
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import mask_of, on_cpu, program, same, small

import spindrift

AOVS = ["depth", "normal", "position", "motion", "foam", "id"]


@pytest.mark.parametrize("name, key", [("boat", "render.samples=2"), ("buoy", "render.transparent=true")])
def test_holds_and_saves_what_the_program_writes(name, key):
    job = ["-f", 12, "--set", key, "--aov", ",".join(AOVS), "--labels", "l.json", "--metadata", "m.json"]
    program("render", name, *job, "-o", "out/", "-o", "a.exr")
    path, value = key.split("=")
    frame = on_cpu(small(name, {path: json.loads(value)})).render(12, aovs=AOVS)
    frame.save("new folder/b.png")
    frame.save(Path("b.EXR"))

    png = Path(f"out/{name}.0012.png")
    expected = np.array(Image.open(png))
    assert same(frame.rgb, expected[..., :3])
    assert same(frame.alpha, expected[..., 3]) if name == "buoy" else frame.alpha is None
    assert Path("new folder/b.png").read_bytes() == png.read_bytes()
    assert Path("b.EXR").read_bytes() == Path("a.exr").read_bytes()
    assert frame.labels == json.loads(Path("l.json").read_text())
    assert frame.metadata == json.loads(Path("m.json").read_text())
    assert same(np.array(Image.open(io.BytesIO(frame._repr_png_()))), expected)


def test_an_exr_file_has_depth_unasked_as_the_programs_does():
    program("render", "calm", "-f", 3, "-o", "a.exr")
    frame = on_cpu(small("calm")).render(3)
    frame.save("b.exr")
    assert Path("b.exr").read_bytes() == Path("a.exr").read_bytes()
    assert "depth" not in frame
    with pytest.raises(KeyError, match="aovs"):
        frame["depth"]


def test_arrays_have_rows_from_the_top_and_channels_last():
    keys = {"camera": {"position": [0, 5, 0], "pitch": 0, "heading": 0}, "waves.local.height": 0, "wind.speed": 0}
    frame = on_cpu(small("open-sea", keys | {"render.transparent": True})).render(aovs=AOVS)
    for name in AOVS:
        assert frame[name].shape == ((54, 96, 3) if name in ("normal", "position", "motion") else (54, 96))
        assert frame[name].dtype == np.float32 and frame[name].flags.c_contiguous
    assert np.isinf(frame["depth"][:26]).all() and (frame["id"][28:] == 1).all()
    assert np.allclose(frame["position"][28:, :, 2], -frame["depth"][28:], rtol=1e-4)
    assert (np.diff(frame["position"][40, :, 0]) > 0).all()
    assert np.allclose(frame["normal"][40], [0, 1, 0], atol=1e-2)
    assert (frame.linear_alpha[:25] == 0).all() and (frame.linear_alpha[30:] == 1).all()
    red, _, blue = frame.linear[50, 5]
    assert blue > red > 0


def test_arrays_are_not_copies_and_outlive_everything():
    renderer = on_cpu(small("whitecaps"))
    frame = renderer.render(2, aovs="depth")
    arrays = [frame.rgb, frame["depth"], frame.linear]
    assert np.shares_memory(arrays[0], frame.rgb) and np.shares_memory(arrays[1], np.from_dlpack(frame["depth"]))
    copies = [array.copy() for array in arrays]
    del frame
    later = [renderer.render(number, aovs="depth") for number in (30, 60, 90)]
    del renderer, later
    gc.collect()
    assert all(map(same, arrays, copies))


@pytest.mark.parametrize("ending", ["goes on", "closes", "is dropped"])
def test_a_part_that_is_read_late_is_that_of_its_own_step(ending):
    step = {"time": 1.23, "set": {"objects.mark.position": [2, 0, -20], "sun.elevation": 50}}
    expected = on_cpu(small("buoy")).render(**step, include=["linear", "labels", "metadata"])
    renderer = on_cpu(small("buoy"))
    frame = renderer.render(**step)
    step["set"]["objects.mark.position"][0] = 9
    renderer.render(50)
    if ending == "closes":
        renderer.close()
    if ending == "is dropped":
        del renderer
    assert same(frame.linear, expected.linear)
    assert (frame.labels, frame.metadata) == (expected.labels, expected.metadata)
    assert frame.metadata["objects"][0]["position"][0] == pytest.approx(2, abs=1)


def test_parts_that_are_read_come_with_later_frames_until_they_no_longer_are():
    renderer = on_cpu(small("calm"))
    assert "labels" not in renderer.render()._parts
    assert renderer.render().labels["annotations"] == []
    held = ["labels" in renderer.render()._parts for _ in range(10)]
    assert held == [True] * 8 + [False] * 2


def test_a_picture_in_bands_has_whole_arrays_and_labels():
    keys = {"camera.pitch": -30, "render.triangle_size": 64, "objects.a": {"mesh": "box", "scale": [9, 2, 30]}}
    keys |= {"camera.position": [0, 9, 0], "camera.fov": 120, "objects.a.position": [0, 0, -20]}
    frame = on_cpu(small("classic", keys), size=(8200, 600)).render(aovs=["id"], include=["labels"])
    (annotation,) = frame.labels["annotations"]
    assert annotation["bbox"][1] < 512 < annotation["bbox"][1] + annotation["bbox"][3]
    assert np.array_equal(mask_of(annotation), frame["id"] == 3)


def test_saving_refuses_what_it_cannot_do_and_spares_the_scene():
    Path("shot.png").write_text("extends = 'calm'")
    frame = on_cpu(spindrift.Scene("shot.png"), size=(16, 9)).render()
    for path, message in [("a.jpg", ".png or .exr"), ("shot.png", "shot.png"), ("shot.png/a.png", "folder")]:
        with pytest.raises(spindrift.SceneError, match=message):
            frame.save(path)
    with pytest.raises(TypeError, match="pickled"):
        pickle.dumps(frame)
    assert [path.name for path in Path().iterdir()] == ["shot.png"]
    assert Path("shot.png").read_text() == "extends = 'calm'"
