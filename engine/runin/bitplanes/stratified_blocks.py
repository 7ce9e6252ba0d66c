"""Stratified blocks: runs of seasons that share a rating sample, each in a random order."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from runin.bitplanes.arithmetic import Bits

# Two sides that get the same order score alike throughout a block, which adds noise. This many
# orders for each season of the block make that rare enough.
_SQUARES = 16
_FRACTION_BITS = 21  # The rest of a word's 32 bits choose the order.


class StratifiedBlocks(NamedTuple):
    """The random order and rounding fraction of each block, for each side of some matches.

    Both arrays are (2, ..., samples), with the home side first.
    """

    length: int
    fractions: NDArray[np.float32]  # Strictly between 0 and 1.
    orders: NDArray[np.int32]  # Where each block's order begins in `_prefixes`.

    def side(self, side: int) -> "StratifiedBlocks":
        return StratifiedBlocks(self.length, self.fractions[side], self.orders[side])

    def first(self, counts: NDArray[np.floating], *, mostly_none: bool = False) -> Bits:
        """Select the first `counts` seasons of each block, rounded down, as a bit plane.

        The axis of samples becomes an axis of bytes. `mostly_none` is a hint for speed.
        """
        prefixes = _prefixes(self.length)
        if mostly_none and 4 * len(some := np.flatnonzero(counts >= 1)) < counts.size:
            chosen = np.zeros(counts.shape, prefixes.dtype)
            rows = counts.take(some).astype(np.int32) + self.orders.take(some)
            chosen.put(some, prefixes.take(rows))
            return chosen.view(np.uint8)
        rows = counts.astype(np.int32)
        rows += self.orders
        # Every index is in range, and "wrap" is numpy's quickest way to check that.
        return prefixes.take(rows, mode="wrap").view(np.uint8)


def random_words(sources: Sequence[np.random.SFC64], samples: int) -> NDArray[np.uint32]:
    """Draw the one 32-bit word that each side needs in each block, as (2, sources, samples)."""
    words = np.array([source.random_raw(samples) for source in sources]).view(np.uint32)
    return words.reshape(len(sources), 2, samples).transpose(1, 0, 2).copy()


def blocks_from(words: NDArray[np.uint32], length: int) -> StratifiedBlocks:
    fractions = (words >> 32 - _FRACTION_BITS).view(np.int32).astype(np.float32)
    fractions += 0.5
    fractions *= 2**-_FRACTION_BITS
    return StratifiedBlocks(
        length, fractions, (words & _SQUARES * length - 1).view(np.int32) * (length + 1)
    )


@cache
def _prefixes(length: int) -> NDArray[np.void]:
    """Tabulate the first 0, 1, ... `length` seasons of each order, each set as one packed item.

    The orders are the rows of Latin squares, so each season stands in each place equally often.
    """
    rng = np.random.Generator(np.random.SFC64(length))
    seasons = np.packbits(np.eye(length, dtype=bool), axis=1)
    places = np.tile(np.arange(length), (_SQUARES, 1))
    names, steps = rng.permuted([places, places], axis=-1)
    # Row r of a square has, in place p, the season named (r + step p), modulo the length.
    named = seasons[np.tile(names, 2)].reshape(-1, length // 8)
    rows = places + 2 * length * np.arange(_SQUARES)[:, None]
    prefixes = np.zeros((length + 1, _SQUARES * length, length // 8), np.uint8)
    for place, step in enumerate(steps.T):
        prefixes[place + 1] = prefixes[place] | named.take((rows + step[:, None]).ravel(), axis=0)
    whole = prefixes.view(f"V{length // 8}")[..., 0]
    return whole.T.copy().ravel()
