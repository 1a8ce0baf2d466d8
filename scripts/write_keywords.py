"""Prints src/python/isolens/keywords.py, from the tables of the module that Python finds.

usage: PYTHONPATH=build/daily/python build/environments/python/bin/python scripts/write_keywords.py
"""

import textwrap

from isolens._settings import KEYWORDS, Takes
from isolens._values import Field

HEAD = '''"""The keywords that isolens takes, with their types. Each is the flag of that name, which `isolens help` describes."""

# scripts/write_keywords.py makes this file.
# fmt: off
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol, SupportsFloat, TypedDict

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class SupportsDLPack(Protocol):
    """An array of any library, on the host or a GPU."""

    def __dlpack_device__(self) -> Any: ...


type File = str | os.PathLike[str]
type Source = File | Sequence[File] | ArrayLike | SupportsDLPack
type Number = SupportsFloat | str | None
type Numbers = Sequence[Any] | SupportsDLPack | str | None
type Colour = str | Sequence[float]
type Each[Value] = Value | Sequence[Value]'''

TAIL = '''class SettingKeywords(SurfaceKeywords, PictureKeywords, total=False):
    """What `Scene.set` and `Viewer.set` take."""


class MeshKeywords(ReadKeywords, BackendKeywords, MoreVolumes, SurfaceKeywords, total=False):
    """What `mesh` and `labels` take."""


class SceneKeywords(MeshKeywords, PictureKeywords, total=False):
    """What `Scene`, `render` and `view` take."""'''

GROUPS = {
    Takes.READING: ("ReadKeywords", "How a source is read."),
    Takes.BACKEND: ("BackendKeywords", "Where the kernels run."),
    Takes.MORE_VOLUMES: ("MoreVolumes", "Further volumes of the scene."),
    Takes.SURFACES: ("SurfaceKeywords", "The settings that reach a mesh."),
    Takes.PICTURES: ("PictureKeywords", "The settings that only change the picture."),
}

PLAIN_TYPES = {
    "": "bool",
    "true|false": "bool",
    "COLOUR": "Colour",
    "FILE": "File",
    "SOURCE": "Source",
    **dict.fromkeys(("TEXT", "ORDER", "UNIT", "TYPE"), "str | None"),
    **dict.fromkeys(("NAME", "ID"), "str | int | None"),
    "LIST": "str | int | Sequence[str | int] | None",
    "N|auto": 'int | Literal["auto"] | None',
    "all|LIST": "str | Sequence[File]",
}


def type_of(field: Field) -> str:
    """The form in which the flag is written says what the keyword takes."""
    if field.is_list or field.name == "keyframe":
        return "Mapping[Any, Any] | Each[str | float]"
    if field.form in PLAIN_TYPES:
        one = PLAIN_TYPES[field.form]
    elif "|" in field.form and field.form.islower():
        one = "Literal[" + ", ".join(f'"{choice}"' for choice in field.form.split("|")) + "] | None"
    else:
        one = "Numbers" if "," in field.form or field.takes_numbers else "Number"
    return f"Each[{one}]" if field.is_per_item else "Numbers | float" if field.name == "spacing" else one


def describe(group: Takes) -> str:
    """Gives the class of one group."""
    name, summary = GROUPS[group]
    lines = [f"class {name}(TypedDict, total=False):", f'    """{summary}"""', ""]
    for keyword, (own_group, field) in KEYWORDS.items():
        if own_group is group:
            form = f"{field.form}. " if field.takes_numbers else ""
            lines.append(f"    {keyword}: {type_of(field)}")
            lines += textwrap.wrap(f'"""{form}{field.help}"""', 120, initial_indent="    ", subsequent_indent="    ")
    return "\n".join(lines)


print(HEAD, *map(describe, GROUPS), TAIL, sep="\n\n\n")
