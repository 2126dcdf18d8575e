"""Labels, against geometry, the id pass, pictures with no objects, and COCO's own tools."""

import json
from pathlib import Path

import numpy as np
import pycocotools.mask
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from support import by_name, mask_of, on_cpu, program, small

import spindrift

CALM = {"wind.speed": 0, "waves.local.height": 0}
# 10 pixels to a metre at 20 m.
LEVEL = {"camera": {"position": [0, 3, 0], "pitch": 0, "heading": 0, "fov": 90}}


def board(x, y, z, width, height):
    return {"mesh": "box", "floats": False, "heading": 0, "position": [x, y, z], "scale": [width, height, 0.002]}


def labelled(keys, size=(400, 300), name="open-sea", **arguments):
    return on_cpu(small(name, keys), size=size).render(aovs=["id"], include=["labels"], **arguments)


def self_evaluation(coco, kind):
    found = [one | {"score": 1} for one in coco.dataset["annotations"] if not one["iscrowd"]]
    evaluation = COCOeval(coco, coco.loadRes(json.loads(json.dumps(found))), kind)
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    return evaluation.stats[0]


def test_a_job_of_200_pictures_suits_pycocotools_and_matches_the_id_pass():
    random = np.random.default_rng(1)
    rows = [
        {
            f"objects.{name}.position": [random.uniform(-0.5, 0.5) * far, 0, -far]
            for name, far in zip("abc", fars, strict=True)
        }
        for fars in 10 ** random.uniform(0.8, 2.6, (200, 3))
    ]
    lines = [",".join(rows[0]), *(",".join(f'"{np.array(cell).tolist()}"' for cell in row.values()) for row in rows)]
    Path("rows.csv").write_text("\n".join(lines))
    Path("scene.toml").write_text("""
        objects = { a.mesh = "buoy", b.mesh = "sphere", c.mesh = "box" }
        camera = { position = [0, 4, 0], pitch = -5 }
        render.triangle_size = 16
        sky.visibility = 400""")
    program("render", "scene.toml", "--vary", "rows.csv", "-o", "set/", "--labels", "set/labels.json")

    coco = COCO("set/labels.json")
    assert sorted(coco.imgs) == list(range(1, 201))
    renderer = on_cpu(small("scene.toml"))
    for number, row in enumerate(rows, 1):
        assert Path("set", coco.imgs[number]["file_name"]).exists()
        ids = renderer.render(number, set=row, aovs="id")["id"]
        annotations = coco.imgToAnns[number]
        assert {one["object_id"] for one in annotations if not one["subpixel"]} == set(np.unique(ids[ids >= 3]))
        for one in annotations:
            mask = coco.annToMask(one)
            assert mask.sum() == 1 if one["subpixel"] else np.array_equal(mask, ids == one["object_id"])
            encoded = pycocotools.mask.encode(mask)
            assert encoded["counts"].decode() == one["segmentation"]["counts"]
            assert (list(pycocotools.mask.toBbox(encoded)), mask.sum()) == (one["bbox"], one["area"])
    for flag in ("subpixel", "visible", "truncated"):
        assert 5 < sum(one[flag] for one in coco.anns.values()) < len(coco.anns) - 5
    assert self_evaluation(coco, "bbox") == pytest.approx(1)
    assert self_evaluation(coco, "segm") == pytest.approx(1)


def test_shares_hidden_by_objects_are_those_of_geometry():
    objects = {
        "back": board(0, 0, -20, 8, 8),  # half under water, which a flat calm would hide too
        "front": board(1.5, 2, -10, 1, 4),  # as if from x = 2 to 4 on that one
        "lost": board(4.5, 3, -30, 1, 1),
        "cut": board(-20, 3, -20, 2, 2),
        "near_edge": board(18.5, 3, -20, 2, 2),
        "aside": board(-30, 3, -20, 2, 2),
        "astern": board(0, 3, 20, 2, 2),
    }
    frame = labelled(CALM | LEVEL | {"objects": objects})
    found = by_name(frame)
    assert {name: one["truncated"] for name, one in found.items()} == {
        "back": False,
        "front": False,
        "cut": True,
        "near_edge": False,
    }
    assert found["back"]["hidden_by_objects"] == pytest.approx(0.25, abs=0.02)
    assert found["front"]["hidden_by_objects"] == 0
    assert all(one["hidden_by_water"] < 0.03 for one in found.values())
    (hidden,) = frame.labels["images"][0]["hidden_objects"]
    assert (hidden["name"], hidden["hidden_by_objects"], hidden["submerged"]) == ("lost", 1, False)


@pytest.mark.parametrize("camera", [{"fov": 20}, {"projection": "orthographic", "extent": 14}])
def test_the_share_hidden_by_waves_is_that_lost_from_a_flat_calm(camera):
    keys = CALM | {"camera": {"position": [0, 5, 0], "look_at": [0, 1, -40], **camera}}
    keys["objects.a"] = board(0, 0, -40, 6, 6)
    calm = by_name(labelled(keys))["a"]
    swell = {"type": "gerstner", "amplitude": 2, "wavelength": 30, "from": 0}
    shares = []
    for time in np.arange(5) * 0.9:
        rough = by_name(labelled(keys | {"waves.swell": swell}, time=time))["a"]
        shares.append(rough["hidden_by_water"])
        assert shares[-1] == pytest.approx(
            (mask_of(calm) & ~mask_of(rough)).sum() / (mask_of(calm) | mask_of(rough)).sum(), abs=0.03
        )
    assert max(shares) > 0.5 and min(shares) < 0.3


