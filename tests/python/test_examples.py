import runpy
from pathlib import Path

import numpy as np
from PIL import Image
from pycocotools.coco import COCO
from support import ROOT


def run(name, *arguments):
    runpy.run_path(ROOT / "examples/python" / name)["main"](Path("out"), *arguments)


def test_search_and_rescue_boxes_its_orange_targets():
    run("search_and_rescue.py", 6, 320)
    coco = COCO("out/labels.json")
    assert len(coco.imgs) == 6 and [one["name"] for one in coco.cats.values()] == ["swimmer", "raft", "boat"]
    rafts = coco.loadAnns(coco.getAnnIds(catIds=[2]))
    assert rafts
    for raft in rafts:
        picture = np.array(Image.open(Path("out", coco.imgs[raft["image_id"]]["file_name"])))
        red, _, blue = picture[coco.annToMask(raft) > 0].mean(0)
        assert red > blue + 20


def test_the_boat_turns_toward_its_mark(capsys):
    run("steer_boat.py", 20, 160)
    bearings = [float(line.split()[4]) for line in capsys.readouterr().out.splitlines()]
    assert bearings[0] > 25 and 0 < abs(bearings[-1]) < 3
    assert len(list(Path("out").glob("*.png"))) == 20


def test_the_stereo_pairs_truth_matches_its_pictures():
    run("stereo_pair.py", 320)
    truth = np.load("out/truth.npz")
    left, right = (np.array(Image.open(f"out/{side}.png"))[..., 1].astype(float) for side in ("left", "right"))

    def mismatch(offset):
        columns = np.arange(320)
        warped = [
            np.interp(columns - shift - offset, columns, row)
            for shift, row in zip(truth["disparity"], right, strict=True)
        ]
        return np.abs(warped - left)[:, 60:].mean()

    assert min(np.arange(-2, 2.1, 0.5), key=mismatch) == 0
    x, y, z = truth["position"][60:90, 100:220].T
    nearest = truth["grid_elevation"][np.rint((z + 35) * 10).astype(int), np.rint((x + 10) * 10).astype(int)]
    assert np.abs(nearest - y).mean() < 0.1 * y.std()
