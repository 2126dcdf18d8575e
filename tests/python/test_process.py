"""Threads, signals, forks and exits, none of which may crash or hang the interpreter."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from support import on_cpu, python, same, small

import spindrift

# A frame that takes many minutes.
SLOW = """
import os, signal, threading, time
from support import *
renderer = on_cpu(small("storm"))
expected = renderer.render().rgb
def render_for_ever():
    renderer.render(set={"output.width": 4000, "output.height": 2000, "render.samples": 256})
"""


def test_threads_take_turns_at_one_renderer():
    renderer = on_cpu(small("buoy"))

    def work(number):
        step = {"frame": number, "set": {"sea.seed": number % 3}}
        return renderer.render(**step).linear, renderer.probe(1, 2, **step)["velocity"]

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(work, range(24)))
    for number, arrays in enumerate(together):
        assert all(map(same, arrays, work(number)))


def test_a_closed_renderer_says_so_even_to_a_thread_that_was_using_it():
    def render_until_closed(renderer):
        while True:
            renderer.render()

    with ThreadPoolExecutor(2) as pool, on_cpu(small("calm")) as renderer:
        futures = [pool.submit(render_until_closed, renderer) for _ in range(2)]
        renderer.render()
    assert [type(future.exception()) for future in futures] == [spindrift.ClosedError] * 2
    renderer.close()
    with pytest.raises(ValueError, match="closed"):
        renderer.probe(0, 0)


def test_other_threads_run_during_a_frame_and_ctrl_c_ends_it():
    source = """
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    render_for_ever()
except KeyboardInterrupt:
    print(same(renderer.render().rgb, expected))
"""
    assert python(SLOW + source) == "True"


def test_ctrl_c_ends_a_wait_for_another_thread_and_exit_ends_that_thread():
    source = """
threading.Thread(target=render_for_ever, daemon=True).start()
time.sleep(0.3)
threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    while True:
        renderer.render()
except KeyboardInterrupt:
    print("interrupted")
"""
    assert python(SLOW + source) == "interrupted"


def test_a_forked_worker_renders_with_threads_of_its_own_while_the_parent_is_busy():
    source = """
import multiprocessing, os, threading
from support import *
renderer = on_cpu(small("buoy"), threads=2)
expected = renderer.render(3).rgb
def keep_busy():
    while True:
        renderer.render(9)
def work(queue):
    queue.put((renderer.render(3).rgb, on_cpu(renderer.scene).render(3).rgb, len(os.listdir("/proc/self/task"))))
threading.Thread(target=keep_busy, daemon=True).start()
context = multiprocessing.get_context("fork")
for _ in range(10):
    queue = context.SimpleQueue()
    worker = context.Process(target=work, args=(queue,))
    worker.start()
    inherited, own, threads = queue.get()
    worker.join()
    assert same(inherited, expected) and same(own, expected) and worker.exitcode == 0
    assert threads > 1 or len(os.sched_getaffinity(0)) == 1
"""
    python(source)


def test_memory_stays_flat_from_step_to_step():
    source = """
import resource
from support import *
renderer = on_cpu(small("boat", {"render.triangle_size": 32}), size=(160, 90))
peaks = []
for step in range(400):
    times = np.arange(step + 2) / 30
    poses = np.outer(times, [5, 0, 1])
    keys = {"camera.fov": 50 + step % 7}
    frame = renderer.render(time=times[-1], set=keys, paths={"launch": (times, poses)}, aovs="id")
    frame.labels, renderer.probe(0, 0, time=times[-1])["velocity"]
    peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
print(peaks[-1] - peaks[100])
"""
    # In KiB. The pictures alone would come to 13 MB.
    assert int(python(source)) < 4000
