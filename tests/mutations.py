"""Seeded changes to text, for fuzzing the parsers. Set RUNIN_FUZZ_SCALE (say 50) for a long run."""

import os
import random
import re

SCALE = int(os.environ.get("RUNIN_FUZZ_SCALE", 1))
STRAYS = "\"',;|:.-+*#=/\\()[]{}<>& \t\n0159xr?é²٣\u00a0\u200b\u2028\x0c\x1a"


def trials(name, count):
    """Yield a generator for each trial, so that a longer run only adds to a shorter one."""
    return (random.Random(f"{name} {number}") for number in range(count * SCALE))


def damaged(text, rng):
    """Add, drop or change a character, swap two, or drop or repeat a word."""
    at, stray = rng.randrange(len(text)), rng.choice(STRAYS)
    start, end = rng.choice([word.span() for word in re.finditer(r"\w+", text)] or [(0, 0)])
    return rng.choice(
        [
            text[:at] + stray + text[at:],
            text[:at] + stray + text[at + 1 :],
            text[:at] + text[at + 1 :],
            text[:at] + text[at : at + 2][::-1] + text[at + 2 :],
            text[:start] + text[end:],
            text[:end] + text[start:],
        ]
    )


def cut_short(text, rng):
    return text[: rng.randrange(len(text))]


def respaced(text, rng):
    """Widen some spaces, or make them non-breaking, and pad the ends."""
    inner = re.sub(" ", lambda _: rng.choice([" ", " ", "  ", "\u00a0"]), text)
    return " " * rng.randrange(2) + inner + " " * rng.randrange(2)


def recased(text, rng):
    return rng.choice([str, str.upper, str.lower, str.title])(text)


def joined(lines, rng):
    """Join lines as any system ends them, perhaps with blank ones and a byte order mark."""
    end, gaps = rng.choice(["\n", "\r\n", "\r"]), rng.choice([0, 0.1, 1])
    body = "".join(line + end * (1 + (rng.random() < gaps)) for line in lines)
    return rng.choice(["", "\ufeff", end]) + rng.choice([body, body.rstrip(end)])
