"""Runs the cases in FOLDER/commands with a release's program, and keeps what it gave in FOLDER/recorded.

usage: record_commands.py PROGRAM FOLDER

Each file in FOLDER/commands is a topic, and has these kinds of line:

    NAME = WORDS            Lets later lines write $NAME for the words. shared.txt serves every topic.
    [name]                  Starts a case. Its commands run in turn, in a fresh copy of FOLDER/inputs.
    isolens WORDS           A command that must succeed.
    N: isolens WORDS        A command that must exit with N.
    varies KEY...           In this case the keys must be there, but may have any value.
    within AMOUNT KEY...    In this case the numbers under the keys may be off by so much.
    says TEXT               The command above must print this on stderr.
    or JSON                 A later release may accept the command above, but only with this answer.

A line that starts with a space continues the one before.
"""

import io
import json
import os
import re
import shlex
import shutil
import string
import subprocess
import sys
import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import Any

Json = dict[str, Any]

COMMANDS = ("info", "mesh", "render", "test", "fit", "bench", "doctor", "manual")


def read_cases(path: Path, macros: dict[str, str]) -> list[Json]:
    cases: list[Json] = []
    for written in re.sub(r"\n +", " ", path.read_text()).splitlines():
        if not written or written.startswith("#"):
            continue
        line = string.Template(written).substitute(macros)
        first, _, rest = line.partition(" ")
        if rest.startswith("= "):
            macros[first] = rest[2:]
        elif first.startswith("["):
            cases.append({"name": line.strip("[]"), "leeway": {}, "steps": []})
        elif command := re.fullmatch(r"(?:(\d): )?isolens(.*)", line):
            cases[-1]["steps"].append({"command": command[2].strip(), "exit_code": int(command[1] or 0)})
        elif first == "varies":
            cases[-1]["leeway"] |= dict.fromkeys(rest.split())
        elif first == "within":
            amount, *keys = rest.split()
            cases[-1]["leeway"] |= dict.fromkeys(keys, float(amount))
        elif first == "says":
            cases[-1]["steps"][-1]["says"] = rest
        elif first == "or":
            cases[-1]["steps"][-1]["or_answer"] = json.loads(rest)
        else:
            sys.exit(f"{path}: this line is of no known kind: {line}")
    return cases


def contents_of(folder: Path) -> dict[str, bytes]:
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}


def scene_in(name: str, content: bytes) -> Any:
    if name.endswith(".json"):
        return json.loads(content)
    start = content.find(b'{\n  "format": "isolens scene"')
    return json.JSONDecoder().raw_decode(content[start:].decode(errors="replace"))[0] if start >= 0 else None


def without_varying(value: Any, leeway: Json) -> Any:
    """Timings and facts about the host must not end up in a recording."""
    if isinstance(value, list):
        return [without_varying(item, leeway) for item in value]
    if isinstance(value, dict):
        return {k: "(varies)" if leeway.get(k, 0) is None else without_varying(v, leeway) for k, v in value.items()}
    return value


