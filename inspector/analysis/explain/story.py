"""Why this token: the stages, steps and reasons for one place in a text of any size."""

from dataclasses import dataclass, replace

from inspector.analysis.explain import wording
from inspector.analysis.explain.choices import Choices, choices
from inspector.analysis.explain.chunks import Explained, explain_text, why_no_replay
from inspector.analysis.explain.replay import Cause, Merge, Part, Try
from inspector.analysis.explain.stages import Stretch, normalization
from inspector.analysis.explain.unigram import Sampling
from inspector.backends.workings import workings_of
from inspector.backends.workings.protocol import BpeRules, Design, Rules, UnigramRules
from inspector.core import utf8
from inspector.core.tokenizer import Tokenizer
from inspector.core.tokens import Token
from inspector.core.visible import counted

_MARGIN = 1024
_LONGEST_TOKEN = 4096  # only an unknown is longer, and its start explains it
_SHIFTS = 64
_SHOWN_BYTES = 28
_NEARBY_BYTES = 40


@dataclass(frozen=True, slots=True)
class Place:
    """A token with enough of the text around it. Positions are bytes of that excerpt."""

    text: bytes
    start: int
    end: int
    id: int | None
    cut_before: bool = False  # the text goes on before the excerpt

    @classmethod
    def of(cls, text: utf8.Text, start: int, end: int, token_id: int | None) -> "Place":
        low = utf8.character_start(text, start - _MARGIN)
        high = utf8.character_end(text, min(end, start + _LONGEST_TOKEN) + _MARGIN)
        excerpt = bytes(text[low:high])
        return cls(excerpt, start - low, min(end, high) - low, token_id, low > 0)


@dataclass(frozen=True, slots=True)
class Stages:
    """The token's chunk and its neighbours, on their way through the tokenizer."""

    text: tuple[Stretch, ...]
    chunks: tuple[bytes, ...]
    chunk: int  # which of them holds the token
    tokens: tuple[Token, ...]
    token: int
    added_before: tuple[str, ...]
    added_after: tuple[str, ...]
    design: Design


@dataclass(frozen=True, slots=True)
class Steps:
    """The model's work on the token's chunk, or on the part of a long chunk that is near it."""

    letters: tuple[bytes, ...]
    start: int  # the token's letters
    end: int
    merges: tuple[Merge, ...]
    tries: tuple[Try, ...]
    choices: Choices | None
    prefix: str
    measure: str
    partial: bool

    def between(self, start: int, end: int) -> bytes:
        return b"".join(self.letters[start:end])

    def of_token(self) -> "Steps":
        """Without the neighbours."""
        low, high = self.start, self.end
        return replace(
            self,
            letters=self.letters[low:high],
            start=0,
            end=high - low,
            merges=_merges_within(self.merges, low, high),
        )


@dataclass(frozen=True, slots=True)
class Story:
    headline: str = ""
    notes: tuple[str, ...] = ()
    stages: Stages | None = None
    steps: Steps | None = None
    left: str | None = None  # why it did not join the token before
    right: str | None = None
    difference: str | None = None  # set if the replay is not what the library did


def explain_token(
    tokenizer: Tokenizer, place: Place, match_special: bool = True, sampling: Sampling | None = None
) -> Story:
    workings, info = workings_of(tokenizer), tokenizer.info
    if not (workings and workings.rules):
        return Story(notes=(why_no_replay(tokenizer) or "",))
    found = _find(tokenizer, place, match_special)
    if found is None:
        if place.start == place.end and place.id in (*info.prefix_ids, *info.suffix_ids):
            return Story("added", ("It is not in the text. It is added when the text is sent.",))
        return Story(
            difference="The replay differs: the text nearby does not give this token on its own. "
            "Text further away decides, or the token did not come from encoding this text."
        )
    text, index = found
    chunks = explain_text(tokenizer, text, match_special)
    number = next(n for n, c in enumerate(chunks) if c.tokens and c.tokens[-1].index >= index)
    chunk, design, rules = chunks[number], workings.design, workings.rules
    which = index - chunk.tokens[0].index
    stages = _stages(tokenizer, text, chunks, number, index, design)
    if chunk.differs or not chunk.replay:
        return Story(stages=stages, difference=wording.difference(chunk))
    parts = chunk.replay.parts
    steps = _steps(chunk, which, rules, design, sampling or Sampling())
    notes = [wording.origin(chunk, parts[which], rules), wording.dropped(chunk)]
    if isinstance(rules, BpeRules) and not notes[0] and parts[which].end - parts[which].start == 1:
        notes.insert(0, "It is one of the smallest pieces, from which the merges start.")
    if steps and steps.partial:
        notes.append("The chunk is long, so the steps are those near this token.")

    def edge(step: int) -> str | None:
        if 0 <= which + step < len(parts):
            left, right = (parts[i] for i in sorted((which, which + step)))
            return wording.edge_inside(chunk, left, right, rules)
        if 0 <= number + step < len(chunks):
            before, after = (chunks[i] for i in sorted((number, number + step)))
            return wording.edge_between(before, after, design)
        return None

    headline = _headline(parts[which], steps)
    return Story(headline, tuple(filter(None, notes)), stages, steps, edge(-1), edge(1))


