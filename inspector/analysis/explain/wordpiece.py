"""WordPiece: take the longest piece that begins the rest of the word, or give the word up."""

from inspector.analysis.explain.replay import Cause, Part, Replay, Try, spelling
from inspector.backends.workings.protocol import WordPieceRules


def replay_wordpiece(word: str, rules: WordPieceRules) -> Replay:
    if len(word) > rules.longest_word:
        return Replay(_unknown(word, rules, Cause.TOO_LONG))
    parts, tries, start = [], [], 0
    while start < len(word):
        for end in range(min(len(word), start + rules.longest_piece), start, -1):
            token_id = rules.find(spelling(word, start, end, rules))
            tries.append(Try(start, end, token_id))
            if token_id is not None:
                parts.append(Part(start, end, token_id))
                start = end
                break
        else:
            return Replay(_unknown(word, rules, Cause.UNKNOWN), tries=tuple(tries))
    return Replay(tuple(parts), tries=tuple(tries))


def _unknown(word: str, rules: WordPieceRules, cause: Cause) -> tuple[Part, ...]:
    return () if rules.unknown_id is None else (Part(0, len(word), rules.unknown_id, cause),)
