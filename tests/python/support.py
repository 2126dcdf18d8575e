"""What the tests of the Python package share. tests/scripts/python.sh runs them."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pycocotools.mask

import spindrift

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ["SPINDRIFT_BUILD"])
SMALL = {"output.width": 96, "output.height": 54, "sea.resolution": 32}


def small(name, keys=None):
    return spindrift.Scene(name, SMALL | (keys or {}))


def on_cpu(scene, **options):
    return spindrift.Renderer(scene, backend="cpu", **options)


def program(command, name, *words, check=True):
    """Runs the program of the build, on the scene that `small` gives."""
    size = ["--size", "96x54"] if command == "render" else []
    line = [BUILD / "spindrift", command, name, "-q", "--backend=cpu", "--set", "sea.resolution=32", *size]
    return subprocess.run([*line, *map(str, words)], capture_output=True, text=True, check=check)


def python(source):
    """Runs it in an interpreter of its own, which must end cleanly and in silence. Returns what it prints."""
    path = os.pathsep.join([os.environ["PYTHONPATH"], str(Path(__file__).parent)])
    words = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", textwrap.dedent(source)]
    result = subprocess.run(words, env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True, timeout=200)
    assert (result.returncode, result.stderr) == (0, ""), result.stderr
    return result.stdout.strip()


def mask_of(annotation):
    return pycocotools.mask.decode(annotation["segmentation"]).astype(bool)


def by_name(frame):
    return {annotation["name"]: annotation for annotation in frame.labels["annotations"]}


def same(a, b):
    return a.dtype == b.dtype and np.array_equal(a, b)
