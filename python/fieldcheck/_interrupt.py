"""Lets Ctrl-C stop a long call of the library."""

# signal.getsignal wraps this in a search of an enum, which costs more than all else here.
import _signal  # type: ignore[import-not-found]
import signal
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from fieldcheck._native import lib

Result = TypeVar("Result")

_begin, _end = lib.fc_bridge_interrupt_begin, lib.fc_bridge_interrupt_end


def interruptible(function: Callable[..., Result], *arguments: Any) -> Result:
    """Returns function(*arguments), or raises KeyboardInterrupt soon after a SIGINT.

    The function may be one of `lib`, or Python that calls those. Their loops on the CPU then end
    early, and what they wrote means nothing. If the function makes something that must be freed,
    have that owned before this returns, since the exception can follow a call that succeeded.

    A program's own handler may not want the work lost, so it runs once the call has ended, as it
    does after any C function. Python interrupts only its main thread.
    """
    if (
        _signal.getsignal(signal.SIGINT) is not signal.default_int_handler
        or threading.current_thread() is not threading.main_thread()
    ):
        return function(*arguments)
    # This is no context manager, because the exception could come as its __exit__ begins.
    try:
        _begin()
        return function(*arguments)
    finally:
        # A callback may have caught Python's own exception, and the call is void all the same.
        if _end():
            raise KeyboardInterrupt from None
