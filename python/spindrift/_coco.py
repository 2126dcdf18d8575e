"""Joins frames' labels into one COCO file."""

import json
import os
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _arguments, _native
from ._arguments import FilePath
from ._errors import SceneError
from ._frame import Frame


class CocoSet:
    """A COCO data set that grows picture by picture. Pictures, annotations and classes are numbered from 1.

    `categories` fixes the numbers of those classes, as for sets that must agree. Others follow as they first appear.
    """

    def __init__(self, categories: Iterable[str] = ()) -> None:
        self._ids = {name: i for i, name in enumerate(dict.fromkeys(_arguments.names("categories", categories)), 1)}
        self._names: set[str] = set()
        self._images: list[dict[str, Any]] = []
        self._annotations: list[dict[str, Any]] = []

    def add(self, frame: Frame | Mapping[str, Any], file_name: FilePath) -> None:
        """Adds a frame, or the `labels` of one, under the name that its picture has in the set."""
        labels = frame.labels if isinstance(frame, Frame) else frame
        if not isinstance(labels, Mapping) or len(labels.get("images", ())) != 1:
            raise _arguments.wrong_type("frame", "a Frame or its labels", frame)
        name = os.fsdecode(_arguments.path_bytes("file_name", file_name))
        if name in self._names:
            raise SceneError(f'the set already has a picture called "{name}"')
        self._names.add(name)
        ids = {old["id"]: self._ids.setdefault(old["name"], len(self._ids) + 1) for old in labels["categories"]}
        image = labels["images"][0] | {"id": len(self._images) + 1, "file_name": name}
        image["hidden_objects"] = [old | {"category_id": ids[old["category_id"]]} for old in image["hidden_objects"]]
        self._images.append(image)
        for old in labels["annotations"]:
            new = {"id": len(self._annotations) + 1, "image_id": image["id"], "category_id": ids[old["category_id"]]}
            self._annotations.append(old | new)

    def __len__(self) -> int:
        return len(self._images)

    def save(self, path: FilePath) -> None:
        """Writes the set so far, whole or not at all, and makes its folder."""
        target = Path(os.fsdecode(_arguments.path_bytes("path", path)))
        if target.suffix.lower() != ".json":
            raise SceneError(f'can\'t tell a format from "{target}": end it in .json')
        document = {
            "info": {"description": f"Spindrift {_native.version()}"},
            "categories": [{"id": number, "name": name} for name, number in self._ids.items()],
            "images": self._images,
            "annotations": self._annotations,
        }
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".{uuid.uuid4().hex}.part")
        try:
            partial.write_text(json.dumps(document) + "\n")
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
