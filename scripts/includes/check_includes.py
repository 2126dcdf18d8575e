"""Checks the includes of the C++ files under the current folder. Run scripts/check-includes."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from alone import Findings, check_each_alone
from layers import layer_faults, layout_faults
from sources import Source, read_sources


def fix_includes(source: Source, findings: Findings) -> None:
    text = source.text
    for name in findings.unused:
        text = re.sub(rf"^#include {re.escape(name)}.*\n", "", text, flags=re.MULTILINE)
    # After the first run of includes, where clang-format will sort them.
    head = re.match(r"(//.*\n|#pragma once\n|\n)*(#include.*\n|\n)*", text)
    end = head.end() if head else 0
    source.path.write_text(text[:end] + "".join(f"#include {name}\n" for name in findings.missing) + "\n" + text[end:])
    subprocess.run(["clang-format", "-i", source.path], check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="those to compile alone (default: all)")
    parser.add_argument("--fix", action="store_true", help="add and remove includes to match what each file uses")
    arguments = parser.parse_args()

    sources = read_sources()
    for path in arguments.files:
        if path not in sources:
            parser.error(f"{path} is no C++ file under include/, src/, python/ or tests/")
    faults = [
        (path, fault) for path, source in sources.items() for fault in (*layer_faults(source), *layout_faults(source))
    ]
    for path, findings in check_each_alone(arguments.files or list(sources), sources, Path("build")).items():
        if findings.errors:
            faults.append((path, f"does not compile alone:\n{findings.errors}"))
        elif not arguments.fix:
            faults += [(path, f"needs {name}") for name in findings.missing]
            faults += [(path, f"does not use {name}") for name in findings.unused]
        elif findings.missing or findings.unused:
            fix_includes(sources[path], findings)
    for path, fault in faults:
        print(f"{path}: {fault}", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
