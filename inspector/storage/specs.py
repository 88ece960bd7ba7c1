"""Tokenizer specs in JSON, for the saved state and for workspaces."""

from pathlib import Path
from typing import Any, TypeVar

from inspector.core.spec import TokenizerSpec
from inspector.sources import catalogue

T = TypeVar("T")


def spec_to_json(spec: TokenizerSpec) -> dict[str, Any]:
    is_path = not catalogue.find(spec.name) and Path(spec.name).exists()
    fields = {
        "name": str(Path(spec.name).absolute()) if is_path else spec.name,
        "label": spec.label,
        "pattern": spec.pattern,
        "added_tokens": list(spec.added_tokens),
    }
    return {key: value for key, value in fields.items() if value}


def spec_from_json(fields: Any) -> TokenizerSpec:
    """Raises ValueError, KeyError or TypeError for anything else."""
    added = tuple(checked(token, str) for token in checked(fields, dict).get("added_tokens", ()))
    label, pattern = (checked(fields.get(key, ""), str) or None for key in ("label", "pattern"))
    return TokenizerSpec(checked(fields["name"], str), label, pattern, added)


def checked(value: Any, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}, found {type(value).__name__}")
    return value
