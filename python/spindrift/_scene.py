"""A checked scene."""

from . import _arguments, _native
from ._arguments import FilePath, Keys
from ._errors import decode, warn_of

_Layer = list[tuple[bytes, bytes]]
_Size = tuple[int, int]
_Recipe = tuple[bytes, bool, _Layer, list[_Layer | _Size]]  # a source, whether it is text, its keys, and later changes


def _changed(scene: _native.Scene, change: _Layer | _Size) -> _native.Scene:
    return scene.resized(*change) if isinstance(change, tuple) else scene.with_keys(change)


def built_in_scenes() -> dict[str, str]:
    """The name of each built-in scene, and a line about it."""
    return _native.built_in_scenes()


class Scene:
    """A built-in scene or a scene file, with the files that it names already read. It never changes.

    `overrides` are keys as `--set` names them, with Python's values, such as `{"camera.position": [0, 4, 0]}`. A value
    of None unsets its key. A wrong scene raises SceneError, and a doubtful one gives a SceneWarning.
    """

    def __init__(self, name_or_path: FilePath, overrides: Keys | None = None) -> None:
        path = _arguments.path_bytes("a scene", name_or_path)
        self.__setstate__((path, False, _arguments.overrides("overrides", overrides), []))
        warn_of(self._native.messages())

    @classmethod
    def from_toml(cls, text: str, overrides: Keys | None = None) -> "Scene":
        """A scene from the text of a scene file. Paths in it start from the current folder."""
        if not isinstance(text, str):
            raise _arguments.wrong_type("text", "a string", text)
        scene = cls.__new__(cls)
        scene.__setstate__((text.encode(), True, _arguments.overrides("overrides", overrides), []))
        warn_of(scene._native.messages())
        return scene

    def with_keys(self, overrides: Keys) -> "Scene":
        """A copy with some keys changed. Files that it shares with this one are not read again."""
        return self._with(_arguments.overrides("overrides", overrides))

    def _with(self, change: _Layer | _Size) -> "Scene":
        source, is_text, keys, changes = self._recipe
        scene = Scene.__new__(Scene)
        scene._recipe = (source, is_text, keys, [*changes, change])
        scene._native = _changed(self._native, change)
        warn_of(scene._native.messages(), self._native.messages())
        return scene

    @property
    def name(self) -> str:
        """That of the built-in scene, or of the file."""
        return decode(self._native.name())

    @property
    def size(self) -> tuple[int, int]:
        """The picture's width and height."""
        return self._native.width(), self._native.height()

    @property
    def fps(self) -> float:
        """Frames per second."""
        return self._native.fps()

    @property
    def frames(self) -> list[int]:
        """Those that `spindrift render` would make. Any other can be rendered too."""
        return self._native.frames()

    @property
    def messages(self) -> list[str]:
        """The warnings and notes that the program would print."""
        return [decode(message) for message in self._native.messages()]

    def __repr__(self) -> str:
        return "<spindrift.Scene {!r}, {}x{}>".format(self.name, *self.size)

    # A pickle holds only how the scene was made, so the worker that gets it reads the files again.
    def __getstate__(self) -> _Recipe:
        return self._recipe

    def __setstate__(self, recipe: _Recipe) -> None:
        source, is_text, keys, changes = self._recipe = recipe
        self._native = (_native.Scene.from_toml if is_text else _native.Scene.load)(source, keys)
        for change in changes:
            self._native = _changed(self._native, change)
