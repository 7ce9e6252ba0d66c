"""Writes a report as Markdown, with GitHub's pipe tables."""

import re

from runin.progress import Progress
from runin.report.cells import cell_text
from runin.report.content import Chart, Table
from runin.report.report import Heading, Part, Report, fact_text
from runin.text_direction import isolate_names

# Entities, unlike backslashes, work in every dialect: Python-Markdown runs "\<b>" as a tag.
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "&#36;", "~": "&#126;"}
_INLINE = str.maketrans({**_ENTITIES, **{mark: f"\\{mark}" for mark in "\\`*_[]|#"}})


def render(report: Report, suffix: str, progress: Progress) -> bytes:
    about = [f"{label}: {fact_text(label, fact)}" for label, fact in report.about.items()]
    blocks = [
        f"# {_text(report.title)}",
        *map(_block, [report.summary, *report.parts]),
        "## How this was made",
        "\n".join(f"- {_block(line)}" for line in [*about, *report.notes]),
        "Made with Run-In.\n",
    ]
    return "\n\n".join(filter(None, blocks)).encode()


def _block(part: Part) -> str:
    match part:
        case Heading():
            return f"## {_text(part.text)}"
        case Table():
            lines = [f"**{_text(part.title)}**", _block(part.caption), _pipes(part)]
            return "\n\n".join(filter(None, lines))
        case Chart():
            return _block(part.caption)
    # A sentence that opens with "1. FC Köln" is not a list.
    return re.sub(r"^(\d+(?=[.)])|(?=[-+]))", r"\1\\", _text(part))


def _pipes(table: Table) -> str:
    columns = []
    for index, column in enumerate(table.columns):
        title = _text(column.title)
        cells = [cell_text(row[index], column) for row in table.rows]
        is_text = column.kind in ("text", "date")
        texts = [_text(cell) for cell in cells] if column.kind != "chance" else cells
        width = max(3, *map(len, [title, *texts]))
        rule = "-" * width if is_text else "-" * (width - 1) + ":"
        align = str.ljust if is_text else str.rjust
        columns.append([align(text, width) for text in (title, rule, *texts)])
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*columns, strict=True))


def _text(text: str) -> str:
    return isolate_names(" ".join(text.split())).translate(_INLINE)
