"""Observes all that a build of Spindrift promises to keep, from the outside.

`observe.py PROGRAM FOLDER` writes the record of a release. PROGRAM should be linked with the CUDA stand-in.
"""

import csv
import json
import re
import shlex
import subprocess
import sys
import tempfile
import urllib.error
import urllib.request
from pathlib import Path

TINY = "-q -s 32x18 -f 1 --set sea.resolution=32 --backend cpu"
FILES = {
    "track.chan": "# frame, position, angles, lens\n1 3 9 20 -20 19 -8 37\n120\t-6 14 13 -40 -24 13 27\n",
    "rows.csv": '\ufeff"wind.speed", camera.position ,sea.repeat,objects.a.category,\r\n'
    '6,"[0, 4, 0]",TRUE,"\'raft\'",\r\n\r\n1.200e1,,false,life boat,\r\n,,,,\r\n',
    "41010w2000.txt": "YYYY MM DD hh .05 .10 .15\n2000 01 01 00 .00 3.00 2.00\n",
    "hull.obj": "v -1 -1 -3\nv 1 -1 -3\nv 0 1 3\nf 1 2 3\n",
}
# For the keys and formats that no built-in scene uses.
FURTHER_SCENES = {
    "spectra.toml": """sea = { depth = 30, seed = -7 }
waves.a = { type = "phillips", from = 40 }
waves.b = { type = "tma", spreading = "hasselmann" }
waves.c = { type = "pierson-moskowitz", height = 1, spreading = "mitsuyasu" }
waves.d = { type = "buoy", file = "41010w2000.txt", spreading = "cos2" }
waves.e = { type = "gerstner-fan", height = 0.5 }
""",
    "tracked.toml": """extends = "swell"
camera = { file = "track.chan", rotation_order = "ZXY", shift = [0.1, 0.05] }
[objects.a]
mesh = "hull.obj"
bow = 90
position = [{ frame = 1, value = [0, 0, 0] }, { frame = 90, value = [9, 0, 4] }]
""",
}
# With no horizontal displacement, waves have no second-order term.
LINEAR = "--set sea.choppiness=0"
VIEWS = "beauty normal depth height foam jacobian wireframe lod tiles id"
# In order, since some read what others wrote.
COMMAND_LINES = [
    *(f"render classic {TINY} --view {view} -o view.png" for view in VIEWS.split()),
    *(f"render classic {TINY} -o {name}" for name in ("a/", "b/%04d.png", "c/#.exr", "a.mp4", "a.webm", "a.mov")),
    *(f"bake classic -q -f 1 --backend cpu --mesh 9,2 -o a.{ending}" for ending in ("obj", "gltf", "glb")),
    "bake open-sea -q -f 1 --backend cpu --set sea.resolution=32 --maps displacement,normal,foam,velocity --maps foam",
    f"render classic {TINY} --aov depth,normal,position,motion,foam,id --encoder cpu --threads 1",
    f"render classic {TINY} -o ignored.png -o - --set render.shutter=0.5 --set camera.file=track.chan -f 500",
    f"render classic {TINY} -o a/ --check",
    f"render classic {TINY} -o a/ --check -f 1-2",
    f"render classic {TINY} -o a/ --skip-existing --shard 1/2 -f 1-2",
    f"render classic {TINY} -o a/ --skip-existing --set sea.seed=2",
    f"render classic {TINY} --set wind.speed=99",
    f"render classic {TINY} --no-such-option",
    "render classic -q --backend cuda --device 9999",
    "render missing.toml",
    "compare a/classic.0001.png b/0001.png",
    "compare a/classic.0001.png view.png --min-psnr 60 -o maps",
    "compare a b -f 1",
    "info classic --backend cpu --plot a.svg",
    *(f"info classic --backend cpu -s {size}" for size in ("720p", "1080p", "4k", "8k")),
    *(
        "presets",
        "presets boat",
        "devices",
        "--help",
        "-h",
        "--version",
        "--man-page",
        "--bash-completion",
        "",
        "paint",
    ),
]


