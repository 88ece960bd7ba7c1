"""Parses the command line, and turns errors into one line and an exit status."""

import argparse
import importlib
import io
import os
import sys
from pathlib import Path
from typing import NoReturn

from inspector import COMMAND, __version__
from inspector.core.errors import BinaryFileError, InspectorError, UndecodableTextError
from inspector.core.spec import MAX_TOKENIZERS, TokenizerSpec

COMMANDS = {
    "list": "the tokenizers that are known by name",
    "encode": "the tokens of a text",
    "decode": "the text of some IDs",
    "count": "token counts of files and folders",
    "diff": "where tokenizers disagree",
    "numbers": "how numbers are cut",
    "whitespace": "what spaces, line ends and letter case cost",
    "languages": "what the same meaning costs in each language",
    "explain": "why a text is cut as it is",
    "vocab": "search a vocabulary",
    "audit": "find faults in a vocabulary",
    "chat": "what a model receives for a conversation",
    "train": "train a tokenizer",
}
BAD_INPUT = 2


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        sys.exit(_fail(f"{message} (see {self.prog} --help)"))


def _fail(message: str) -> int:
    from inspector.core.visible import printable

    print(f"{COMMAND}: {printable(message)}", file=sys.stderr)
    return BAD_INPUT


def _drop_output() -> None:
    """Python would try to write the rest at exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def run(command: str, arguments: list[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    module = importlib.import_module(f"inspector.cli.{command}_command")
    parser = _Parser(prog=f"{COMMAND} {command}", description=COMMANDS[command])
    module.add_arguments(parser)
    try:
        status = int(module.run(parser.parse_intermixed_args(arguments)))
        sys.stdout.flush()
    except (UndecodableTextError, BinaryFileError) as error:
        return _fail(f"{error}; if it is text, name its encoding with --encoding")
    except InspectorError as error:
        return _fail(str(error))
    except BrokenPipeError:  # as with `| head`
        _drop_output()
        return 0
    except OSError as error:  # as when the output goes to a full disk
        if error.filename is None:
            _drop_output()
        return _fail(f"{error.filename or 'standard output'}: {error.strerror or error}")
    except KeyboardInterrupt:
        return 130
    return status


def parse_window_arguments(arguments: list[str]) -> argparse.Namespace:
    listing = "\n".join(f"  {name:<12}{purpose}" for name, purpose in COMMANDS.items())
    parser = _Parser(
        prog=COMMAND,
        description="See how language models cut text into tokens. Opens the window.",
        epilog=f"subcommands, which open no window ({COMMAND} SUBCOMMAND --help):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="files to open")
    parser.add_argument(
        "-t", "--tokenizer", action="append", default=[], help="show exactly these (repeat it)"
    )
    parser.add_argument("--pattern", help="the split pattern of a rank file that is not known")
    parser.add_argument("--encoding", default="utf-8", metavar="NAME", help="of the files")
    parser.add_argument("--version", action="version", version=f"{COMMAND} {__version__}")
    options = parser.parse_intermixed_args(arguments)
    names = list(dict.fromkeys(options.tokenizer))
    if len(names) > MAX_TOKENIZERS:
        parser.error(f"the window shows at most {MAX_TOKENIZERS} tokenizers")
    options.specs = [TokenizerSpec(name) for name in names]
    if options.pattern:
        from inspector.sources.resolve import command_line_spec

        options.specs = [command_line_spec(name, options.pattern) for name in names]
    return options
