"""The worker processes that have finished one list of tasks, and wait in case of another."""

from collections import deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subprocess import Popen


@dataclass
class Standby:
    seconds: float = 0  # How long each waits. Only the window sets this.
    # Each is paired with whoever put it here, and will end it if nobody takes it.
    workers: "deque[tuple[Popen[bytes], object]]" = field(default_factory=deque)


standby = Standby()
