"""Read a YAML file into a model, so that every error names the file, the line and the cause."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import yaml
from packaging.utils import canonicalize_name
from pydantic import PrivateAttr, ValidationError

from harness.errors import InputError
from harness.model.fields import Section
from harness.text_file import read_text

MAX_BYTES = 1_000_000
MAX_VALUES = 100_000
MAX_DEPTH = 20

Key = tuple[str | int, ...]


def nearest(word: str, known: Iterable[str]) -> str:
    matches = difflib.get_close_matches(word, list(known), n=1)
    return f"Did you mean {matches[0]}?" if matches else ""


@dataclass
class Origin:
    """The line on which each value of a file stands."""

    path: Path
    lines: dict[Key, int] = field(default_factory=dict)

    def error(self, key: Key, cause: str, hint: str = "") -> InputError:
        key = _normalised(key)
        while key and key not in self.lines:
            key = key[:-1]
        return InputError(f"{self.path}:{self.lines.get(key, 1)}: {cause}", hint=hint)

    def read(self, node: yaml.Node, key: Key = ()) -> object:
        """Scalars stay text, so that an unquoted 3.10 is not the number 3.1."""
        self.lines.setdefault(_normalised(key), node.start_mark.line + 1)
        if len(self.lines) > MAX_VALUES or len(key) > MAX_DEPTH:
            raise self.error(key, f"more than {MAX_VALUES:,} values or {MAX_DEPTH} levels")
        if isinstance(node, yaml.ScalarNode):
            return node.value.strip()
        if isinstance(node, yaml.SequenceNode):
            return [self.read(item, (*key, position)) for position, item in enumerate(node.value)]
        mapping = {}
        for name, value in node.value:
            child = (*key, str(name.value).strip())
            first = self.lines.get(_normalised(child))
            self.lines[_normalised(child)] = name.start_mark.line + 1
            if first:
                raise self.error(child, f"{child[-1]} is given twice; it is also on line {first}")
            if value.tag != "tag:yaml.org,2002:null":
                mapping[child[-1]] = self.read(value, child)
            elif key:
                mapping[child[-1]] = None
        return mapping


def _normalised(key: Key) -> Key:
    return tuple(canonicalize_name(part) if isinstance(part, str) else part for part in key)


class Document(Section):
    """A whole file, which remembers the line of each value for later errors."""

    _origin: Origin = PrivateAttr()

    @property
    def origin(self) -> Origin:
        return self._origin

    @classmethod
    def load(cls, path: Path) -> Self:
        origin = Origin(path)
        try:
            document = cls.model_validate(origin.read(_parse(path)))
        except ValidationError as error:
            raise cls._explain(error, origin) from None
        document._origin = origin
        return document

    @classmethod
    def _explain(cls, error: ValidationError, origin: Origin) -> InputError:
        # A misspelt key is also a missing one; the spelling is the cause.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        key = tuple(part for part in fault["loc"] if part != "[key]")
        name = ".".join(part for part in key if isinstance(part, str)) or "the file"
        if fault["type"] == "extra_forbidden":
            schema = cls.model_json_schema()
            known = [k for part in (schema, *schema["$defs"].values()) for k in part.get("properties", ())]
            return origin.error(key, f"unknown key {name}", nearest(str(key[-1]), known))
        if fault["type"] == "missing" or fault["input"] is None:
            return origin.error(key, f"{name} is missing")
        cause = {
            "tuple_type": "expected a list, such as [a, b]",
            "dict_type": "expected lines of `key: value`",
            "model_type": "expected lines of `key: value`",
            "date_from_datetime_parsing": "expected a date such as 2023-07-10",
            "string_type": "expected text; put it in quotes if it holds a colon or a bracket",
        }.get(fault["type"], fault["msg"].removeprefix("Value error, "))
        return origin.error(key, f"{name}: {cause}")


def _parse(path: Path) -> yaml.Node:
    # Blanks at the end of a line would be kept in folded text, and a tab there is refused.
    text = "\n".join(line.rstrip() for line in read_text(path, limit=MAX_BYTES).split("\n"))
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    try:
        node: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = "Indent with spaces, and quote text that holds a colon or a bracket."
        raise InputError(f"{path}:{line}: not valid YAML: {error.problem}", hint=hint) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InputError(f"{path}:{line}: {error.reason}", hint="Save the file as UTF-8 text.") from None
    except RecursionError:
        raise InputError(f"{path}: more than {MAX_DEPTH} levels") from None
    if node is None:
        raise InputError(f"{path}:1: the file is empty")
    return node
