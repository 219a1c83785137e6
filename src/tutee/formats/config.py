"""YAML and JSON files that people type, checked against a pydantic model."""

import io
import json
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError

from tutee.errors import BadInput
from tutee.formats.files import parsing, reading, write_whole

Model = TypeVar("Model", bound=BaseModel)

_MOST_BYTES = 1_000_000
_DEEPEST = 40
_MOST_FAULTS_LISTED = 5


class Config(BaseModel):
    """The base for the schema of a typed file."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        str_strip_whitespace=True,
    )


def read_config(path: Path | str, model: type[Model]) -> Model:
    """An unknown key is an error that suggests the right one."""
    return check_config(Path(path), read_mapping(Path(path)), model)


def read_mapping(path: Path, most_mb: int = 1) -> dict[str, Any]:
    with reading(path, "YAML or JSON text"):
        if path.stat().st_size > most_mb * _MOST_BYTES:
            message = f"{path} is over the limit of {most_mb} MB for a settings file."
            raise BadInput("too_large", message)
        parse = _parse_json if path.suffix.lower() == ".json" else parse_yaml
        content = parse(path, path.read_bytes())
    if content is None:
        raise BadInput("empty_file", f"{path} is empty: it holds no settings.")
    if not isinstance(content, dict):
        raise BadInput("bad_config", f"{path} must hold `key: value` lines at its top level.")
    return content


def parse_yaml(source: Path | str, text: str | bytes) -> Any:
    """YAML 1.2, which reads 045 as 45 and `no` as a word, and refuses a repeated key."""
    with parsing(source, "YAML"):
        try:
            yaml = YAML(typ="safe", pure=True)
            yaml.max_depth = _DEEPEST
            yaml.composer.warn_double_anchors = False  # YAML allows them
            nodes = list(yaml.compose_all(text))
            _check_expansion(source, nodes)
            documents = map(yaml.constructor.construct_document, nodes)
            content, *others = [part for part in documents if part is not None] or [None]
        except MarkedYAMLError as error:
            mark = error.problem_mark
            message = f"{source}, line {mark.line + 1}: {error.problem}."
            if "\N{NO-BREAK SPACE}" in (getattr(mark, "buffer", None) or ""):
                message += " The file has no-break spaces: replace them with plain ones."
            raise BadInput("bad_config", message) from error
    if others:
        raise BadInput("bad_config", f"{source} holds several YAML documents. Keep one.")
    return content


def write_yaml(path: Path, content: Mapping[str, Any]) -> None:
    yaml, text = YAML(typ="safe", pure=True), io.BytesIO()
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.dump(content, text)
    write_whole(path, text.getvalue())


def check_config(path: Path, content: dict[str, Any], model: type[Model]) -> Model:
    try:
        return model.model_validate(content, extra="forbid")
    except ValidationError as error:
        # A misspelt key also shows as a missing one; the misspelling is the cause.
        faults = sorted(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        reason = "unknown_key" if faults[0]["type"] == "extra_forbidden" else "bad_config"
        listed = " ".join(_explain(fault, model) for fault in faults[:_MOST_FAULTS_LISTED])
        raise BadInput(reason, f"{path}: {listed}") from error


def _check_expansion(source: Path | str, nodes: list[Any]) -> None:
    """A few lines of aliases can stand for billions of values, or hold themselves."""
    reached = [*nodes]
    for node in reached:
        if node.id != "scalar":
            reached += chain.from_iterable(node.value) if node.id == "mapping" else node.value
        if len(reached) > _MOST_BYTES:
            raise BadInput("too_large", f"The aliases of {source} stand for over a million values.")


def _parse_json(source: Path | str, text: bytes) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise BadInput("bad_config", f"{source}, line {error.lineno}: {error.msg}.") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content: dict[str, Any] = {}
    for key, value in pairs:
        if key in content:
            raise ValueError(f"the key {key!r} appears twice")
        content[key] = value
    return content


def _explain(fault: Mapping[str, Any], model: type[BaseModel]) -> str:
    place = fault["loc"]
    if fault["type"] == "extra_forbidden":
        key, keys = str(place[-1]), _keys_at(model, place[:-1])
        close = [known for known in keys if known.startswith(key.lower())]
        close = close or get_close_matches(key.lower(), keys, 1, cutoff=0.5)
        guess = f" Did you mean {close[0]!r}?" if close else ""
        inside = f" in {_words(place[:-1])}" if place[:-1] else ""
        return f"Unknown key {key!r}{inside}.{guess} Known: {', '.join(keys)}."
    if fault["type"] == "missing":
        return f"{_words(place)} is missing."
    problem = fault["msg"].removeprefix("Value error, ").rstrip(".")
    given = fault["input"]
    shown = f" (it is {given!r:.60})" if isinstance(given, str | int | float | None) else ""
    return f"{_words(place)}: {problem}{shown}." if place else f"{problem}."


def _words(place: tuple[str | int, ...]) -> str:
    return ", ".join(f"item {step + 1}" if isinstance(step, int) else step for step in place)


def _keys_at(model: type[BaseModel], place: tuple[str | int, ...]) -> list[str]:
    fields = _fields_of(model)
    for step in place:
        if isinstance(step, str) and step in fields:
            fields = _fields_of(fields[step])
    return list(fields)


def _fields_of(annotation: Any) -> dict[str, Any]:
    return {
        field.alias or name: field.annotation
        for model in _models_in(annotation)
        for name, field in model.model_fields.items()
    }


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    for argument in get_args(annotation):
        yield from _models_in(argument)
    if hasattr(annotation, "model_fields"):
        yield annotation
