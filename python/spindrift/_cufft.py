"""Finds cuFFT in NVIDIA's own wheel, for a machine that has a driver but no CUDA toolkit."""

import contextlib
import ctypes
import functools
import importlib.util
from pathlib import Path

from . import _native


def cufft_in_wheel() -> Path | None:
    """The version that this build needs, if it has a CUDA back end."""
    name = _native.cufft_library()
    nvidia = importlib.util.find_spec("nvidia") if name else None
    folders = (nvidia and nvidia.submodule_search_locations) or []
    return next((library for folder in folders for library in sorted(Path(folder).glob(f"*/lib/{name}"))), None)


@functools.cache
def preload_cufft() -> None:
    """The library asks for it by name alone, and then gets the one that is loaded."""
    if library := cufft_in_wheel():
        with contextlib.suppress(OSError):  # the library looks further, and says why if it finds none
            ctypes.CDLL(str(library))
