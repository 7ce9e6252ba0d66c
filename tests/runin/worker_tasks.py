"""Work for the tests of worker processes, in a module that is quick for them to import."""

import os
import time


def square(parent, reached, mishap, number, progress):
    """In a worker, meet the mishap. In the parent, wait until a worker has come that far."""
    if os.getpid() == parent:
        deadline = time.monotonic() + 30
        while not reached.exists():
            assert time.monotonic() < deadline
            time.sleep(0.01)
    else:
        reached.touch()
        if mishap == "print":
            print("Hello", flush=True)
        elif mishap == "exit":
            os._exit(1)
        elif mishap == "error":
            raise MemoryError
        elif mishap == "hang":
            time.sleep(60)
    progress(0.5)
    return number**2


def who(label, task, progress):
    time.sleep(0.05)
    progress(1)
    return label, os.getpid()
