import pickle
from pathlib import Path

import numpy as np
import pytest
from support import SMALL, on_cpu, program, same, small

import spindrift


def picture(scene):
    return on_cpu(scene).render(5).rgb


def test_pythons_values_mean_what_toml_does():
    text = """
    extends = "buoy"
    unset = ["sky.clouds"]
    sea = { seed = 8999999999999999, repeat = true, choppiness = 0.5 }
    camera = { position = [1, 2.5, 0], fov = [{ time = 0, value = 30 }, { time = 1, value = 50 }] }
    water.type = "coastal"
    """
    keys = {
        "sky.clouds": None,
        "sea": {"seed": np.int64(9 * 10**15 - 1), "repeat": np.True_},
        "sea.choppiness": np.float32(0.5),
        "camera.position": np.array([1, 2.5, 0]),
        "camera.fov": ({"time": 0, "value": 30}, {"time": 1, "value": 50}),
        "water.type": np.str_("coastal"),
    }
    expected = picture(spindrift.Scene.from_toml(text, SMALL))
    assert same(picture(small("buoy", keys)), expected)
    assert same(picture(small("buoy").with_keys(keys)), expected)
    assert not same(picture(small("buoy")), expected)


@pytest.mark.parametrize("text", ['"a"', "it's", "[1]", "a\nwind.speed=30", "\\u0041\x7f\t", "б🚢", "true", "007"])
def test_text_stays_text(text):
    assert on_cpu(small("buoy", {"objects.mark.category": text})).render().labels["categories"][0]["name"] == text


def test_a_pickle_makes_the_same_scene():
    Path("a b.toml").write_text("extends = 'sunset'\noutput = { frames = '4-6', fps = 25 }")
    scene = small(Path("a b.toml")).with_keys({"wind.speed": 11})
    copy = pickle.loads(pickle.dumps(scene))
    assert (copy.name, copy.size, copy.fps, copy.frames) == ("a b", (96, 54), 25, [4, 5, 6])
    assert same(picture(copy), picture(scene))
    assert on_cpu(scene).render().number == 4


def test_errors_are_the_programs_and_cross_between_processes():
    with pytest.raises(ValueError) as raised:
        spindrift.Scene("open-sea", {"wind.sped": 3})
    assert "the nearest is speed" in str(raised.value)
    assert str(raised.value) in program("render", "open-sea", "--set", "wind.sped=3", check=False).stderr
    assert type(pickle.loads(pickle.dumps(raised.value))) is spindrift.SceneError
    with pytest.raises(spindrift.SceneError, match=r"no scene file .\\xff"):
        spindrift.Scene(b"\xff.toml")


def test_a_doubt_is_a_warning_at_the_callers_line():
    huge = {"objects.a": {"mesh": "box", "scale": 5000}}
    with pytest.warns(spindrift.SceneWarning, match="check its scale") as caught:
        scene = small("calm", huge)
        on_cpu(scene, size=(8, 8)).render(set={"wind.speed": 2})
        on_cpu(small("calm")).render(set=huge)
    assert [Path(warning.filename).name for warning in caught] == ["support.py", "test_scene.py"]
    assert "check its scale" in scene.messages[0]


def test_lists_the_built_in_scenes():
    assert "buoy" in spindrift.built_in_scenes()["buoy"]