def _find(tokenizer: Tokenizer, place: Place, match_special: bool) -> tuple[bytes, int] | None:
    """An excerpt that gives the token, and its index. In a long run, it must start in step."""
    in_step = place.start % max(1, place.end - place.start)
    for shift in (0, in_step, *range(1, _SHIFTS)) if place.cut_before else (0,):
        shift = utf8.character_start(place.text, shift)
        tokens = tokenizer.encode(place.text[shift:], match_special).shifted(shift)
        same = (
            (tokens.starts == place.start) & (tokens.ends == place.end) & (tokens.ids == place.id)
        )
        if same.any():
            return place.text[shift:], int(same.argmax())
    return None


def _stages(
    tokenizer: Tokenizer,
    text: bytes,
    chunks: list[Explained],
    number: int,
    index: int,
    design: Design,
) -> Stages:
    first = max(0, number - 1)
    near = chunks[first : number + 2]
    tokens = [token for chunk in near for token in chunk.tokens]
    own = tokens[index - tokens[0].index]
    tokens = [
        t
        for t in tokens
        if t.start >= own.start - _NEARBY_BYTES and t.end <= own.end + _NEARBY_BYTES
    ]
    kept = {token.index for token in tokens}

    def part_shown(chunk: Explained) -> bytes:
        inside = [token for token in chunk.tokens if token.index in kept]
        if len(inside) == len(chunk.tokens):
            return chunk.data
        before, after = (("…" * (chunk.tokens[i].index not in kept)).encode() for i in (0, -1))
        return before + b"".join(token.data for token in inside) + after if inside else before

    low, high = (
        utf8.character_start(text, tokens[0].start),
        utf8.character_end(text, tokens[-1].end),
    )
    piece, info = tokenizer.vocabulary.piece, tokenizer.info
    return Stages(
        normalization(tokenizer, text[low:high].decode()),
        tuple(map(part_shown, near)),
        number - first,
        tuple(tokens),
        index - tokens[0].index,
        tuple(map(piece, info.prefix_ids)),
        tuple(map(piece, info.suffix_ids)),
        design,
    )


def _steps(
    chunk: Explained, which: int, rules: Rules, design: Design, sampling: Sampling
) -> Steps | None:
    assert chunk.replay
    parts, own = chunk.replay.parts, chunk.replay.parts[which]
    lost_run = own.cause == Cause.UNKNOWN and own.end - own.start > _SHOWN_BYTES
    if lost_run or own.cause in (Cause.ADDED, Cause.TOO_LONG):
        return None
    low, high = own.start, own.end
    # No step reaches across a cut, so the tokens nearby can be shown without the rest.
    for _, part in sorted(enumerate(parts), key=lambda item: abs(item[0] - which)):
        wider = chunk.between(min(low, part.start), max(high, part.end))
        if len(wider) > _SHOWN_BYTES and not chunk.replay.tries:
            break
        low, high = min(low, part.start), max(high, part.end)
    return Steps(
        chunk.letters[low:high],
        own.start - low,
        own.end - low,
        _merges_within(chunk.replay.merges, low, high),
        chunk.replay.tries,
        choices(chunk, low, high, rules, sampling) if isinstance(rules, UnigramRules) else None,
        rules.prefix,
        design.measure,
        partial=low > parts[0].start or high < parts[-1].end,
    )


def _merges_within(merges: tuple[Merge, ...], low: int, high: int) -> tuple[Merge, ...]:
    return tuple(
        Merge(m.start - low, m.middle - low, m.end - low, m.value)
        for m in merges
        if low <= m.start and m.end <= high
    )


def _headline(part: Part, steps: Steps | None) -> str:
    if part.cause != Cause.MODEL or steps is None:
        return part.cause.value.replace("_", " ")
    if steps.tries:
        tries = sum(attempt.start == steps.start for attempt in steps.tries)
        return "1 try" if tries == 1 else f"{tries} tries"
    if steps.choices:
        return "best path"
    merges = len(steps.of_token().merges)
    return counted(merges, "merge") if merges else "no merges"
