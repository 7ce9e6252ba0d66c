"""Keeps a line in order when the names in it are written from right to left."""

import re

LEFT_TO_RIGHT, RIGHT_TO_LEFT = "\N{LEFT-TO-RIGHT MARK}", "\N{RIGHT-TO-LEFT MARK}"

_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"  # Hebrew, Arabic, Thaana and their kin.
# The words of one name may be parted by a space, a little punctuation or a number, but no score.
_NAME = re.compile(
    rf"{LEFT_TO_RIGHT}?({_LETTER}(?:(?:[-./'\"’\u200c\u200d]{{0,2}} ?| \d+ ){_LETTER})*)"
    rf"{LEFT_TO_RIGHT}?"
)


def isolate_names(text: str) -> str:
    """Put an invisible mark on each side of every right-to-left name in an English line.

    Without them, Unicode's bidirectional algorithm takes two such names and the score between them
    for one phrase, and swaps the sides. A line that starts with `RIGHT_TO_LEFT` is left as it is.
    """
    if text.isascii() or text.startswith(RIGHT_TO_LEFT):
        return text
    return _NAME.sub(rf"{LEFT_TO_RIGHT}\1{LEFT_TO_RIGHT}", text)


def is_right_to_left(text: str) -> bool:
    """Return whether most of the letters are of a script that is written from right to left."""
    return 2 * len(re.findall(_LETTER, text)) > sum(map(str.isalpha, text))
