"""Turns the value of a keyword into what the field of that name takes."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from isolens.errors import UsageError

type FieldValue = bool | float | str | list[float] | list[str] | None


@dataclass(frozen=True)
class Field:
    """A row of the native tables. `form` shows how the flag's value is written, such as X,Y,Z."""

    name: str
    form: str
    help: str
    is_per_item: bool = False
    is_list: bool = False
    is_for_pictures: bool = False

    @property
    def keyword(self) -> str:
        return self.name.replace("-", "_")

    @property
    def takes_numbers(self) -> bool:
        return "COLOUR" not in self.form and ("," in self.form or self.form in ("WxH", "XxYxZ"))

    @property
    def takes_points(self) -> bool:
        return self.form.startswith(("X,Y,Z,", "X0,"))


def to_plain(keyword: str, value: Any) -> Any:
    """Gives None, a bool, a number, a text or nested lists of these."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        value = os.fsdecode(value)
    if isinstance(value, str) and any("\ud800" <= letter <= "\udfff" or letter == "\0" for letter in value):
        raise UsageError(f"{keyword}: {value!r} is not valid text")
    if isinstance(value, int) and abs(value) > 2**63:
        raise UsageError(f"{keyword}: the number is too large")
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
        return [to_plain(keyword, part) for part in value]
    raise TypeError(f"{keyword}: expected a number, a text or a list of them, but got {type(value).__name__}")


def with_whole_numbers(value: Any) -> Any:
    """Fields hold every number as a float, but a size or a count reads better as an int."""
    if isinstance(value, list):
        return [with_whole_numbers(part) for part in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value


def to_text(value: Any, separator: str = ",") -> str:
    """Writes a plain value as its flag takes it."""
    if isinstance(value, list):
        return separator.join(to_text(part, separator) for part in value)
    return str(value).lower() if value is None or isinstance(value, bool) else str(with_whole_numbers(value))


def _are_numbers(value: Any) -> bool:
    return isinstance(value, list) and all(type(part) in (int, float) for part in value)


def _to_colour(keyword: str, value: Any) -> Any:
    """Three numbers are red, green and blue, as matplotlib gives them."""
    if not _are_numbers(value):
        return value
    if len(value) != 3 or not all(0 <= part <= 1 for part in value):
        raise UsageError(f"{keyword}: expected three numbers from 0 to 1, '#rrggbb' or a name, but got {value}")
    return "#" + "".join(f"{round(255 * part):02x}" for part in value)


def _as_one_value(field: Field, value: list[Any]) -> FieldValue:
    """Gives None unless the list is one value of the field, rather than a value for each item."""
    rows = [part for part in value if isinstance(part, list) and len(part) == 3]
    if field.form == "COLOUR" and _are_numbers(value):
        return str(_to_colour(field.keyword, value))
    if field.takes_numbers and _are_numbers(value):
        return [float(part) for part in value]
    if field.takes_points and rows == value and all(map(_are_numbers, rows)):
        return [float(part) for row in rows for part in row]
    if field.name == "transfer" and rows == value and _are_numbers([row[0] for row in rows]):
        return ",".join(to_text([level, _to_colour("transfer", colour), alpha], ":") for level, colour, alpha in rows)
    return None


def _to_field_value(field: Field, value: Any) -> FieldValue:
    if not isinstance(value, list):
        return float(value) if type(value) is int else value
    return (_as_one_value(field, value) or to_text(value)) if value else None


def _keyframe_text(seconds: Any, settings: Any) -> str:
    """A dictionary in place of a value gives some items their own, by their indices."""
    if not isinstance(settings, Mapping):
        raise TypeError(f"keyframe: expected a dictionary of settings at {seconds} s, but got {settings!r}")
    words = []
    for name, given in settings.items():
        for index, one in given.items() if isinstance(given, Mapping) else [(None, given)]:
            value = to_plain("keyframe", one)
            if isinstance(value, list) and name in ("colour", "color", "transfer"):
                value = _as_one_value(Field(name, "COLOUR" if name != "transfer" else "", ""), value) or value
            words.append(f"{name}{'' if index is None else f'[{index}]'}={to_text(value)}")
    return f"{to_text(to_plain('keyframe', seconds))}: {' '.join(words)}"


def to_field_values(field: Field, given: Any) -> list[FieldValue]:
    """Gives one value, or one for each item: what repeating the flag would."""
    keyword = field.keyword
    if field.name == "keyframe" and isinstance(given, Mapping):
        given = [_keyframe_text(seconds, settings) for seconds, settings in given.items()]
    if field.is_list and isinstance(given, Mapping):
        pairs = [(to_plain(keyword, label), to_plain(keyword, part)) for label, part in given.items()]
        is_colour = "COLOUR" in field.form
        given = [to_text([label, _to_colour(keyword, part) if is_colour else part], "=") for label, part in pairs]
    value = to_plain(keyword, given)
    if isinstance(value, list) and value and (field.is_list or field.is_per_item) and not _as_one_value(field, value):
        return [_to_field_value(field, part) for part in value]
    return [_to_field_value(field, value)]


def to_number(argument: str, value: Any) -> float:
    """Takes any number, such as NumPy's or a tensor of one element."""
    number = to_plain(argument, value)
    if type(number) not in (int, float):
        raise TypeError(f"{argument}: expected a number, but got {value!r}")
    return float(number)
