"""Whole numbers as planes of bits, so that an operation on one byte serves eight seasons.

A plane holds one binary digit of a number in every season, along its last axis. A number is a
sequence of planes, the units first.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from runin.arrays import IntArray, UnsignedArray

Bits = NDArray[np.uint8]
Number = Sequence[Bits] | Bits


def pack(flags: NDArray[np.bool_], length: int) -> Bits:
    """Pack flags into a plane of `length` bytes. Seasons beyond the flags get 0."""
    bits = np.zeros((*flags.shape[:-1], length), np.uint8)
    bits[..., : -(-flags.shape[-1] // 8)] = np.packbits(flags, axis=-1)
    return bits


def unpack(number: Number, seasons: int) -> UnsignedArray:
    """Return the number's value in each of the first `seasons` seasons."""
    return _joined(number, lambda plane: np.unpackbits(plane, axis=-1, count=seasons))


def values_in(number: Number, seasons: IntArray) -> UnsignedArray:
    """Return the value in each of `seasons`, given planes with just the byte of each season."""
    own_bit = np.uint8(128) >> (seasons.astype(np.uint8) & 7)
    return _joined(number, lambda plane: ((plane & own_bit) != 0).view(np.uint8))


def _joined(number: Number, digits_of: Callable[[Bits], Bits]) -> UnsignedArray:
    """Combine the binary digits, each read from its plane by `digits_of`, into integers."""
    *lower, top = number
    value = digits_of(top).astype(np.min_scalar_type(1 << len(lower)), copy=False)
    for plane in reversed(lower):
        value += value
        value |= digits_of(plane)
    return value


def set_bits(bits: Bits) -> IntArray:
    """Find the ones in the flattened planes. This is quickest when they are few."""
    # Narrowing from words to bytes to bits keeps each search dense, which numpy does quickest.
    words = np.append(bits, np.zeros(-bits.size % 8, np.uint8)).view(np.uint64)
    found = np.flatnonzero(words != 0)
    octets = words.take(found).view(np.uint8)
    holders = np.flatnonzero(octets != 0)
    ones = np.flatnonzero(np.unpackbits(octets.take(holders)).view(np.bool_))
    for inside in holders, ones:
        found = (found << 3).take(inside >> 3) + (inside & 7)
    return found


def add_up(digits: Iterable[tuple[int, Bits]]) -> list[Bits]:
    """Add up planes, each given with the power of two that it counts for.

    The planes are overwritten.
    """
    columns: dict[int, list[Bits]] = defaultdict(list)
    for power, plane in digits:
        _carry_into(columns, power, plane)
    total: list[Bits] = []
    while len(total) <= max(columns, default=-1):
        one, *other = columns[len(total)] or [np.zeros_like(plane)]
        if other:
            _carry_into(columns, len(total) + 1, one & other[0])
            one ^= other[0]
        total.append(one)
    return total


def trimmed(number: list[Bits]) -> list[Bits]:
    """Drop the leading planes that are 0 in every season."""
    while len(number) > 1 and not number[-1].max():
        number = number[:-1]
    return number


def _carry_into(columns: dict[int, list[Bits]], power: int, plane: Bits) -> None:
    """Add a plane to a column. As in a full adder, three planes become a sum and a carry."""
    while len(columns[power]) == 2:
        carry, odd = columns[power]
        odd ^= carry
        carry ^= plane
        carry |= odd
        odd ^= plane
        carry ^= odd
        columns[power], power, plane = [odd], power + 1, carry
    columns[power].append(plane)
