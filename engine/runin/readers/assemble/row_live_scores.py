"""Give the matches that a source marks as in play their live scores, in place of any result."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from runin.errors import InputError
from runin.readers.assemble.table_body import TableBody
from runin.readers.formats.live_feeds import ESTIMATED, IN_PLAY
from runin.readers.read_log import Entry, ReadLog
from runin.readers.values.live_scores import parse_live_score

MINUTE_ESTIMATED = "in play. The source gives no minute, so that is estimated from the kick-off."


def add_live_scores(entries: Sequence[Entry], body: TableBody, log: ReadLog) -> None:
    """Read the column of live scores, if there is one. Entries match the body's rows one to one."""
    headings, estimated = body.layout.headings, []
    for entry, row in zip(entries, body.rows, strict=True) if IN_PLAY in headings else ():
        with suppress(InputError):
            if state := parse_live_score(row[headings.index(IN_PLAY)]):
                entry.match = replace(entry.match.with_score(None), in_play=state)
                if ESTIMATED in headings and row[headings.index(ESTIMATED)]:
                    estimated.append(entry)
    log.note_rows(estimated, MINUTE_ESTIMATED)
