"""The project's C++ files, and what each includes."""

import re
from dataclasses import dataclass
from pathlib import Path

# What the quoted includes start from.
ROOTS = ("include", "src", "python", "tests")


@dataclass(frozen=True)
class Source:
    path: Path
    text: str
    included: list[str]  # as written, with no brackets or quotes
    own_headers: list[Path]


def read_source(path: Path) -> Source:
    text = path.read_text()
    names = re.findall(r'^#include ["<](.+?)[">]', text, re.MULTILINE)
    own = [Path(root, name) for name in names for root in ROOTS if Path(root, name).is_file()]
    # The compiler also looks beside the file, which could reach any folder through "..".
    beside = [(path.parent / name).resolve() for name in re.findall(r'^#include "(.+?)"', text, re.MULTILINE)]
    own += [header.relative_to(Path.cwd()) for header in beside if header.is_file()]
    return Source(path, text, names, own)


def read_sources() -> dict[Path, Source]:
    paths = [path for root in ROOTS for path in sorted(Path(root).rglob("*")) if path.suffix in (".h", ".cpp", ".cu")]
    return {path: read_source(path) for path in paths}


def is_standard(header: str) -> bool:
    return re.fullmatch(r"[a-z_]+", header) is not None
