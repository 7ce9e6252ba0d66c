"""The step limit, step control and failure that both models' Newton iterations share."""

import numpy as np

from runin.arrays import FloatArray
from runin.errors import InputError

MAX_STEPS = 60


class ConvergenceError(InputError):
    """Newton's method ran out of steps, so its last iterate cannot be trusted as the fit."""

    def __init__(self, message: str = "") -> None:
        super().__init__(
            message
            or f"The ratings did not converge in {MAX_STEPS} steps of Newton's method. "
            "Check the results for a mistyped score, or try the other model "
            "or let old results fade more slowly."
        )


def take_step(parameters: FloatArray, step: FloatArray) -> float:
    """Add `step` to `parameters`, and return the size of its largest component.

    A step longer than 1 is shortened to 1, since Newton's method overshoots on an exponential.
    """
    lengths = np.abs(step)
    longest = float(lengths.max())
    parameters += step / lengths.max(axis=1, keepdims=True).clip(1) if longest > 1 else step
    return longest