def test_an_object_seen_under_water_is_labelled_as_the_id_pass_has_it():
    frame = labelled(CALM | LEVEL | {"camera.position": [0, -3, 0], "objects.a": board(0, -1, -8, 4, 4)})
    one = by_name(frame)["a"]
    assert one["area"] > 5000 and np.array_equal(mask_of(one), frame["id"] == 3)
    assert one["hidden_by_water"] < 0.03


def test_each_speck_gets_its_best_covered_pixel():
    # Squares 0.7 pixels wide, against the sky.
    centres = np.random.default_rng(2).uniform(0, 1, (40, 2)) + [(10 + 9 * i, 100 + i % 3 * 10) for i in range(40)]
    objects = {f"s{i}": board((x - 200) / 10, 3 + (150 - y) / 10, -20, 0.07, 0.07) for i, (x, y) in enumerate(centres)}
    frame = labelled(CALM | LEVEL | {"objects": objects, "sun.azimuth": 80})
    found = by_name(frame)
    for i, centre in enumerate(centres):
        one = found[f"s{i}"]
        # Either pixel will do for one that is split evenly.
        assert np.abs(np.add(one["bbox"][:2], 0.5) - centre).max() < 0.55 and one["bbox"][2:] == [1, 1]
        assert one["subpixel"] == (one["object_id"] not in frame["id"]) and one["visible"]
    assert sum(one["subpixel"] for one in found.values()) > 10


def test_contrast_is_that_of_the_picture_and_fog_takes_it_away():
    keys = LEVEL | {"camera.fov": 10, "objects.a": {"mesh": "buoy", "position": [0, 0, -150]}}
    seen = []
    for visibility in (20000, 600, 200, 60):
        frame = labelled(keys | {"sky.visibility": visibility})
        one = by_name(frame)["a"]
        bare = labelled(keys | {"sky.visibility": visibility, "objects.a.position": [0, 0, 150]})
        light, behind = (((picture.rgb[mask_of(one)] / 255 + 0.055) / 1.055) ** 2.4 for picture in (frame, bare))
        expected = np.sqrt(np.mean(((light - behind) / (behind.mean(1, keepdims=True) + 0.01)) ** 2))
        assert one["contrast"] == pytest.approx(expected, rel=0.25, abs=0.01)
        seen.append((one["visible"], one["iscrowd"]))
    assert seen == [(True, 0), (True, 0), (True, 0), (False, 1)]


@pytest.mark.parametrize("pitch, roll, height", [(0, 0, 3), (-12, 20, 900), (5, -100, 300), (0, 180, 30)])
def test_the_horizon_is_where_the_id_pass_has_it(pitch, roll, height):
    camera = {"position": [0, height, 0], "pitch": pitch, "roll": roll, "fov": 90, "shift": [0.05, -0.03]}
    frame = labelled(CALM | {"camera": camera})
    horizon = frame.metadata["horizon"]
    assert horizon["in_view"] and horizon["dip"] == pytest.approx(
        np.degrees(np.arccos(6371e3 / (6371e3 + height))), rel=1e-3
    )
    is_sky, points = frame["id"] == 0, np.array(horizon["points"])
    if abs(np.sin(np.radians(roll))) > 0.71:
        is_sky, points = is_sky.T, points[:, ::-1]
    edges = np.abs(np.diff(is_sky.astype(int), axis=0)).argmax(0) + 1
    assert np.abs(np.interp(np.arange(len(edges)) + 0.5, *points.T) - edges).max() < 0.6


def test_a_horizon_out_of_view_says_so():
    def horizon(camera):
        return labelled({"camera": camera}, size=(32, 18)).metadata["horizon"]

    assert not horizon({"pitch": -60})["in_view"]
    assert horizon({"pitch": -90})["points"] == []
    assert horizon({"projection": "orthographic"}) is None


def test_a_coco_set_keeps_one_number_for_each_class():
    renderer = on_cpu(small("buoy", {"objects.b": {"mesh": "boat", "position": [-9, 0, -40]}}))
    coco = spindrift.CocoSet(["raft", "buoy"])
    coco.add(renderer.render(), "a.png")
    coco.add(renderer.render(set={"objects.b.category": "anchor"}).labels, Path("b.png"))
    coco.save("new/set.json")

    loaded = COCO("new/set.json")
    assert {one["name"]: one["id"] for one in loaded.cats.values()} == {"raft": 1, "buoy": 2, "boat": 3, "anchor": 4}
    found = [(one["image_id"], one["name"], one["category_id"]) for one in loaded.anns.values()]
    assert found == [(1, "b", 3), (1, "mark", 2), (2, "b", 4), (2, "mark", 2)]
    assert [path.name for path in Path("new").iterdir()] == ["set.json"]
    with pytest.raises(spindrift.SceneError, match="already has a picture"):
        coco.add(renderer.render(), "a.png")


def test_waves_do_not_lend_their_contrast_to_an_object_lost_in_fog():
    keys = {"sky.visibility": 60, "camera": {"position": [0, 3, 0], "look_at": [0, 0, -90], "fov": 12}}
    for seed in range(6):
        found = by_name(labelled(keys | {"sea.seed": seed, "objects.a": board(0, 0, -90, 6, 6)}, name="whitecaps"))
        assert not any(one["visible"] for one in found.values())


def test_a_submerged_object_is_listed_and_has_no_box():
    frame = labelled(CALM | LEVEL | {"objects.life raft": board(0, -2, -20, 2, 2)})
    (hidden,) = frame.labels["images"][0]["hidden_objects"]
    assert (hidden["name"], hidden["submerged"], hidden["hidden_by_water"]) == ("life raft", True, 1)
    assert frame.labels["annotations"] == []
