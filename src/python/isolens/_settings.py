"""Sorts keywords by what they are for. Their names come from the same tables as the flags do."""

import difflib
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Flag, auto
from typing import Any

from isolens import _native
from isolens._runtime import checked_path
from isolens._values import Field, FieldValue, to_field_values, to_plain, to_text


class Takes(Flag):
    """The groups of keywords that a function takes."""

    READING = auto()
    BACKEND = auto()
    MORE_VOLUMES = auto()
    SURFACES = auto()
    PICTURES = auto()
    SETTINGS = SURFACES | PICTURES
    ALL = READING | BACKEND | MORE_VOLUMES | SETTINGS


def _list_keywords() -> dict[str, tuple[Takes, Field]]:
    rows = [(Takes.READING, Field(*flag)) for flag in _native.read_flags()]
    rows += [(Takes.BACKEND, Field(*flag)) for flag in _native.backend_flags()]
    rows += [
        (Takes.MORE_VOLUMES, Field("allow-network", "", "Let a stored scene fetch the URLs that it names.")),
        (Takes.MORE_VOLUMES, Field("add", "SOURCE", "More volumes, with their own surfaces.", True)),
        (Takes.MORE_VOLUMES, Field("colour-from", "SOURCE", "A volume whose values colour the surfaces.")),
        (Takes.MORE_VOLUMES, Field("colour-array", "NAME", "Another field of the source that colours the surfaces.")),
        (Takes.MORE_VOLUMES, Field("model", "SOURCE", "An atomic model, in PDB or mmCIF.")),
        (Takes.MORE_VOLUMES, Field("overlay", "SOURCE", "A volume to lay over the slices as a heat map.")),
        (Takes.SURFACES, Field("label-names", "FILE", "A table of the labels' names and colours.")),
        (Takes.PICTURES, Field("fit", "", "Frame what is drawn, not the grid.")),
    ]
    fields = [Field(*row) for row in _native.scene_fields()]
    rows += [(Takes.PICTURES if one.is_for_pictures else Takes.SURFACES, one) for one in fields]
    return {one.keyword: (group, one) for group, one in rows}


KEYWORDS = _list_keywords()
# Other libraries use these words.
_SYNONYMS = {
    **dict.fromkeys(("isolevel", "isovalue", "iso", "threshold"), "level"),
    **dict.fromkeys(("cmap", "colormap"), "colour_map"),
    **dict.fromkeys(("scale", "voxel_size"), "spacing"),
    "alpha": "opacity",
    "affine": "index_to_world",
}


def find_field(function: str, keyword: str, takes: Takes) -> tuple[Takes, Field]:
    """Takes both spellings of colour."""
    group, found = KEYWORDS.get(keyword.replace("color", "colour"), (Takes(0), None))
    if found and group in takes:
        return group, found
    if found:
        raise TypeError(f"{function} does not take {keyword!r}; render(), view() and Scene() do")
    known = [name for name, (group, _) in KEYWORDS.items() if group in takes]
    nearest = difflib.get_close_matches(_SYNONYMS.get(keyword, keyword), known, 1, cutoff=0.7)
    hint = f"; did you mean {nearest[0]!r}?" if nearest else ""
    raise TypeError(f"{function} got an unexpected keyword argument {keyword!r}{hint}")


@dataclass
class SortedKeywords:
    """The dictionaries go by the names of flags."""

    reading: dict[str, str] = field(default_factory=dict)
    backend: dict[str, str] = field(default_factory=dict)
    settings: dict[str, list[FieldValue]] = field(default_factory=dict)
    more_volumes: list[tuple[str, Any]] = field(default_factory=list)
    fits: bool = False
    allows_network: bool = False


def sort_keywords(function: str, keywords: Mapping[str, Any], takes: Takes) -> SortedKeywords:
    """`function` names the caller in messages."""
    result = SortedKeywords()
    for keyword, value in keywords.items():
        group, found = find_field(function, keyword, takes)
        if found.name == "fit":
            result.fits = bool(to_plain(keyword, value))
        elif found.name == "allow-network":
            result.allows_network = to_plain(keyword, value) is True
        elif group in Takes.SETTINGS and found.name != "label-names":
            result.settings[found.name] = to_field_values(found, value)
        elif value is None:
            continue
        elif group is Takes.MORE_VOLUMES:
            sources = value if found.is_per_item and isinstance(value, list | tuple) else [value]
            result.more_volumes += [(found.keyword, source) for source in sources]
        elif group is Takes.READING:
            separator = {"dims": "x", "sequence": "|"}.get(found.name, ",")
            result.reading[found.name] = to_text(to_plain(keyword, value), separator)
        elif group is Takes.BACKEND:
            result.backend[found.name] = to_text(to_plain(keyword, value))
    if keywords.get("label_names") is not None:
        table = checked_path("label_names", keywords["label_names"])
        result.settings = _native.with_label_table(result.settings, table)
    if any(keyword in ("colour_from", "colour_array") for keyword, _ in result.more_volumes):
        # This fits the colour map again once the levels are known.
        result.settings.setdefault("colour-by", ["volume"])
    return result


def lists_keywords[Function: Callable[..., Any]](takes: Takes) -> Callable[[Function], Function]:
    """Puts the keywords in a function's signature, where `help` and a notebook's completion find them."""

    def decorate(function: Function) -> Function:
        *own, _ = inspect.signature(function).parameters.values()
        shown = [parameter.replace(annotation=parameter.empty) for parameter in own]
        for name, (group, _field) in KEYWORDS.items():
            if group in takes:
                shown.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=...))
        function.__signature__ = inspect.Signature(shown)  # type: ignore[attr-defined]
        return function

    return decorate
