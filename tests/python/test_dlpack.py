"""Arrays that are left on a GPU, with nvcc's code on the stand-in."""

import os

import numpy as np
import pytest
from support import BUILD, on_cpu, python, small

LIBRARY = BUILD / "tests/cuda_standin/libspindrift.so"
on_standin = pytest.mark.skipif(not LIBRARY.exists(), reason="this build has no CUDA back end")

# A consumer of DLPack, from the layout of DLTensor in dlpack.h.
CONSUMER = f"""
import ctypes as c, gc, os
standin = c.CDLL({os.fspath(LIBRARY)!r})
from support import *

class Tensor(c.Structure):
    _fields_ = [("data", c.c_void_p), ("device", c.c_int32 * 2), ("ndim", c.c_int32), ("code", c.c_uint8),
                ("bits", c.c_uint8), ("lanes", c.c_uint16), ("shape", c.POINTER(c.c_int64)),
                ("strides", c.POINTER(c.c_int64)), ("byte_offset", c.c_uint64)]

c.pythonapi.PyCapsule_GetPointer.restype = c.POINTER(Tensor)
standin.start_copy.restype = c.c_void_p

def start_copy(array):
    capsule = array.__dlpack__(stream=7)
    tensor = c.pythonapi.PyCapsule_GetPointer(c.py_object(capsule), b"dltensor").contents
    copy = np.zeros(tensor.shape[: tensor.ndim], {{(1, 8): np.uint8, (2, 32): np.float32}}[tensor.code, tensor.bits])
    assert tuple(tensor.device) == array.__dlpack_device__() == (2, 1)
    assert [stride * copy.itemsize for stride in tensor.strides[: tensor.ndim]] == list(copy.strides)
    source = c.c_void_p(tensor.data + tensor.byte_offset)
    stream = standin.start_copy(tensor.device[1], c.c_void_p(copy.ctypes.data), source, c.c_size_t(copy.nbytes))
    return lambda: standin.finish_copy(c.c_void_p(stream)) * 0 or copy

keys = {{"render.triangle_size": 48, "foam.amount": 0, "sky.type": "gradient", "render.transparent": True}}
renderer = spindrift.Renderer(small("open-sea", keys), size=(40, 22), backend="cuda", gpu=1)
def arrays_of(frame):
    return [frame.rgb, frame.alpha, frame.linear, frame["normal"], frame["id"]]
"""


@on_standin
def test_an_array_on_the_gpu_holds_its_frame_for_as_long_as_a_consumer_needs_it():
    source = """
def render(number, **options):
    return renderer.render(number, aovs=["normal", "id"], **options)

host = render(1)
expected = arrays_of(host)
cpu = on_cpu(renderer.scene).render(1).rgb
assert np.abs(cpu.astype(int) - host.rgb).mean() < 0.5 and cpu.std() > 10

# The consumer's stream waits for none of the renderer's.
frame = render(1, on_device=True)
assert all(same(start_copy(array)(), values) for array, values in zip(arrays_of(frame), expected))
for name in ("png", "exr"):
    frame.save(f"gpu.{name}"), host.save(f"host.{name}")
    assert Path(f"gpu.{name}").read_bytes() == Path(f"host.{name}").read_bytes()

# It lets go while its copies are still queued, and the memory is used again.
copies = list(map(start_copy, arrays_of(frame)))
del frame
allocations = standin.gpu_allocations()
kept = render(20, on_device=True).rgb
assert standin.gpu_allocations() == allocations
assert all(same(finish(), values) for finish, values in zip(copies, expected))

later = render(20).rgb
del renderer
assert standin.current_gpu() == 0
assert same(start_copy(kept)(), later) and not same(later, host.rgb)
del kept
gc.collect()
assert standin.gpu_resources() == 0 and standin.current_gpu() == 0
"""
    python(CONSUMER + source)


@on_standin
def test_a_forked_child_is_told_that_it_has_no_gpu():
    source = """
if os.fork() == 0:
    try:
        renderer.render()
    except spindrift.DeviceError as error:
        print(error)
else:
    assert os.wait()[1] == 0
"""
    assert "spawn" in python(CONSUMER + source)


def test_the_cpu_gives_numpy_arrays_all_the_same():
    assert isinstance(on_cpu(small("calm")).render(on_device=True).rgb, np.ndarray)
