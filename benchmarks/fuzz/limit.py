"""A cap on CPU time, which a busy machine does not use up as it would a cap on wall time."""

import signal
from contextlib import contextmanager


class TooSlow(BaseException):
    """Not an Exception, which a hook would swallow."""


@contextmanager
def cpu_limit(seconds):
    def stop(*_):
        raise TooSlow(f"over {seconds} s of CPU")

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
