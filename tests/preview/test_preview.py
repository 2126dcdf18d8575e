"""The preview as a user has it: the real program, and its page in headless Chromium. Takes the program's path."""

import base64
import http.client
import json
import signal
import statistics
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

PROGRAM = sys.argv.pop(1)
SCENE = 'sea.resolution = 64\n[waves."<b>é</b>"]\n'


class Preview(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.scene = self.folder / "my sea.toml"
        self.scene.write_text(SCENE)
        command = [PROGRAM, "preview", self.scene, "--port", "0", "--size", "320x180", "--backend", "cpu", "-q"]
        self.server = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        self.addCleanup(self.server.kill)
        self.address = self.server.stdout.readline().strip()
        self.port = int(self.address.rstrip("/").rsplit(":", 1)[1])

    def spindrift(self, *words):
        return subprocess.run([PROGRAM, *words], cwd=self.folder, capture_output=True, text=True, check=False)

    def open_page(self):
        options = webdriver.ChromeOptions()
        for argument in ("--headless=new", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage"):
            options.add_argument(argument)
        options.add_argument("--window-size=1366,900")
        options.add_argument("--disable-background-networking")
        options.add_experimental_option("prefs", {"download.default_directory": str(self.folder)})
        self.page = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
        self.addCleanup(self.page.quit)
        self.page.get(self.address)
        self.wait(lambda: self.find("picture").get_attribute("data-shown"))
        self.find("frame").send_keys(Keys.HOME, Keys.RIGHT, Keys.RIGHT)

    def find(self, name):
        return self.page.find_element(By.ID, name)

    def wait(self, condition):
        WebDriverWait(self.page, 60, 0.05).until(lambda _: condition())

    def picture_at_rest(self):
        self.wait(lambda: self.find("picture").get_attribute("data-state") == "final")
        address = self.page.execute_script("return document.getElementById('picture').toDataURL()")
        return base64.b64decode(address.split(",")[1])

    def expect_saved_scene_to_render(self, picture, name):
        self.find("save").click()
        self.wait((self.folder / name).exists)
        (self.folder / "shown.png").write_bytes(picture)
        words = self.find("command").text.removeprefix("spindrift")
        line = f'"$0" {words} --backend cpu -q -o saved.png'
        subprocess.run(["sh", "-c", line, PROGRAM], cwd=self.folder, check=True)
        self.assertEqual(self.spindrift("compare", "shown.png", "saved.png", "--min-psnr", "100").returncode, 0)

    def post(self, path, body, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        self.addCleanup(connection.close)
        connection.request("POST", path, json.dumps({"base": "", "edits": [], **body}), headers or {})
        response = connection.getresponse()
        return response.status, response.read()

    def test_the_page_shapes_the_sea_and_saves_what_it_shows(self):
        self.open_page()
        calm, height = self.picture_at_rest(), self.find("height").text
        self.find("wind.speed.slider").send_keys(Keys.RIGHT * 20)
        self.wait(lambda: float(self.find("height").text.split()[0]) > 1.3 * float(height.split()[0]))
        windy = self.picture_at_rest()
        self.assertNotEqual(windy, calm)
        ActionChains(self.page).drag_and_drop_by_offset(self.find("picture"), 90, -30).send_keys("we").perform()
        moved = self.picture_at_rest()
        self.assertNotEqual(moved, windy)

        self.find("sun.elevation").send_keys(Keys.CONTROL, "a", Keys.NULL, "200", Keys.ENTER)
        self.wait(lambda: "from -90 to 90" in self.find("sun.elevation.message").text)
        self.assertEqual(self.picture_at_rest(), moved)
        self.assertIn("Waves: <b>é</b>", self.find("panel").text)
        self.expect_saved_scene_to_render(moved, "my sea-edited.toml")
        self.assertNotIn("[sun]", (self.folder / "my sea-edited.toml").read_text())

        self.scene.write_text("wind.sped = 3\n")
        self.wait(lambda: "my sea.toml:1: unknown key wind.sped" in self.find("problem").text)
        self.assertEqual(self.picture_at_rest(), moved)
        self.scene.write_text("sun.azimuth = 90\n" + SCENE)
        self.wait(lambda: self.find("sun.azimuth").get_attribute("value") == "90")
        self.assertNotEqual(self.picture_at_rest(), moved)
        self.assertFalse(self.find("problem").is_displayed())

        Select(self.find("base")).select_by_visible_text("boat")
        Select(self.find("view")).select_by_visible_text("normal")
        self.expect_saved_scene_to_render(self.picture_at_rest(), "boat-edited.toml")

    def test_the_page_directs_the_weather_and_the_lens_and_keeps_what_is_keyed(self):
        self.scene.write_text("wind.speed = [{ time = 0, value = 4 }, { time = 3, value = 15 }]\n" + SCENE)
        self.open_page()
        pictures = [self.picture_at_rest()]
        self.assertIn("keyed", self.find("panel").text)
        for key, value in {"rain.rate": "30", "camera.fov": "20", "sun.elevation": "-30", "moon.phase": "1"}.items():
            self.find(key).send_keys(Keys.CONTROL, "a", Keys.NULL, value, Keys.ENTER)
            self.wait(lambda: self.picture_at_rest() not in pictures)
            pictures.append(self.picture_at_rest())
        self.find("spray.amount").send_keys(Keys.CONTROL, "a", Keys.NULL, "2", Keys.ENTER)
        ActionChains(self.page).drag_and_drop_by_offset(self.find("picture"), 30, 0).perform()
        self.expect_saved_scene_to_render(self.picture_at_rest(), "my sea-edited.toml")
        saved = (self.folder / "my sea-edited.toml").read_text()
        for part in ("{ time = 3, value = 15 }", "[moon]", "fov = 20", "[spray]"):
            self.assertIn(part, saved)

    def test_a_scene_is_saved_only_as_a_file_that_renders(self):
        (self.folder / "a.chan").write_text("1 0 5 0 -5 0 0 30\n")
        (self.folder / "base.toml").write_text('camera.file = "a.chan"\nseabed.depth = 9')
        self.scene.write_text('extends = "base.toml"\ncamera.fov = 20')
        (self.folder / "a.toml").write_text(json.loads(self.post("/scene", {"edits": []})[1])["toml"])
        self.spindrift("render", "a.toml", "-f", "1", "-s", "16x8", "-o", "a.png")

        dive = {"table": "camera", "key": "position", "value": [0, -20, 0]}
        answer = json.loads(self.post("/scene", {"edits": [dive]})[1])
        self.assertIsNone(answer["toml"])
        self.assertIn("inside the ground", answer["whyUnsaved"])

    def test_a_stronger_wind_keeps_the_same_waves(self):
        def heights(wind):
            edit = {"table": "wind", "key": "speed", "value": wind}
            (self.folder / "a.toml").write_text(json.loads(self.post("/scene", {"edits": [edit]})[1])["toml"])
            rows = self.spindrift("probe", "a.toml", "-f", "1", "--grid", "0,0,900,20").stdout.splitlines()[1:]
            return [float(row.split(",")[4]) for row in rows]

        seas = [heights(10 + 0.5 * step) for step in range(9)]
        for first, second in zip(seas, seas[1:], strict=False):
            self.assertGreater(statistics.correlation(first, second), 0.97)

    def test_a_changed_material_is_noticed_and_an_emptied_box_is_the_default(self):
        def revision(*edits):
            return json.loads(self.post("/scene", {"edits": edits})[1])["revision"]

        (self.folder / "a.obj").write_text("mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.scene.write_text('objects.a.mesh = "a.obj"')
        grey = revision()
        self.assertEqual(revision({"table": "waves", "name": "local", "key": "height", "value": None}), grey)
        (self.folder / "a.mtl").write_text("newmtl m\nKd 1 0 0\n")
        self.assertNotEqual(revision(), grey)

    def test_what_the_page_would_not_send_is_refused(self):
        self.assertEqual(self.post("/scene", {})[0], 200)
        self.assertEqual(self.post("/scene", {}, {"Host": "localhost:9", "Origin": "http://localhost:9"})[0], 200)
        self.assertEqual(self.post("/scene", {}, {"Host": "sea.example"})[0], 403)
        self.assertEqual(self.post("/scene", {}, {"Origin": "http://sea.example"})[0], 403)
        self.assertEqual(self.post("/scene", {}, {"Content-Length": "70000"})[0], 413)
        self.assertEqual(self.post("/scene", {"base": str(self.scene)})[0], 422)
        self.assertEqual(self.post("/frame", {"view": "beauty"})[0], 400)
        self.assertEqual(self.post("/frame", {"view": "beauty", "frame": 1e300, "width": 9})[0], 422)
        status, answer = self.post("/scene", {"edits": [{"table": "sky", "key": "file", "value": "a.hdr"}]})
        self.assertEqual((status, json.loads(answer)["error"]), (422, "the page can't set sky.file"))

        second = self.spindrift("preview", "open-sea", "--port", str(self.port))
        self.assertEqual(second.returncode, 2)
        self.assertIn("in use", second.stderr)
        self.server.send_signal(signal.SIGINT)
        self.assertEqual(self.server.wait(30), 130)
        self.assertEqual(list(self.folder.iterdir()), [self.scene])


if __name__ == "__main__":
    unittest.main()