def fields(value, path=""):
    """The path and the type of each value in a JSON document."""
    if isinstance(value, dict):
        return {field for name, inner in value.items() for field in fields(inner, f"{path}.{name}")}
    if isinstance(value, list):
        return {f"{path}: list"} | {field for item in value for field in fields(item, f"{path}[]")}
    kinds = {bool: "flag", str: "text", int: "number", float: "number"}
    return set() if value is None else {f"{path}: {kinds[type(value)]}"}


class Observer:
    def __init__(self, program, folder):
        self.program = Path(program).resolve()
        self.folder = Path(folder)
        for name, text in FILES.items():
            (self.folder / name).write_bytes(text.encode())

    def run(self, line):
        words = [self.program, *shlex.split(line)]
        return subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)

    def output(self, line):
        result = self.run(line)
        assert result.returncode == 0, f"{line}: {result.stderr}"
        return result.stdout

    def read(self, name):
        return json.loads((self.folder / name).read_text())

    def has_gpu(self):
        return json.loads(self.output("devices --json"))["cuda"]["available"]

    def options(self):
        commands = re.findall(r"^  spindrift ([a-z]+)", self.output("--help"), re.MULTILINE)
        pattern = re.compile(r"^ +(?:(-\w), )?(--[\w-]+)( \S)?", re.MULTILINE)
        return sorted(
            f"{command} {name}{' VALUE' if value else ''}"
            for command in commands
            for short, long, value in pattern.findall(self.output(f"{command} --help"))
            for name in (short, long)
            if name
        )

    def keys(self):
        """For each key, and each type that it belongs to: its default, its range, its words, and if it can be keyed."""
        keys = {}
        for line in self.output("presets --keys").splitlines():
            if line.startswith("## "):
                table = line[4:-1]
            if not line.startswith("| `"):
                continue
            name, default, allowed, meaning = (cell.strip(" `") for cell in line.split("|")[1:5])
            types = re.findall(r"`([\w-]+)`", meaning.split(".")[0]) if meaning.startswith("For `") else ["any"]
            bounds = re.search(r"from (\S+) to ([\d.e+-]+)", allowed)
            for owner in types:
                keys[f"{table}.{name} ({owner})"] = {
                    "default": default,
                    "range": bounds and [float(bound) for bound in bounds.groups()],
                    "words": re.findall(r'"([^"]+)"', allowed) if "one of" in allowed else [],
                    "keyed": "Can be keyed" in meaning,
                }
        return keys

    def statuses(self):
        return {line: self.run(line).returncode for line in COMMAND_LINES}

    def preview_documents(self):
        words = [self.program, *shlex.split("preview classic -q -s 32x18 --port 0 --backend cpu")]
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            address = server.stdout.readline().strip()
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

            def post(route, **request):
                try:
                    return opener.open(address + route, json.dumps({"base": "", "edits": [], **request}).encode())
                except urllib.error.HTTPError as refusal:
                    return refusal

            try:
                frame = post("frame", view="beauty", frame=1, width=0)
                refused = post("scene", edits=[{"table": "wind", "key": "speed", "value": 99}])
                documents = {
                    "GET /": {str(opener.open(address).status): True},
                    "POST /scene": json.load(post("scene")),
                    "POST /scene, refused": {str(refused.status): json.load(refused)},
                    "POST /frame": {frame.headers["Content-Type"]: json.loads(frame.headers["Spindrift-Camera"])},
                }
            finally:
                server.terminate()
        return documents | {"SIGTERM": {str(server.returncode): True}}

    def json_fields(self):
        self.output(f"render buoy {TINY} --vary rows.csv -o one.png --metadata m.json --labels l.json")
        self.output(f"render buoy {TINY} -o two.png -s 16x8")
        self.output("bake loop -q -f 1 --backend cpu --set sea.resolution=32 --maps foam,normal --mesh 9,2 -o t.exr")
        buoy = "--set waves.b.type=buoy --set waves.b.file=41010w2000.txt"
        lines = {
            "info": f"info open-sea {TINY} {buoy}",
            "bench": f"bench classic {TINY} --sizes 16x8 --resolutions 32",
            "compare, equal": "compare one.png one.png",
            "compare, unequal": "compare one.png two.png",
            "devices": "devices",
        }
        if self.has_gpu():
            lines |= {"GPU compare": "compare classic -s 32x18", "GPU devices": "devices"}
        documents = {name: json.loads(self.run(f"{line} --json").stdout) for name, line in lines.items()}
        del documents["devices"]["cuda"]["devices"], documents["devices"]["cuda"]["reason"]
        documents |= {"metadata": self.read("m.json"), "labels": self.read("l.json"), "bake": self.read("t.json")}
        columns = self.output("probe classic -q -f 1 --backend cpu").splitlines()[0].split(",")
        documents["probe"] = {f"{index} {name}": 0 for index, name in enumerate(columns)}
        return {name: sorted(fields(document)) for name, document in (documents | self.preview_documents()).items()}

    def scene_texts(self):
        names = [line.split()[0] for line in self.output("presets").splitlines()]
        return {name: self.output(f"presets {name}") for name in names} | FURTHER_SCENES

    def shot(self, name):
        metadata = self.read(name)
        return {
            "time": metadata["time"],
            "height": metadata["sea"]["significant_height"],
            "intrinsics": metadata["camera"]["intrinsics"],
            "camera": metadata["camera"]["camera_to_world"][:3],
            "objects": {one["name"]: one["object_to_world"][:3] for one in metadata["objects"]},
        }

    def table(self):
        self.output("render classic -q -s 32x18 --backend cpu --vary rows.csv --metadata row.#.json")
        rows = [self.read(path.name) for path in sorted(self.folder.glob("row.*.json"))]
        return [[row["camera"]["position"], row["sea"]["wind_speed"], row["objects"][0]["category"]] for row in rows]

    def motion(self, scene, options=""):
        """The water's height, normal and velocity about the origin and off any shore, and the camera and the poses."""
        common = f"{scene} -q -f 1,100 --backend cpu {options}"
        table = csv.reader(self.output(f"probe {common} --grid=-61,-83,130,4 --grid=-90,-290,400,3").splitlines()[1:])
        self.output(f"render {common} -s 32x18 --view id --metadata shot.#.json")
        return {
            "water": [[round(float(cell), 4) for cell in row[4:11] if cell] for row in table],
            "shots": [self.shot("shot.1.json"), self.shot("shot.100.json")],
        }


def write_record(path, sections):
    """With one line for each entry, so that a difference can be read."""
    blocks = [
        f"{json.dumps(title)}: {{\n"
        + ",\n".join(f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in entries.items())
        + "\n}"
        for title, entries in sections.items()
    ]
    path.write_text("{\n" + ",\n".join(blocks) + "\n}\n")


def record(program, destination):
    with tempfile.TemporaryDirectory() as folder:
        observer = Observer(program, folder)
        texts = observer.scene_texts()
        for name, text in FURTHER_SCENES.items():
            (observer.folder / name).write_text(text)
        interface = {"commands": {"options": observer.options()}, "keys": observer.keys()}
        interface |= {"statuses": observer.statuses(), "fields": observer.json_fields()}
        write_record(
            destination / "interface.json", interface | {"scenes": texts, "tables": {"rows": observer.table()}}
        )
        write_record(destination / "motion.json", {name: observer.motion(name) for name in texts})
        write_record(destination / "linear.json", {name: observer.motion(name, LINEAR) for name in texts})


if __name__ == "__main__":
    record(sys.argv[1], Path(sys.argv[2]))
