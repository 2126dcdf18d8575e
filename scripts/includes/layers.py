"""Which folder may include which. docs/architecture.md says what each holds."""

from collections.abc import Iterator
from pathlib import Path

from sources import Source, is_standard

KERNELS = "math device png texture raster film waves wakes coast sea foam surface objects sky shading spray"
LIBRARY = "base io noise models scene sea coast objects waves world simulation frame stages render record api"
PROGRAM = "batch compare preview cli"

# From the bottom up. A file may include headers of its own layer, and of those before it.
LAYERS = [
    Path("include/spindrift"),
    *(Path("src/kernels", name) for name in KERNELS.split()),
    *(Path("src/host", name) for name in (LIBRARY + " " + PROGRAM).split()),
    Path("python"),
    Path("tests"),
]


def layer_of(path: Path) -> int | None:
    return next((index for index, folder in enumerate(LAYERS) if path.is_relative_to(folder)), None)


def layer_faults(source: Source) -> Iterator[str]:
    layer = layer_of(source.path)
    if layer is None:
        yield "its folder is no layer; give it a place in scripts/includes/layers.py"
        return
    for header in source.own_headers:
        if (layer_of(header) or 0) > layer:
            yield f"includes {header}, which is in a layer above {LAYERS[layer]}"
        if LAYERS[layer] == Path("python") and layer_of(header) not in (0, layer):
            yield f"includes {header}, but the Python module may use only the public API"
    if layer == 0:
        for name in source.included:
            if not is_standard(name) and not name.startswith("spindrift/"):
                yield f"includes {name}, but the public API may use only the standard library"


def layout_faults(source: Source) -> Iterator[str]:
    """A test is named after the file that it tests."""
    path = source.path
    if path.parts[:2] not in (("tests", "host"), ("tests", "kernels")):
        return
    folder = Path("src", *path.parts[1:-1])
    stems = (path.stem.removesuffix("_test"), path.stem.removesuffix("_device_test"))
    if not any((folder / (stem + suffix)).is_file() for stem in stems for suffix in (".h", ".cpp")):
        yield f"is named after no file in {folder}"
