"""What frames and probes keep of their renderer, so that they can make a part only when it is first read."""

import contextlib
import weakref
from collections.abc import Callable
from typing import TypeVar

from . import _native
from ._errors import ClosedError

_Result = TypeVar("_Result")

# A part that is read is made with this many later frames, which is enough for a loop over several cameras.
_FRAMES_FORESEEN = 8


class RendererLink:
    """It does not keep the renderer alive. Frames are pure, so a new one gives the same results."""

    def __init__(self, renderer: _native.Renderer, reopen: Callable[[], _native.Renderer]) -> None:
        self._renderer = weakref.ref(renderer)
        self._reopen = reopen
        self._frame_count = 0
        self._last_read: dict[str, int] = {}

    def run(self, work: Callable[[_native.Renderer], _Result]) -> _Result:
        if renderer := self._renderer():
            with contextlib.suppress(ClosedError):
                return work(renderer)
        return work(self._reopen())

    def note_read(self, part: str) -> None:
        self._last_read[part] = self._frame_count

    def parts_for_next_frame(self) -> set[str]:
        self._frame_count += 1
        return {part for part, count in self._last_read.copy().items() if self._frame_count - count <= _FRAMES_FORESEEN}
