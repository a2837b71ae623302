"""An exception for each way in which a call into the library can fail."""


class Error(Exception):
    """The base of all that the library reports."""


class InputError(Error, ValueError):
    """A bad value, or a size past a limit."""


class Unsupported(Error):
    """The request is valid, but this method does not offer it."""


class OutOfMemory(Error, MemoryError):
    """Host or device memory ran out."""


class NoDevice(Error, RuntimeError):
    """There is no GPU, no driver, or no code for the GPU in this build."""


class DeviceError(Error, RuntimeError):
    """CUDA or cuFFT failed."""


class SystemRefused(Error, OSError):
    """The operating system refused."""
