"""Renders and probes a scene, one step at a time."""

import functools
from collections.abc import Iterable
from typing import Literal, NoReturn

from numpy.typing import ArrayLike

from . import _arguments, _native
from ._arguments import Keys, Paths
from ._cufft import preload_cufft
from ._errors import SceneError, warn_of
from ._frame import PARTS, Frame, Request
from ._link import RendererLink
from ._scene import Scene
from ._water import Water


def _resized(scene: Scene, size: tuple[int, int]) -> Scene:
    sides = list(size) if isinstance(size, Iterable) and not isinstance(size, str) else []
    if len(sides) != 2:
        raise TypeError("size must be a pair, (width, height)")
    width, height = (_arguments.whole_number("each side of size", side) for side in sides)
    return scene._with((width, height))


class Renderer:
    """Holds a back end, and all that has been prepared for a scene. Keep one for as long as you can.

    `size` is a (width, height) in place of the scene's own. `backend` "auto" takes the first GPU that works, or else
    the CPU. `gpu` picks one by its number, and `threads` limits the CPU's. Threads that share a renderer take turns. It
    stays usable after any exception, and `close` or a `with` block frees its memory at once.
    """

    def __init__(
        self,
        scene: Scene,
        size: tuple[int, int] | None = None,
        backend: Literal["auto", "cuda", "cpu"] = "auto",
        threads: int | None = None,
        gpu: int | None = None,
    ) -> None:
        if not isinstance(scene, Scene):
            raise _arguments.wrong_type("scene", 'a Scene, such as spindrift.Scene("open-sea")', scene)
        if not isinstance(backend, str) or backend not in _native.Backend.__members__:
            raise SceneError(f'backend must be "auto", "cuda" or "cpu", not {backend!r}')
        threads = None if threads is None else _arguments.whole_number("threads", threads)
        gpu = None if gpu is None else _arguments.whole_number("gpu", gpu)
        if backend != "cpu":
            preload_cufft()
        self._scene = scene if size is None else _resized(scene, size)
        self._first_frame = self._scene.frames[0]
        self._native = _native.Renderer(self._scene._native, _native.Backend[backend], gpu, threads)
        reopen = functools.partial(_native.Renderer, self._scene._native, _native.Backend[self.backend], gpu, threads)
        self._link = RendererLink(self._native, reopen)

    @property
    def scene(self) -> Scene:
        """Its scene, at its size."""
        return self._scene

    @property
    def backend(self) -> str:
        """The one in use: "cuda" or "cpu"."""
        return self._native.backend()

    def render(
        self,
        frame: int | None = None,
        *,
        time: float | None = None,
        set: Keys | None = None,
        paths: Paths | None = None,
        aovs: Iterable[str] = (),
        include: Iterable[str] = (),
        on_device: bool = False,
    ) -> Frame:
        """Gives the pixels of `spindrift render -f FRAME`, or those at `time` seconds. The default is the first frame.

        `set` changes any keys for this call, as `Scene`'s overrides do. Only what depends on them is prepared again.
        `paths` gives objects their poses so far, for their wakes and spray, as `{name: (times, poses)}`. Each pose is
        (x, y, z), (x, y, z, heading) or (x, y, z, heading, pitch, roll), in metres and degrees.
        `aovs` are the data passes "depth", "normal", "position", "motion", "foam" and "id", the light passes
        "reflection", "glitter", "body", "whitewater", "objects" and "haze", and "matte".
        `include` makes "linear", "labels", "metadata" or "exr" at once, and not when they are first used.
        `on_device` leaves a GPU's arrays there, to be taken by DLPack.
        """
        step = _arguments.step(frame, time, set, paths, self._first_frame)
        request = Request(step, _arguments.names("aovs", aovs), bool(on_device))
        include = _arguments.names("include", include)
        if unknown := [part for part in include if part not in PARTS]:
            raise SceneError(f"include takes {', '.join(PARTS)}, not {unknown[0]!r}")
        parts = request.render(self._native, self._link.parts_for_next_frame().union(include))
        warn_of(parts["picture"].messages(), self._scene._native.messages())
        return Frame(self._link, request, parts)

    def probe(
        self,
        x: ArrayLike,
        z: ArrayLike,
        frame: int | None = None,
        *,
        time: float | None = None,
        set: Keys | None = None,
        paths: Paths | None = None,
    ) -> Water:
        """Gives the water at points that are `x` metres east and `z` south. Their shapes broadcast.

        The other arguments are those of `render`. With the same ones, this is the water of that picture, wakes and all,
        and it is quickest just after that picture.
        """
        return Water(self._link, self._native, _arguments.step(frame, time, set, paths, self._first_frame), x, z)

    def close(self) -> None:
        """Frees its memory. Its frames stay whole, and any later call raises ClosedError."""
        self._native.close()

    def __enter__(self) -> "Renderer":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return "<spindrift.Renderer of {!r}, {}x{}, on {}>".format(self._scene.name, *self._scene.size, self.backend)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Renderer can't be pickled; send its Scene, and make a renderer in the worker")
