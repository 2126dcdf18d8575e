"""The package's exceptions. Their messages are those that the program prints."""

import warnings
from collections.abc import Iterable


class SceneError(ValueError):
    """A scene, a file that it names, a key, a frame, a point or an option is wrong, or the job does not fit."""


class DeviceError(RuntimeError):
    """The back end that was asked for is not available, or has failed."""


class ClosedError(ValueError):
    """The renderer has been closed."""


class SceneWarning(UserWarning):
    """A scene can be rendered, but may not be what was meant."""


def decode(message: bytes) -> str:
    return message.decode(errors="backslashreplace")


def warn_of(messages: Iterable[bytes], known: Iterable[bytes] = ()) -> None:
    """Blames the caller's caller, which is the user's code."""
    old = set(known)
    for message in messages:
        if message.startswith(b"warning: ") and message not in old:
            warnings.warn(decode(message.removeprefix(b"warning: ")), SceneWarning, stacklevel=3)