class Recorder:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program = program
        self.folder = folder
        self.copies: dict[bytes, str] = {}

    def run(self, words: list[str], work: Path) -> subprocess.CompletedProcess[str]:
        """Keep this in step with Sandbox::run in sandbox.cpp."""
        home = str(work.parent)
        variables = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
        variables |= {"HOME": home, "XDG_RUNTIME_DIR": home, "XDG_STATE_HOME": f"{home}/state"}
        variables["PATH"] = f"{Path(__file__).resolve().parent / 'tools'}:{variables['PATH']}"
        place = 1 if words and words[0] in COMMANDS else 0
        backend = [] if words[:1] == ["manual"] else ["--backend", "cpu"]
        command = [str(self.program), *words[:place], *backend, *words[place:]]
        return subprocess.run(command, cwd=work, env=variables, capture_output=True, text=True, check=False)

    def has_several_frames(self, volume: Json, work: Path, folder: Path) -> bool:
        flags = [f"--{key.replace('_', '-')}={value}" for key, value in volume.get("options", {}).items()]
        source = volume.get("sample") or str(folder / volume["path"])
        return bool(json.loads(self.run(["info", source, "--json", *flags], work).stdout)["frames"] > 1)

    def describe(self, name: str, content: bytes, work: Path, stem: str) -> Json:
        suffix = Path(name).suffix
        if suffix == ".csv":
            return {"rows": content.decode().splitlines()}
        if suffix == ".xml":
            return {"holds": re.split(r' time="[^"]*"', content.decode())}
        if suffix == ".html":
            return {"holds": re.findall(r"<h1>.*?</h1>|data:image/png;base64,", content.decode())}
        if suffix == ".npz":
            # A zip file also holds the time at which it was written.
            members = zipfile.ZipFile(io.BytesIO(content)).infolist()
            return {"members": [{"name": one.filename, "bytes": one.file_size, "crc32": one.CRC} for one in members]}
        if suffix not in (".png", ".json"):
            return {"bytes": len(content), "crc32": zlib.crc32(content)}
        copy = self.copies.setdefault(content, f"{stem}-{zlib.crc32(content):08x}{suffix}")
        target = self.folder / "recorded" / copy
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
        scene = scene_in(name, content)
        if scene is None:
            return {"copy": copy}
        series = [self.has_several_frames(volume, work, (work / name).parent) for volume in scene["volumes"]]
        return {"copy": copy, "is_series": series}

    def record_step(self, step: Json, leeway: Json, work: Path, stem: str) -> None:
        step["arguments"] = words = shlex.split(step.pop("command"))
        before = contents_of(work)
        result = self.run(words, work)
        if result.returncode != step["exit_code"] or step.get("says", "") not in result.stderr:
            raise RuntimeError(f"isolens {shlex.join(words)}\nexited with {result.returncode}: {result.stderr}")
        if "--json" in words:
            step["answer"] = without_varying(json.loads(result.stdout or "null"), leeway)
        after = contents_of(work)
        step["removed"] = [name for name in before if name not in after]
        changed = {name: content for name, content in after.items() if before.get(name) != content}
        step["written"] = {name: self.describe(name, content, work, stem) for name, content in changed.items()}

    def record_case(self, case: Json, topic: str) -> None:
        with tempfile.TemporaryDirectory() as home:
            work = Path(home, "work")
            shutil.copytree(self.folder / "inputs", work)
            shutil.copytree(self.folder / "window" / "state", Path(home, "state", "isolens"))
            for step in case["steps"]:
                self.record_step(step, case["leeway"], work, f"{topic}/{case['name']}")

    def flags(self) -> dict[str, list[str]]:
        """Those that each command's help lists. The window's command has no name."""
        found = {}
        for command in ("", *COMMANDS):
            text = subprocess.check_output([self.program, *command.split(), "--help"], text=True)
            starts = re.findall(r"^ {2,10}(-[-\w]+(?:, +-[-\w]+)*)", text, re.MULTILINE)
            found[command] = sorted({flag for start in starts for flag in re.split(", +", start)})
        return found


def write_json(path: Path, items: list[Json]) -> None:
    """With a line for each item, which keeps the file small and its differences readable."""
    path.write_text("[\n" + ",\n".join(json.dumps(item, separators=(",", ":")) for item in items) + "\n]\n")


def main() -> None:
    program, folder = (Path(word).resolve() for word in sys.argv[1:])
    shutil.rmtree(folder / "recorded", ignore_errors=True)
    (folder / "recorded").mkdir()
    recorder = Recorder(program, folder)
    write_json(folder / "flags.json", [{"command": name, "flags": flags} for name, flags in recorder.flags().items()])
    shared = folder / "commands" / "shared.txt"
    macros: dict[str, str] = {}
    read_cases(shared, macros)
    failures = []
    for path in sorted(set(shared.parent.glob("*.txt")) - {shared}):
        cases = read_cases(path, dict(macros))
        for case in cases:
            try:
                recorder.record_case(case, path.stem)
            except RuntimeError as error:
                failures.append(f"{path.name}, [{case['name']}]: {error}")
        write_json(folder / "recorded" / f"{path.stem}.json", cases)
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main()
