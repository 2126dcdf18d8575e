"""A finished picture."""

import functools
import json
import os
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _native
from ._errors import decode, warn_of
from ._link import RendererLink

PARTS = ("linear", "labels", "metadata", "exr")


@dataclass(frozen=True)
class Request:
    step: _native.Step
    aovs: tuple[str, ...]
    on_device: bool

    def render(self, renderer: _native.Renderer, parts: Collection[str]) -> dict[str, _native.Frame]:
        """Gives the frame under the name of each part that it holds."""
        aovs = [*self.aovs, "depth"] if "exr" in parts else self.aovs  # as in every EXR file of the program's
        frame = renderer.render(
            self.step, "linear" in parts, aovs, "labels" in parts, "metadata" in parts, self.on_device
        )
        implied = ["picture", *(["linear"] if aovs else []), *(["exr"] if "depth" in aovs else [])]
        return dict.fromkeys([*parts, *implied], frame)


class Frame:
    """A picture from `Renderer.render`. Its arrays have rows from the top, and outlive both it and its renderer.

    `linear`, `labels`, `metadata` and an EXR file cost nothing until they are used. The first use renders the frame
    again, and the renderer then makes them with its next frames. To have them from the start, give `include` to
    `render`.

    With `on_device` on a GPU, each array is an object for `torch.from_dlpack` and its like, and not a NumPy array.
    """

    def __init__(self, link: RendererLink, request: Request, parts: dict[str, _native.Frame]) -> None:
        self._link = link
        self._request = request
        self._parts = parts
        self._picture = parts["picture"]

    def _with(self, part: str) -> _native.Frame:
        self._link.note_read(part)
        if part not in self._parts:
            self._parts = self._link.run(lambda renderer: self._request.render(renderer, [part])) | self._parts
            warn_of(self._parts[part].messages(), self._picture.messages())
        return self._parts[part]

    @property
    def number(self) -> int:
        """The nearest frame's, for a time between two."""
        return self._picture.number()

    @property
    def time(self) -> float:
        """Seconds of scene time."""
        return self._picture.time()

    @property
    def size(self) -> tuple[int, int]:
        """Its width and height."""
        return self._picture.width(), self._picture.height()

    @property
    def rgb(self) -> NDArray[np.uint8]:
        """The sRGB pixels of the program's PNG file, with the shape (height, width, 3)."""
        return self._picture.rgb()

    @property
    def alpha(self) -> NDArray[np.uint8] | None:
        """With `render.transparent`, that file's alpha, by which `rgb` has not been multiplied. Otherwise None."""
        return self._picture.alpha()

    @property
    def linear(self) -> NDArray[np.float32]:
        """The R, G and B of the program's EXR file: linear light, with the shape (height, width, 3)."""
        return self._with("linear").linear()

    @property
    def linear_alpha(self) -> NDArray[np.float32]:
        """The A of that file, by which `linear` has been multiplied."""
        return self._with("linear").linear_alpha()

    @property
    def aovs(self) -> tuple[str, ...]:
        """The names of the AOVs that it holds."""
        return self._request.aovs

    def __getitem__(self, aov: str) -> NDArray[np.float32]:
        """One of those that `aovs` asked for. Its shape is (height, width), with 3 more for a vector or a colour.

        "matte" has a channel for each of `matte_names`.
        """
        if aov not in self.aovs:
            raise KeyError(f"this frame has no {aov!r}; ask for it with render(aovs=[...])")
        return self._picture.aov(aov)

    @property
    def matte_names(self) -> list[str]:
        """Those of the channels of "matte": "sea", "ground", "spray", and then each object's."""
        return [decode(name) for name in self._picture.matte_names()]

    def __contains__(self, aov: object) -> bool:
        return aov in self.aovs

    @functools.cached_property
    def labels(self) -> dict[str, Any]:
        """A COCO data set of this one picture, as `--labels` writes it. `CocoSet` joins many."""
        return dict(json.loads(self._with("labels").labels()))

    @functools.cached_property
    def metadata(self) -> dict[str, Any]:
        """The camera, the horizon, the sea, the sun and the objects' poses, as `--metadata` writes them."""
        return dict(json.loads(self._with("metadata").metadata()))

    def save(self, path: _arguments.FilePath) -> None:
        """Writes a .png or an .exr file, whole or not at all, and makes its folder."""
        name = _arguments.path_bytes("path", path)
        (self._with("exr") if os.path.splitext(name)[1].lower() == b".exr" else self._picture).save(name)

    def _repr_png_(self) -> bytes:
        return self._picture.png()

    def __repr__(self) -> str:
        return "<spindrift.Frame {} at {:g} s, {}x{}>".format(self.number, self.time, *self.size)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Frame can't be pickled; send its arrays, labels or metadata")
