"""Long-range force kernels, their exact sums, and a judge for yours. See docs/python.md."""

from fieldcheck._errors import DeviceError as DeviceError
from fieldcheck._errors import Error as Error
from fieldcheck._errors import InputError as InputError
from fieldcheck._errors import NoDevice as NoDevice
from fieldcheck._errors import Unsupported as Unsupported
