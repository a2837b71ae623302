"""What the parameters of a Coulomb sum rest on, apart from the cell and the count.

The arrays are NumPy's or a device's, so only what all four libraries spell alike is used.
"""

from typing import Any, NamedTuple

import numpy as np

from fieldcheck._arrays import Reals

# The pull of a slab's images grows as exp(2 pi d / width) when the gap narrows by d. With this
# share of the width at each face that is 1.4 times, and the padding has a quarter of the accuracy.
_FACE_DRIFT = 0.025
# The relative error goes as a low power of the number of charges.
_CHARGES_DRIFT = 1.25


class Slab(NamedTuple):
    normal: list[float]
    padded_height: float
    width: float  # the lesser of the two


def slab_of(cell: Reals, factor: float) -> Slab:
    across = np.cross(cell[0], cell[1])
    area = float(np.linalg.norm(across))
    height = abs(float(across @ cell[2])) / area or area**0.5  # as the library fills in a flat cell
    longest = float(np.linalg.norm(cell[:2], axis=1).max())
    return Slab((across / area).tolist(), factor * height, area / longest)


def _effective_count(charges: Any) -> float:
    """The number of equal charges that these amount to. Scaling all of them changes nothing."""
    sizes = abs(charges * 1.0)
    largest = float(sizes.max()) if len(sizes) else 0
    if not largest > 0:
        return 0
    shares = sizes / largest
    return float(shares.sum()) ** 2 / float((shares * shares).sum())


def _clearances(slab: Slab, positions: Any, charges: Any) -> list[float]:
    """From the middle of the gap to the top charge, to the bottom one, and to the bulk.

    The last tells when the bulk follows a stray charge, which leaves the faces where they were.
    """
    x, y, z = slab.normal
    heights = (positions[:, 0] * x + positions[:, 1] * y + positions[:, 2] * z)[charges != 0]
    if not len(heights):
        return [slab.padded_height / 2] * 3
    heights = heights - heights.mean()
    # An even layer reaches sqrt(3) times as far as its rms height.
    bulk = (3 * float((heights * heights).mean())) ** 0.5
    reaches = float(heights.max()), -float(heights.min()), bulk
    return [slab.padded_height / 2 - reach for reach in reaches]


class Basis:
    """Of the frame for which a choice was made. `spare` is padded height beyond what it needed."""

    def __init__(self, positions: Any, charges: Any, slab: Slab | None, spare: float) -> None:
        self.effective_count = _effective_count(charges)
        self._least_clearances: list[float] = []
        if slab:
            margin = spare / 2 + _FACE_DRIFT * slab.width
            self._least_clearances = [c - margin for c in _clearances(slab, positions, charges)]

    def is_outgrown(self, positions: Any, charges: Any, slab: Slab | None) -> bool:
        if not slab:
            return False
        pairs = zip(_clearances(slab, positions, charges), self._least_clearances, strict=True)
        return any(now < least for now, least in pairs)

    def has_other_charges(self, charges: Any) -> bool:
        now, then = _effective_count(charges), self.effective_count
        # Without charges, any parameters are exact.
        return now > 0 and not then / _CHARGES_DRIFT <= now <= then * _CHARGES_DRIFT
