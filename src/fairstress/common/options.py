"""A settings field that carries an `Option` is a flag, a keyword and a key, all at once."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from fairstress.common.errors import InputError, unknown

M = TypeVar("M", bound=BaseModel)

_PLAINER = {
    "missing": "this is required; fill it in",
    "extra_forbidden": "this is not a known field; correct or remove it",
    "string_too_short": "this is empty; fill it in",
}


def faults_in(error: ValidationError) -> Iterator[tuple[tuple[int | str, ...], str]]:
    """Where each fault is and what it is. The value is left out: it may be a secret."""
    for fault in error.errors():
        message = _PLAINER.get(fault["type"]) or fault["msg"].removeprefix("Value error, ")
        yield fault["loc"], message[0].lower() + message[1:]


def from_file(model: type[M], fields: Any, source: object) -> M:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        faults = [
            ": ".join(filter(None, [str(source), ".".join(map(str, place)), message]))
            for place, message in faults_in(error)
        ]
    raise InputError("\n".join(faults))


@dataclass(frozen=True)
class Option:
    help: str
    metavar: str | None = None
    """None for a switch."""
    flags: tuple[str, ...] = ()
    """If not the field's own name."""
    repeated: bool = False
    from_file: bool = False
    """Outside Python, the value is the name of a file that holds the text."""
    has_flag: bool = True
    """False for a keyword and a key that the command line cannot hold."""


class Settings(BaseModel):
    """A new option of a run defaults to None, so that runs stored without it stay the same."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def options(cls) -> dict[str, Option]:
        return {
            name: option
            for name, field in cls.model_fields.items()
            for option in field.metadata
            if isinstance(option, Option)
        }

    @classmethod
    def from_options(cls, options: Mapping[str, Any], among: Collection[str] = ()) -> Self:
        """None means not given. With `among`, any other option is unknown."""
        known = among or cls.options()
        for name in options:
            if name not in known:
                raise unknown("option", name, known)
        return cls._build({name: value for name, value in options.items() if value is not None})

    @classmethod
    def _build(cls, given: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            place, message = next(faults_in(error))
        if not place:
            raise InputError(f"{message}.")
        name = str(place[0])
        value = f" {given[name]!r}" if cls.model_fields[name].repr else ""
        raise InputError(f"Bad {cls.flag(name)}{value}: {message}.")

    @classmethod
    def flag(cls, name: str) -> str:
        if not cls.options()[name].has_flag:
            return name
        flags = cls.options()[name].flags
        return flags[0] if flags else f"--{name.replace('_', '-')}"

    def given(self) -> dict[str, Any]:
        return {n: getattr(self, n) for n in self.options() if n in self.model_fields_set}

    def changed(self, **changes: Any) -> Self:
        return self.from_options(self.given() | changes)

    def with_defaults(self, defaults: Mapping[str, Any]) -> Self:
        """With these values for the fields that were not given, which still count as not given."""
        unset = type(self).model_fields.keys() - self.model_fields_set
        changed = self.model_copy(update={name: defaults[name] for name in unset & defaults.keys()})
        changed.model_fields_set.difference_update(unset)
        return changed
