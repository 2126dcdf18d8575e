"""The water at some points."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native
from ._errors import SceneError
from ._link import RendererLink

_NAMES = ("height", "normal", "velocity", "foam")


class Water(Mapping[str, NDArray[np.float32]]):
    """What `Renderer.probe` gives: "height" in m, "normal", "velocity" in m/s, and "foam" from 0 to 1.

    Each has the shape of the points, with a last axis of 3 for a vector, and is NaN where the ground is dry. Pictures
    need no velocities, so those are computed only if they are read.
    """

    def __init__(
        self, link: RendererLink, renderer: _native.Renderer, step: _native.Step, x: ArrayLike, z: ArrayLike
    ) -> None:
        x, z = _arguments.real_array("x", x), _arguments.real_array("z", z)
        try:
            x, z = np.broadcast_arrays(x, z)
        except ValueError:
            raise SceneError(f"x and z must have shapes that broadcast, not {x.shape} and {z.shape}") from None
        if x.size > 2**26:  # before the copies are made
            raise SceneError(f"{x.size} points are past the limit of {2**26} in a probe")
        self._link = link
        self._step = step
        self._shape = x.shape
        self._x, self._z = x.flatten(), z.flatten()
        height, normal, _, foam = renderer.probe(step, self._x, self._z, False)
        self._arrays = {
            "height": height.reshape(x.shape),
            "normal": normal.reshape(*x.shape, 3),
            "foam": foam.reshape(x.shape),
        }

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        if name not in _NAMES:
            raise KeyError(f"a probe gives {', '.join(_NAMES)}, not {name!r}")
        if name not in self._arrays:
            velocity = self._link.run(lambda renderer: renderer.probe(self._step, self._x, self._z, True))[2]
            self._arrays[name] = velocity.reshape(*self._shape, 3)
        return self._arrays[name]

    def __contains__(self, name: object) -> bool:
        return name in _NAMES

    def __iter__(self) -> Iterator[str]:
        return iter(_NAMES)

    def __len__(self) -> int:
        return len(_NAMES)

    def __repr__(self) -> str:
        return f"<spindrift.Water at points of shape {self._shape}>"

    def __reduce__(self) -> tuple[type, tuple[object]]:
        """A worker can return it, as a plain dict."""
        return dict, (dict(self),)
