"""A workspace: texts and tokenizers in one JSON file, to send to someone. See docs/formats.md."""

import json
from dataclasses import dataclass
from pathlib import Path

from inspector.core.errors import InspectorError
from inspector.core.spec import MAX_TOKENIZERS, TokenizerSpec
from inspector.core.textfile import read_text_file
from inspector.core.utf8 import Text
from inspector.storage.specs import checked, spec_from_json, spec_to_json

FORMAT = "tokenizer-inspector-workspace"
VERSION = 1


@dataclass(frozen=True)
class Workspace:
    texts: list[tuple[str, Text]]  # each with its title
    tokenizers: list[TokenizerSpec]
    baseline: int = 0
    match_special: bool = True
    add_special: bool = False


def workspace_bytes(workspace: Workspace) -> bytes:
    contents = {
        "format": FORMAT,
        "version": VERSION,
        "tokenizers": [spec_to_json(spec) for spec in workspace.tokenizers],
        "baseline": workspace.baseline,
        "match_special": workspace.match_special,
        "add_special": workspace.add_special,
        "texts": [{"title": title, "text": data.decode()} for title, data in workspace.texts],
    }
    return json.dumps(contents, ensure_ascii=False, indent=1).encode(errors="backslashreplace")


def looks_like_workspace(text: Text) -> bool:
    return text[:256].lstrip().startswith(b"{") and f'"{FORMAT}"'.encode() in text[:256]


def read_workspace(path: Path) -> Workspace:
    try:
        saved = json.loads(read_text_file(path).data)
        if checked(saved, dict).get("format") != FORMAT:
            raise InspectorError(f"{path}: it is not a workspace")
        if saved["version"] > VERSION:
            raise InspectorError(f"{path}: this workspace needs a newer Tokenizer Inspector")
        specs = [spec_from_json(spec) for spec in checked(saved["tokenizers"], list)]
        if len(specs) > MAX_TOKENIZERS:
            raise ValueError(f"it has over {MAX_TOKENIZERS} tokenizers")
        return Workspace(
            [(checked(t["title"], str), checked(t["text"], str).encode()) for t in saved["texts"]],
            specs,
            checked(saved.get("baseline", 0), int),
            checked(saved.get("match_special", True), bool),
            checked(saved.get("add_special", False), bool),
        )
    except KeyError as error:
        raise InspectorError(f"{path}: this workspace lacks the key {error}") from error
    except (ValueError, TypeError, RecursionError) as error:
        raise InspectorError(f"{path}: this workspace is damaged: {error}") from error
