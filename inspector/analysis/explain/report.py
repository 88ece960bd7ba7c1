"""The explanation of a whole text as plain data, with the keys that `explain` prints."""

from itertools import pairwise
from typing import Any

from inspector.analysis.explain import wording
from inspector.analysis.explain.choices import Choice, choices
from inspector.analysis.explain.chunks import Explained, explain_text, why_no_replay
from inspector.analysis.explain.stages import normalization
from inspector.analysis.explain.unigram import Sampling
from inspector.backends.workings import workings_of
from inspector.backends.workings.protocol import UnigramRules, Workings
from inspector.core.tokenizer import Tokenizer
from inspector.core.utf8 import spell

MAX_STEPS = 2000  # listed for one chunk; all are replayed
Record = dict[str, Any]


def report(tokenizer: Tokenizer, text: bytes, match_special: bool, sampling: Sampling) -> Record:
    chunks, workings = explain_text(tokenizer, text, match_special), workings_of(tokenizer)
    stretches, note = normalization(tokenizer, text.decode()), why_no_replay(tokenizer)
    details: dict[object, Record] = {}
    records, position = [], 0
    for chunk in chunks:
        key = chunk.word, tuple(chunk.ids)
        if key not in details:
            details[key] = _details(chunk, workings, sampling)
        start = chunk.tokens[0].start if chunk.tokens else position
        position = chunk.tokens[-1].end if chunk.tokens else position
        records.append(
            {
                "text": spell(chunk.data),
                "start": start,
                "end": position,
                "ids": chunk.ids,
                "pieces": [token.piece for token in chunk.tokens],
                **details[key],
            }
        )
    return {
        "algorithm": tokenizer.info.algorithm,
        "normalized": "".join(stretch.normalized for stretch in stretches),
        "changes": [{"from": s.original, "to": s.normalized} for s in stretches if s.changed],
        "chunks": records,
        "added_before": list(tokenizer.info.prefix_ids),
        "added_after": list(tokenizer.info.suffix_ids),
        "matches_library": None if note else not any(chunk.differs for chunk in chunks),
        "note": note,
    }


def _details(chunk: Explained, workings: Workings | None, sampling: Sampling) -> Record:
    replay = chunk.replay
    if not (replay and workings and workings.rules):
        return {"steps": [], "notes": []}
    rules = workings.rules

    def text(start: int, end: int) -> str:
        return spell(chunk.between(start, end))

    steps: list[Record] = [
        {
            "step": "merge",
            "left": text(m.start, m.middle),
            "right": text(m.middle, m.end),
            workings.design.measure: m.value,
        }
        for m in replay.merges[:MAX_STEPS]
    ]
    steps += [
        {"step": "try", "piece": rules.prefix * (t.start > 0) + text(t.start, t.end), "id": t.id}
        for t in replay.tries[:MAX_STEPS]
    ]
    steps += [
        {"step": "piece", "piece": text(s.start, s.end), "id": s.id, "score": s.score}
        for s in replay.path[:MAX_STEPS]
    ]
    notes = [wording.origin(chunk, part, rules) for part in replay.parts[:MAX_STEPS]]
    notes += [wording.dropped(chunk), wording.difference(chunk) if chunk.differs else None]
    parts = replay.parts[: MAX_STEPS + 1]
    record: Record = {
        "steps": steps,
        "steps_left_out": len(replay.merges) + len(replay.tries) + len(replay.path) - len(steps),
        "cuts": [wording.edge_inside(chunk, *pair, rules) for pair in pairwise(parts)],
        "notes": list(dict.fromkeys(filter(None, notes))),
        "matches_library": not chunk.differs,
    }
    if isinstance(rules, UnigramRules) and (
        found := choices(chunk, 0, len(chunk.word), rules, sampling)
    ):
        record["score"] = found.chosen.total
        record["alternatives"] = [_choice(choice) for choice in found.alternatives]
        record["samples"] = [_choice(choice) | {"times": choice.times} for choice in found.samples]
    return record


def _choice(choice: Choice) -> Record:
    return {"pieces": list(map(spell, choice.pieces)), "score": choice.total}
