"""Describes a set of cells in a grid as a few boxes, as Espresso minimises a Boolean function."""

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.bool_]
Box = tuple[tuple[int, ...], ...]
"""The indices that a box holds on each axis of the grid."""

_SPARE = 3  # About this many boxes may turn out not to be needed.


def cover(wanted: Cells, allowed: Cells, most: int) -> list[Box] | None:
    """Cover the wanted cells with boxes of allowed ones, the largest first.

    No box can grow, and none can be left out. Return None if that takes more than `most`.
    """
    # A cell with few allowed neighbours fits in few boxes, so it is the best place to start.
    freedom = np.zeros(allowed.shape, np.int8)
    for axis in range(allowed.ndim):
        freedom += allowed.sum(axis, np.int8, keepdims=True)
    left, boxes = wanted.copy(), list[Box]()
    while left.any():
        if len(boxes) > most + _SPARE:
            return None
        start = np.unravel_index(np.where(left, freedom, 127).argmin(), left.shape)
        boxes.append(_grown([[int(index)] for index in start], allowed, left))
        left[np.ix_(*boxes[-1])] = False
    boxes.sort(key=lambda box: -np.prod([len(indices) for indices in box]))
    times = np.zeros(wanted.shape, np.int8)
    for box in boxes:
        times[np.ix_(*box)] += 1
    for box in reversed(boxes.copy()):
        if not (wanted & (times == 1))[cells := np.ix_(*box)].any():
            times[cells] -= 1
            boxes.remove(box)
    return boxes if len(boxes) <= most else None


def _grown(box: list[list[int]], allowed: Cells, left: Cells) -> Box:
    """Widen a box as far as it goes: first over whole axes, and toward cells not yet covered."""

    def part(cells: Cells, axis: int, indices: list[int]) -> Cells:
        chosen = [*box[:axis], indices, *box[axis + 1 :]]
        for each in sorted(range(len(box)), key=lambda each: len(chosen[each])):
            if len(chosen[each]) < cells.shape[each]:
                cells = cells.take(chosen[each], each)
        return cells

    for axis, size in enumerate(allowed.shape):
        if part(allowed, axis, list(range(size))).all():
            box[axis] = list(range(size))
    steps = [(a, i) for a, size in enumerate(allowed.shape) for i in range(size) if i not in box[a]]
    for axis, index in sorted(steps, key=lambda step: not part(left, step[0], [step[1]]).any()):
        if part(allowed, axis, [index]).all():
            box[axis] = sorted([*box[axis], index])
    return tuple(map(tuple, box))
