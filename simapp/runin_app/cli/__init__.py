"""Run the `runin` command: parse the arguments, call the subcommand and report any error."""

import atexit
import errno
import gc
import io
import os
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from contextlib import suppress
from glob import glob
from importlib import import_module
from pathlib import Path
from typing import NoReturn, TextIO

from runin.errors import InputError
from runin.files import user_folder
from runin.text_direction import isolate_names
from runin_app.cli.advice import error_text
from runin_app.cli.source_protection import sources_protected

# Each is a module here with `add_options` and `run`, imported only when it is asked for.
COMMANDS = {
    "inspect": "say how the files were read",
    "table": "print the league table",
    "forecast": "simulate the rest of the season",
    "round": "say what hangs on the next matches, and who needs what",
    "match": "give the chances of one match",
    "team": "find a team's big games and the points that it needs",
    "chance": "give the chance of any event",
    "update": "take in new results for projects, save them and write their exports",
    "backtest": "score past forecasts",
    "tune": "find the best decay rate",
    "next-season": "start the following season as a new project",
    "download": "fetch a competition's results",
}
BAD_INPUT, INTERRUPTED = 2, 130
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_OUTPUT_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)
_FILE_LISTS = ("sources", "projects", "evidence")  # The arguments that may hold wildcards.


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    name = arguments.pop(0) if arguments and arguments[0] in COMMANDS else "window"
    try:
        if name in COMMANDS and None in (sys.stdout, sys.stderr):
            _print_to_log()
        _prepare_streams()
        return _run(name, arguments)
    except InputError as error:
        _refuse(error_text(error))
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if _is_pipe_closed(error):  # The reader has all that it wants, as with `| head`.
            _abandon(sys.stdout)
            return 0
        # Named files report their own faults, so this is a standard stream's.
        if isinstance(error, OSError) and error.errno in _OUTPUT_FAULTS and not error.filename:
            _abandon(sys.stdout)
            _refuse(f"Cannot write the output: {error.strerror}.")
            return BAD_INPUT
        if sys.stderr is None:
            from traceback import format_exc

            from runin_app.launch import show_in_a_box

            show_in_a_box("Run-In met an error that it did not expect.", format_exc())
        raise


def _run(name: str, arguments: Sequence[str]) -> int:
    # Imports and rows make many objects and little garbage: scanning them took a tenth of the time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    command = import_module(f"runin_app.cli.commands.{name.replace('-', '_')}_command")
    parser = _parser(name)
    command.add_options(parser)
    args = parser.parse_intermixed_args(arguments)
    for key in vars(args).keys() & _FILE_LISTS:
        setattr(args, key, [file for given in getattr(args, key) for file in _expand(given)])
    with sources_protected(args):
        status = command.run(args) or 0
    print(end="", flush=True)  # Left until Python exits, a failure could not be explained.
    return status


def _expand(name: str) -> list[str]:
    """Expand * and ?, which Windows shells leave to the program. Brackets are part of a name."""
    if os.path.lexists(name):
        return [name]
    return sorted(glob(name.replace("[", "[[]"))) or [name]  # noqa: PTH207


def _print_to_log() -> None:
    """Keep what a command prints when it has no console, as in a scheduled task on Windows."""
    user_folder("logs").mkdir(parents=True, exist_ok=True)
    log = (user_folder("logs") / "last-command.log").open("w", buffering=1, encoding="utf-8")
    sys.stdout, sys.stderr = sys.stdout or log, sys.stderr or log


def _prepare_streams() -> None:
    """Send UTF-8 to files and pipes, where Windows would use a code page that lacks letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    if sys.stdout and sys.stdout.isatty():  # A terminal may reorder right-to-left names.
        write = sys.stdout.write
        vars(sys.stdout)["write"] = lambda text: write(isolate_names(text))


def _is_pipe_closed(error: Exception) -> bool:
    """Windows gives a closed pipe the number of many other errors, so the pipe is tried again."""
    if isinstance(error, OSError) and error.errno == errno.EINVAL:
        try:
            print(flush=True)
        except OSError:
            return True
    return isinstance(error, BrokenPipeError)


def _abandon(stream: TextIO) -> None:
    """Drop what a failed stream still holds, which Python would try to write again as it exits."""
    with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def _refuse(reason: str) -> None:
    if sys.stderr is None:  # Started without a console, as on Windows.
        from runin_app.launch import show_in_a_box

        show_in_a_box(reason)
        return
    try:
        print(f"runin: {reason}", file=sys.stderr)
    except OSError:  # The exit status must say it alone.
        _abandon(sys.stderr)


class _Parser(ArgumentParser):
    def print_help(self, file: object = None) -> None:
        """Print the help. Unlike argparse's own method, this does not hide a failure to write."""
        print(self.format_help(), end="", flush=True)

    def error(self, message: str) -> NoReturn:
        """Report a bad argument in one line, since a dozen lines of usage would bury it."""
        _refuse(f"{message}. See {self.prog} --help.")
        self.exit(BAD_INPUT)


def _parser(name: str) -> ArgumentParser:
    if name in COMMANDS:
        return _Parser(prog=f"runin {name}", description=COMMANDS[name].capitalize() + ".")
    listing = "\n".join(f"  runin {name:<13}{purpose}" for name, purpose in COMMANDS.items())
    return _Parser(
        prog="runin",
        description="Open the window, on these sources, the last project or the demo league.",
        epilog=f"commands that need no window (each has its own --help):\n{listing}",
        formatter_class=RawDescriptionHelpFormatter,
    )
