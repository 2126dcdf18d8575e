"""Compiles each file alone, and has clang-include-cleaner hold its includes to what it uses.

The build can't show a missing include, since it compiles whole folders as one unit.
"""

import json
import os
import re
import shlex
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from sources import Source, is_standard

CLANG = "clang++-22"
CLEANER = "clang-include-cleaner-22"

# Other libraries define their names in private headers, which the cleaner would ask for. So it is told to leave them,
# and the commonest are matched here.
LIBRARY_HEADERS = r"/usr/.*\.(h|hh|hpp|inl|tcc),/include/python3[^/]*/.*,\.inc,nvcc_builtins\.h"
HEADER_FOR_USE = {
    r"\bfmt::(format|print)": "<fmt/format.h>",
    r"\bfmt::join\b": "<fmt/ranges.h>",
    r"\b(TEST|EXPECT|ASSERT)(_[A-Z_]+)?\(": "<gtest/gtest.h>",
    r"\b(EXPECT|ASSERT)_THAT\(": "<gmock/gmock.h>",
}

# Parsing these is most of the work. A file gets a precompiled header of only those that it reaches anyway. All get the
# standard library, whose names the cleaner checks one by one.
SLOW_HEADERS = [
    "fmt/format.h",
    "gtest/gtest.h",
    "gmock/gmock.h",
    "nlohmann/json.hpp",
    "host/scene/scene.h",
    "host/world/world.h",
    "host/frame/frame_state.h",
    "host/render/backend.h",
    "ptx/warp.h",
    "support/scenes.h",
]
LEAST_FILES_TO_PRECOMPILE = 6


@dataclass
class Findings:
    errors: str = ""
    # As an #include line spells them.
    missing: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)


def compiler_options(build: Path) -> list[str]:
    """The include paths and macros of all the build's targets together."""
    folders: dict[str, None] = {}
    macros: dict[str, str] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        for word in shlex.split(re.sub(r"-isystem[ =]", "-isystem", entry["command"])):
            if word.startswith("-D"):
                macros[word.partition("=")[0]] = word
            elif word.startswith(("-I", "-isystem")):
                folders[word] = None
    thrust = [f"{folder}/cccl" for folder in folders if folder.startswith("-isystem")]
    return ["-std=c++20", "-w", *folders, *thrust, *macros.values()]


def slow_headers_of(path: Path, sources: dict[Path, Source]) -> frozenset[str]:
    reached = [path]
    for member in reached:
        reached += [header for header in sources[member].own_headers if header not in reached]
    return frozenset(name for member in reached for name in sources[member].included if name in SLOW_HEADERS)


def precompile(path: Path, headers: list[str], options: list[str]) -> list[str]:
    """Returns the options that use it. If it does not compile, the check of the header at fault will say why."""
    path.write_text("".join(f"#include <{name}>\n" for name in headers))
    result = str(path.with_suffix(".pch"))
    command = [CLANG, *options, "-fpch-instantiate-templates", "-xc++-header", str(path), "-o", result]
    return ["-include-pch", result] if subprocess.run(command, capture_output=True, check=False).returncode == 0 else []


def check_alone(source: Source, options: list[str]) -> Findings:
    if re.search(r"^[^#/\n]*__(device|global)__", source.text, re.MULTILINE):
        options = [*options, "-include", "tests/cuda_standin/nvcc_builtins.h"]
    command = [CLEANER, "--print=changes", f"--ignore-headers={LIBRARY_HEADERS}", str(source.path), "--", "-xc++"]
    result = subprocess.run(command + options, capture_output=True, text=True, check=False)
    if result.returncode != 0 or "error:" in result.stderr:
        return Findings(errors=result.stderr or f"{CLEANER} ended with status {result.returncode}")
    missing = [name for use, name in HEADER_FOR_USE.items() if re.search(use, source.text) and name not in source.text]
    missing += re.findall(r"^\+ (\S+)", result.stdout, re.MULTILINE)
    return Findings(missing=missing, unused=re.findall(r"^- (\S+)", result.stdout, re.MULTILINE))


def is_built_alone(source: Source) -> bool:
    """The build compiles each file of kernels by itself, for each back end."""
    has_kernels = re.search(r"^(#define )?COMPILE_KERNEL", source.text, re.MULTILINE) is not None
    return source.path.suffix == ".cu" or (source.path.suffix == ".cpp" and has_kernels)


def check_each_alone(paths: list[Path], sources: dict[Path, Source], build: Path) -> dict[Path, Findings]:
    slow = {path: slow_headers_of(path, sources) for path in paths if not is_built_alone(sources[path])}
    counts = Counter(slow.values())
    groups = [frozenset(), *(group for group in counts if group and counts[group] >= LEAST_FILES_TO_PRECOMPILE)]
    standard = sorted({name for source in sources.values() for name in source.included if is_standard(name)})
    options = compiler_options(build)
    scratch = build / "includes"
    scratch.mkdir(exist_ok=True)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        precompiled = {
            group: pool.submit(precompile, scratch / f"{index}.h", standard + sorted(group), options)
            for index, group in enumerate(groups)
        }

        def check(path: Path) -> Findings:
            group = max((group for group in groups if group <= slow[path]), key=len)
            return check_alone(sources[path], options + precompiled[group].result())

        return dict(zip(slow, pool.map(check, slow), strict=True))
