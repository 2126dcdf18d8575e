import ast
import inspect
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import BUILD, ROOT, python

import spindrift
from spindrift import _native


def test_pip_installs_the_files_and_the_command():
    """All of `pip install` but the compiling, which is this build's."""
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-build-isolation", "--no-deps", "--target", "site"]
    settings = [f"--config-settings={setting}" for setting in ("wheel.cmake=false", "wheel.platlib=true")]
    subprocess.run([*install, *settings, ROOT], check=True)
    subprocess.run(["cmake", "--install", BUILD, "--component", "python", "--prefix", "site"], check=True)
    assert Path(f"site/spindrift-{spindrift.__version__}.dist-info").exists()
    assert Path("site/spindrift/py.typed").exists()

    def command(*words):
        environment = os.environ | {"PYTHONPATH": "site"}
        return subprocess.run(["site/bin/spindrift", *words], env=environment, capture_output=True, text=True)

    assert command("--version").stdout.split() == ["spindrift", spindrift.__version__]
    refused = command("render", "no such scene")
    assert refused.returncode == 2 and "no such scene" in refused.stderr


def test_the_stub_names_all_that_the_compiled_module_has():
    def public(names):
        return {name for name in names if not name.startswith("_")}

    def named(body):
        return {node.name: node for node in body if hasattr(node, "name")}

    stub = named(ast.parse(Path(spindrift.__file__).with_name("_native.pyi").read_text()).body)
    assert public(stub) == public(dir(_native))
    for name, node in stub.items():
        if isinstance(node, ast.ClassDef) and name != "Backend":
            assert public(named(node.body)) == public(dir(getattr(_native, name)))


def test_every_public_name_has_a_docstring():
    for name in spindrift.__all__:
        value = getattr(spindrift, name)
        members = [member for key, member in vars(value).items() if not key.startswith("_")]
        assert all(inspect.getdoc(one) for one in [value, *members]), name


@pytest.mark.skipif(not _native.cufft_library(), reason="this build has no CUDA back end")
def test_cufft_is_found_in_nvidias_wheel_by_the_module_and_the_command():
    name = _native.cufft_library()
    folder = Path("nvidia/cu13/lib").absolute()
    folder.mkdir(parents=True)
    (folder / "libcufft.so.1").write_text("another version")
    compile_library = ["g++", "-shared", "-xc++", "-", f"-Wl,-soname,{name}", "-o", folder / name]
    subprocess.run(compile_library, input=b'extern "C" int from_wheel() { return 7; }', check=True)
    source = f"""
        import ctypes, os, spindrift, spindrift.__main__
        spindrift.Renderer(spindrift.Scene("calm"), size=(8, 8))
        print(ctypes.CDLL("{name}").from_wheel())
        os.execv = lambda *_: print(os.environ["LD_LIBRARY_PATH"].split(":")[-1])
        spindrift.__main__.main()
    """
    assert python(source).splitlines() == ["7", str(folder)]
