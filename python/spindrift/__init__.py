"""Spindrift renders ocean animation, on an NVIDIA GPU or on the CPU.

>>> import spindrift
>>> renderer = spindrift.Renderer(spindrift.Scene("whitecaps", {"wind.speed": 14}), size=(640, 360))
>>> renderer.render(12).rgb.shape
(360, 640, 3)
"""

import atexit
import os

from . import _native
from ._coco import CocoSet
from ._errors import ClosedError, DeviceError, SceneError, SceneWarning
from ._frame import Frame
from ._renderer import Renderer
from ._scene import Scene, built_in_scenes
from ._water import Water

__all__ = [
    "ClosedError",
    "CocoSet",
    "DeviceError",
    "Frame",
    "Renderer",
    "Scene",
    "SceneError",
    "SceneWarning",
    "Water",
    "built_in_scenes",
]
__version__ = _native.version()

for _name in __all__:
    globals()[_name].__module__ = __name__

os.register_at_fork(before=_native.before_fork, after_in_parent=_native.after_fork, after_in_child=_native.after_fork)
atexit.register(_native.before_exit)
