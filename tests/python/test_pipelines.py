"""Spectra from arrays, AOVs for compositing, and calibrated lenses."""

import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from support import on_cpu, program, same, small

import spindrift

FREQUENCIES = np.linspace(0.06, 0.2, 15)
DIRECTIONS = np.arange(0, 360, 15)
DENSITIES = np.outer(
    np.exp(-(((FREQUENCIES - 0.12) / 0.02) ** 2)), np.maximum(np.cos(np.radians(DIRECTIONS - 250)), 0) / 20
)


class Labelled:
    """As much of an xarray.DataArray as a spectrum needs."""

    def __init__(self, values, dims):
        self.values, self.dims = values, dims
        self.sizes = dict(zip(dims, values.shape, strict=True))
        self.coords = {"freq": SimpleNamespace(values=FREQUENCIES), "dir": SimpleNamespace(values=DIRECTIONS)}

    def __getitem__(self, name):
        return self.coords[name]

    def isel(self, picks):
        index = tuple(picks.get(name, slice(None)) for name in self.dims)
        return Labelled(self.values[index], [name for name in self.dims if name not in picks])

    def transpose(self, *dims):
        return Labelled(self.values.transpose([self.dims.index(name) for name in dims]), dims)


def with_spectrum(spectrum):
    return small("open-sea", {"waves.local.type": "table", "waves.local.spectrum": spectrum})


def test_a_spectrum_is_the_same_from_arrays_an_xarray_and_a_file(tmp_path):
    rows = [f"{f},{d},{DENSITIES[i, j]}" for i, f in enumerate(FREQUENCIES) for j, d in enumerate(DIRECTIONS)]
    (tmp_path / "a.csv").write_text("\n".join(rows))
    expected = on_cpu(small("open-sea", {"waves.local": {"type": "table", "file": tmp_path / "a.csv"}})).render(1)
    assert expected.metadata["sea"]["peak_from"] == pytest.approx(250, abs=3)
    for spectrum in (FREQUENCIES, DIRECTIONS, DENSITIES), Labelled(DENSITIES.T[:, None], ["dir", "site", "freq"]):
        assert same(on_cpu(with_spectrum(spectrum)).render(1).rgb, expected.rgb)


@pytest.mark.parametrize(
    ("spectrum", "message"),
    [
        ((FREQUENCIES, DIRECTIONS, DENSITIES.T), "n by m densities"),
        ((FREQUENCIES, DIRECTIONS, DENSITIES * np.nan), "NaN"),
        (Labelled(np.stack([DENSITIES] * 2), ["time", "freq", "dir"]), r"isel\(time=0\)"),
    ],
)
def test_a_wrong_spectrum_is_named(spectrum, message):
    with pytest.raises(spindrift.SceneError, match=message):
        with_spectrum(spectrum)


def test_mattes_and_overscan_are_those_of_the_program(tmp_path):
    frame = on_cpu(small("buoy", {"render.overscan": 0.1})).render(1, aovs=["matte", "body", "motion"])
    assert frame.matte_names[:3] == ["sea", "ground", "spray"]
    assert (frame.rgb.shape, frame["matte"].shape) == ((54, 96, 3), (66, 116, len(frame.matte_names)))
    frame.save(tmp_path / "ours.exr")
    frame.save(tmp_path / "ours.png")
    outputs = ["-o", tmp_path / "its.exr", "-o", tmp_path / "its.png"]
    program("render", "buoy", "-f", 1, "--set", "render.overscan=0.1", "--aov", "matte,body,motion", *outputs)
    for kind in "exr", "png":
        assert (tmp_path / f"ours.{kind}").read_bytes() == (tmp_path / f"its.{kind}").read_bytes()


def test_intrinsics_scale_with_a_renderers_size():
    renderer = on_cpu(small("open-sea"), size=(48, 27))
    matrix = np.array([[80, 0, 47.5], [0, 80, 26.5], [0, 0, 1]])
    for resized in renderer, on_cpu(pickle.loads(pickle.dumps(renderer.scene))):
        camera = resized.render(1, set={"camera.intrinsics": matrix}).metadata["camera"]
        assert np.allclose(camera["opencv_intrinsics"], [[40, 0, 23.5], [0, 40, 13], [0, 0, 1]])
    calibrated = {"camera.intrinsics": matrix, "output.width": 90, "output.height": 50}
    assert np.allclose(renderer.render(1, set=calibrated).metadata["camera"]["opencv_intrinsics"], matrix)
