"""Trains a tokenizer, and keeps it in a folder that loads by its name."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

from inspector.analysis.folders import Skipped
from inspector.analysis.train.corpus import Source, read_corpus
from inspector.backends.training.recipe import ALGORITHMS, Recipe
from inspector.core.atomic import write_atomically
from inspector.core.errors import InspectorError, naming_file
from inspector.core.kind import Kind
from inspector.core.locations import user_folder
from inspector.core.tokenizer import Tokenizer
from inspector.core.visible import counted
from inspector.sources import files

RECORD_NAME = "training.json"
_RECORD_VERSION = 1
_SAMPLE_TOKENS = 10


@dataclass(frozen=True)
class Trained:
    recipe: Recipe
    model: bytes  # the contents of the file
    size: int
    text_bytes: int
    files: int
    skipped: tuple[Skipped, ...]
    longest: tuple[tuple[int, bytes], ...]  # ID and bytes

    @property
    def file_name(self) -> str:
        return ALGORITHMS[self.recipe.algorithm].file_name

    @property
    def shortfall(self) -> str | None:
        if self.size == self.recipe.size:
            return None
        advice = " or lower the minimum frequency" * (self.recipe.min_frequency > 1)
        return (
            f"Too little text for a vocabulary of {self.recipe.size:,}: it gave only "
            f"{counted(self.size, 'token')}. Add more text{advice}."
        )


def train(source: Source, recipe: Recipe, progress: Callable[[str], None] | None = None) -> Trained:
    recipe.check()
    report = progress or (lambda stage: None)
    report("Reading the text…")
    corpus = read_corpus(source)
    report(f"Training on {counted(corpus.size, 'byte')}…")
    model, tokenizer = train_on(corpus.passages, recipe)
    vocabulary = tokenizer.vocabulary
    ordinary = [i for i in vocabulary.ids().tolist() if vocabulary.kind(i) == Kind.ORDINARY]
    ordinary.sort(key=lambda i: -len(set(vocabulary.token_bytes(i).decode())))  # no mere runs
    longest = [(i, vocabulary.token_bytes(i)) for i in ordinary[:_SAMPLE_TOKENS]]
    return Trained(
        recipe,
        model,
        tokenizer.info.size,
        corpus.size,
        corpus.files,
        corpus.skipped,
        tuple(longest),
    )


def train_on(passages: Sequence[str], recipe: Recipe) -> tuple[bytes, Tokenizer]:
    """The file's contents, and the tokenizer that they load as."""
    if recipe.special_tokens:  # the trainers would spend merges on their spelling
        special = re.compile("|".join(map(re.escape, sorted(recipe.special_tokens, key=len)[::-1])))
        passages = [part for passage in passages for part in special.split(passage) if part]
    if ALGORITHMS[recipe.algorithm].is_sentencepiece:
        from inspector.backends.sentencepiece_backend import SentencePieceBackend
        from inspector.backends.training import sentencepiece_trainer

        model = sentencepiece_trainer.train(passages, recipe)
        return model, SentencePieceBackend("The new tokenizer", model)
    from inspector.backends.tokenizers_backend import TokenizersBackend
    from inspector.backends.training import tokenizers_trainer

    model = tokenizers_trainer.train(passages, recipe)
    return model, TokenizersBackend("The new tokenizer", model.decode())


def check_destination(folder: Path) -> None:
    """Only an earlier result of training may be replaced."""
    with naming_file(folder):
        if folder.exists() and not folder.is_dir():
            raise InspectorError(f"{folder}: it is a file, and a folder is needed")
        if not _holds_result(folder) and files.is_tokenizer(folder):
            raise InspectorError(f"{folder}: it holds another tokenizer; name a new folder")
        if not _holds_result(folder) and (folder / RECORD_NAME).exists():
            raise InspectorError(f"{folder}: it holds another {RECORD_NAME}; name a new folder")


def _holds_result(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / RECORD_NAME).read_bytes())["recipe"]["algorithm"])
    except (OSError, ValueError, KeyError, TypeError):
        return False


def save(trained: Trained, folder: Path) -> None:
    check_destination(folder)
    replaces = _holds_result(folder)
    record = {
        "version": _RECORD_VERSION,
        "recipe": asdict(trained.recipe),
        "size": trained.size,
        "text_bytes": trained.text_bytes,
    }
    with naming_file(folder):
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / trained.file_name, trained.model)
        write_atomically(folder / RECORD_NAME, json.dumps(record, indent=2).encode() + b"\n")
        others = {algorithm.file_name for algorithm in ALGORITHMS.values()} - {trained.file_name}
        for name in others if replaces else ():  # it would load in place of the new one
            (folder / name).unlink(missing_ok=True)


def train_and_keep(
    source: Source, recipe: Recipe, progress: Callable[[str], None] | None = None
) -> tuple[Trained, Path]:
    """Trains into a new folder among the user's data, where the result outlasts the window."""
    trained = train(source, recipe, progress)
    stem = f"{recipe.algorithm}-{trained.size}"
    folders = (user_folder("trained", stem + f"-{n}" * (n > 1)) for n in count(1))
    folder = next(folder for folder in folders if not folder.exists())
    save(trained, folder)
    return trained, folder
