"""How one tokenizer's count stands among the others, in the words of a pane's header."""

from collections.abc import Sequence
from dataclasses import dataclass

from inspector.core.text_index import TextStats
from inspector.core.visible import counted
from inspector.gui.lane import Lane
from inspector.gui.track import Track


@dataclass(frozen=True)
class Flag:
    words: str
    explanation: str
    serious: bool = False


@dataclass(frozen=True)
class Standing:
    count: str = ""  # the number alone, and "…" until the whole text is counted
    share: float = 0  # of the largest count, or of the text while counting
    counting: bool = False
    lossy: bool = False
    fewest: bool = False
    difference: str = ""
    ratio: str = ""
    when_sent: str = ""
    selected: str = ""
    flags: tuple[Flag, ...] = ()


def standings(
    tracks: Sequence[Track],
    baseline: Track | None,
    stats: TextStats | None,
    ratio: str,
    selection: tuple[int, int] | None,
) -> list[Standing]:
    totals = {track: track.totals for track in tracks}
    final = {track: totals[track].count for track in tracks if track.complete}
    # A count that is low because text was lost never ranks best, nor does one that no model uses.
    fair = {
        track: count
        for track, count in final.items()
        if track.info and track.info.library != "baseline" and not totals[track].lossy
    }
    decided = all(track.complete or track.problem for track in tracks)
    best = min(fair.values(), default=None) if decided and len(set(final.values())) > 1 else None

    def standing(track: Track) -> Standing:
        count = totals[track].count
        if track.info is None or track.problem:
            return Standing(count="–" if track.problem else "…")
        if track.complete and not track.current:
            return Standing(f"{count}…", 1, counting=True, ratio="counting", flags=flags(track))
        if not track.complete:
            share = track.blocks.end / max(len(track.text), 1)
            state = "stopped at" if isinstance(track, Lane) and track.paused else "counting,"
            words = f"{state} {share:.0%}"
            return Standing(f"{count}…", share, counting=True, ratio=words, flags=flags(track))
        added = 0 if track.add_special else track.info.added_count
        return Standing(
            count=str(count),
            share=count / max(*final.values(), 1),
            lossy=totals[track].lossy,
            fewest=count == best and track in fair,
            difference="baseline"
            if track is baseline
            else _difference(count, final.get(baseline) if baseline else None),
            ratio=_ratio(count, stats, ratio) if stats else "",
            when_sent=f"+{added} when sent" if added else "",
            selected=f"{track.count_in(*selection):,} selected" if selection else "",
            flags=flags(track),
        )

    return [standing(track) for track in tracks]


def _difference(count: int, baseline: int | None) -> str:
    if not baseline:
        return ""
    if count == baseline:
        return "same"
    change = abs(count / baseline - 1)
    size = "<0.1%" if change < 0.001 else f"{change:.1%}" if change < 0.01 else f"{change:.0%}"
    return ("+" if count > baseline else "−") + size


def _ratio(count: int, stats: TextStats, kind: str) -> str:
    above, below, unit = {
        "characters": (stats.characters, count, "chars/token"),
        "bytes": (stats.size, count, "bytes/token"),
        "words": (count, stats.words, "tokens/word"),
    }[kind]
    return f"{above / below:.2f} {unit}" if above and below else ""


def flags(track: Track) -> tuple[Flag, ...]:
    totals, found = track.totals, []
    if isinstance(track, Lane) and track.incident:
        found.append(Flag(track.incident, f"Its process {track.incident}.", serious=True))
    if totals.unknown:
        explanation = (
            f"The vocabulary lacks the text under {counted(totals.unknown, 'token')} (red)."
        )
        found.append(Flag(f"{totals.unknown:,} unknown", explanation, serious=True))
    if totals.losses:
        explanation = (
            f"Text or a line break is lost in {counted(totals.losses, 'place')} (hatched)."
        )
        found.append(Flag("drops text", explanation, serious=True))
    if totals.special:
        explanation = f"{counted(totals.special, 'special token')} matched in the text (grey)."
        found.append(Flag(f"{totals.special:,} special", explanation))
    if totals.changed:
        explanation = (
            f"The text under {counted(totals.changed, 'token')} was changed first (dotted)."
        )
        found.append(Flag("changes text", explanation))
    found += [Flag(note, note) for note in (track.info.notes if track.info else ())]
    return tuple(found)
