"""`explain`: the stages and the model's steps for each chunk of a text."""

from argparse import ArgumentParser, Namespace

from inspector.analysis.explain.report import Record, report
from inspector.analysis.explain.unigram import Sampling
from inspector.analysis.explain.wording import measured, number
from inspector.cli import options, output
from inspector.core.errors import InspectorError
from inspector.core.tokenizer import Tokenizer
from inspector.core.visible import counted, printable, visible

_DEFAULT = Sampling()
_MAX_SAMPLES = 10_000
_SHOWN_SAMPLES = 5


def add_arguments(parser: ArgumentParser) -> None:
    options.add_text(parser)
    options.add_tokenizers(parser)
    options.add_special(parser, adding=False)
    options.add_format(parser, csv=False)
    unigram = parser.add_argument_group("samples of a Unigram model")
    unigram.add_argument("--samples", type=int, default=_DEFAULT.draws, help="draws for each chunk")
    unigram.add_argument("--seed", type=int, default=_DEFAULT.seed)
    unigram.add_argument("--alpha", type=float, default=_DEFAULT.alpha, help="lower is more varied")


def run(args: Namespace) -> int:
    if not 0 <= args.alpha <= 100:
        raise InspectorError("--alpha must be from 0 to 100")
    if not 0 <= args.samples <= _MAX_SAMPLES:
        raise InspectorError(f"--samples must be from 0 to {_MAX_SAMPLES:,}")
    tokenizers, text = options.load_tokenizers(args), options.read_text(args)
    sampling, results = Sampling(args.seed, args.alpha, args.samples), []
    for name, tokenizer in tokenizers:
        result = {"tokenizer": name, **report(tokenizer, text, args.special == "match", sampling)}
        if result["matches_library"] is False:
            output.warn(
                f"{name}: the replay differs from the library, whose IDs are the ones given"
            )
        results.append(result)
    if args.format == "json":
        output.print_json(results)
    else:
        for result, (_, tokenizer) in zip(results, tokenizers, strict=True):
            _print_result(result, tokenizer, text)
    return 0


def _print_result(result: Record, tokenizer: Tokenizer, text: bytes) -> None:
    chunks = result["chunks"]
    count = counted(sum(len(chunk["ids"]) for chunk in chunks), "token")
    output.print_heading(f"{result['tokenizer']}: {result['algorithm']}, {count}")
    changes = dict.fromkeys(
        f"{visible(change['from']) or 'nothing'} → {visible(change['to']) or 'nothing'}"
        for change in result["changes"]
    )
    before, after = (
        [tokenizer.vocabulary.piece(i) for i in result[key]]
        for key in ("added_before", "added_after")
    )
    stages = {
        "original": visible(text),
        "normalized": visible(result["normalized"]) if changes else "unchanged",
        "changes": ", ".join(changes),
        "chunks": "|".join(visible(chunk["text"]) for chunk in chunks),
        "when sent": " ".join([*before, "…", *after]) if before or after else "nothing is added",
    }
    for stage, value in stages.items():
        if value:
            print(f"{stage:<12}{printable(value)}")
    for chunk in chunks if not result["note"] else ():
        print()
        _print_chunk(chunk)
    verdict = "gives" if result["matches_library"] else "does NOT give"
    print(f"\n{result['note'] or f'The replay {verdict} the same IDs as the library.'}\n")


def _print_chunk(chunk: Record) -> None:
    tokens = zip(chunk["pieces"], chunk["ids"], strict=True)
    listed = "  ".join(f"{visible(piece)} ({token_id})" for piece, token_id in tokens)
    output.print_heading(f"{visible(chunk['text'])}  →  {listed or 'nothing'}")
    lines = [f"{n:>3}  {_step(step)}" for n, step in enumerate(chunk["steps"], 1)]
    if chunk["steps_left_out"]:
        lines.append(f"and {counted(chunk['steps_left_out'], 'more step')}")
    if "score" in chunk:
        lines.append(f"{'chosen':<12}{number(chunk['score']):>8}")
        lines += [_choice("alternative", choice) for choice in chunk["alternatives"]]
        lines += [_choice(f"drawn {c['times']}×", c) for c in chunk["samples"][:_SHOWN_SAMPLES]]
    for line in [*lines, *dict.fromkeys(chunk["cuts"]), *chunk["notes"]]:
        print(f"  {line}")


def _step(step: Record) -> str:
    if step["step"] == "merge":
        measure = "rank" if "rank" in step else "score"
        pair = f"{visible(step['left'])} + {visible(step['right'])}"
        return f"{pair:<28} {measured(measure, step[measure])}"
    if step["step"] == "try":
        return f"{visible(step['piece']):<28} {'no' if step['id'] is None else 'found'}"
    return f"{visible(step['piece']):<28} {measured('score', step['score'])}"


def _choice(label: str, choice: Record) -> str:
    return f"{label:<12}{number(choice['score']):>8}  {'|'.join(map(visible, choice['pieces']))}"
