"""Holds a build to the record of the released commit. See "The promises" in docs/testing.md.

usage: test_promises.py PROGRAM
"""

import json
import sys
import tempfile
import unittest
from pathlib import Path

from observe import LINEAR, Observer

PROGRAM = sys.argv.pop(1)
RECORD = Path(__file__).parent / "e770f11"
INTERFACE = json.loads((RECORD / "interface.json").read_text())
MOTION = json.loads((RECORD / "motion.json").read_text())
LINEAR_MOTION = json.loads((RECORD / "linear.json").read_text())

# Wave maps are quantised in steps of 0.001 of the significant height, and two builds may round a step apart.
SHARE_OF_HEIGHT = 0.002
LEAST_LENGTH = 0.0005  # m
SLOPE = 0.004
FREQUENCY = 4  # rad/s, by which the tolerance of a height becomes that of a velocity


class Promises(unittest.TestCase):
    def setUp(self):
        self.observer = Observer(PROGRAM, self.enterContext(tempfile.TemporaryDirectory()))

    def assert_kept(self, released, offered):
        self.assertEqual(sorted(set(released) - set(offered)), [])

    def assert_close(self, released, found, tolerances):
        for rows in zip(released, found, strict=True):
            self.assertEqual(len(rows[0]), len(rows[1]))
            for then, now, tolerance in zip(*rows, tolerances, strict=False):
                self.assertAlmostEqual(then, now, delta=tolerance, msg=rows)

    def assert_same_motion(self, released, found):
        length = LEAST_LENGTH + SHARE_OF_HEIGHT * released["shots"][0]["height"]
        self.assert_close(released["water"], found["water"], [length] + 3 * [SLOPE] + 3 * [FREQUENCY * length])
        for then, now in zip(released["shots"], found["shots"], strict=True):
            self.assertAlmostEqual(then["time"], now["time"])
            self.assertAlmostEqual(then["height"], now["height"], delta=LEAST_LENGTH)
            self.assert_close(then["intrinsics"], now["intrinsics"], 3 * [1e-6])
            self.assert_close(then["camera"], now["camera"], 3 * [1e-9] + [length])
            self.assertEqual(then["objects"].keys(), now["objects"].keys())
            for name, pose in then["objects"].items():
                self.assert_close(pose, now["objects"][name], 3 * [SLOPE] + [length])

    def test_every_option_is_still_offered(self):
        self.assert_kept(INTERFACE["commands"]["options"], self.observer.options())

    def test_every_key_keeps_its_default_and_takes_what_it_took(self):
        keys = self.observer.keys()
        for name, then in INTERFACE["keys"].items():
            with self.subTest(name):
                now = keys.get(name) or keys[name.split()[0] + " (any)"]
                self.assertEqual(then["default"], now["default"])
                self.assert_kept(then["words"], now["words"])
                self.assertLessEqual(then["keyed"], now["keyed"])
                if then["range"]:
                    self.assertLessEqual(now["range"][0], then["range"][0])
                    self.assertGreaterEqual(now["range"][1], then["range"][1])

    def test_every_command_line_keeps_its_exit_status(self):
        self.assertEqual(INTERFACE["statuses"], self.observer.statuses())

    def test_every_json_field_and_route_keeps_its_type(self):
        found = self.observer.json_fields()
        for document, released in INTERFACE["fields"].items():
            if not document.startswith("GPU") or self.observer.has_gpu():
                with self.subTest(document):
                    self.assert_kept(released, found[document])

    def test_a_table_gives_the_same_rows(self):
        self.assertEqual(INTERFACE["tables"]["rows"], self.observer.table())

    def test_every_scene_keeps_its_waves_its_camera_and_its_poses(self):
        for name, text in INTERFACE["scenes"].items():
            file = name.removesuffix(".toml") + ".toml"
            (self.observer.folder / file).write_text(text)
            # A built-in scene's text may change its look. Then both it and a user's copy of the old text are held.
            is_rewritten = name != file and self.observer.output(f"presets {name}") != text
            for scene in (name, file) if is_rewritten else (name,):
                with self.subTest(scene):
                    self.assert_same_motion(MOTION[name], self.observer.motion(scene))
                    self.assert_same_motion(LINEAR_MOTION[name], self.observer.motion(scene, LINEAR))


if __name__ == "__main__":
    unittest.main()
