"""A frame's virtual sites, in the layout of core/sites.h."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SITE = np.dtype(
    [
        ("particle", np.int32),
        ("kind", np.uint32),
        ("parameters", np.float64, 3),
        ("parent_count", np.uintp),
        ("first_parent", np.uintp),
    ],
    align=True,
)
PARENT = np.dtype([("particle", np.int32), ("weight", np.float64, 3)], align=True)


class Site(NamedTuple):
    particle: int
    #: An fc_site_kind.
    kind: int
    parents: Sequence[int]
    #: Three for each parent.
    weights: Sequence[Sequence[float]]
    parameters: Sequence[float] = (0, 0, 0)


@dataclass(frozen=True, eq=False)
class Sites:
    """Particles whose forces their parents take over. See docs/virtual-sites.md."""

    _sites: NDArray[np.void]
    _parents: NDArray[np.void]

    @classmethod
    def of(cls, sites: Iterable[Site]) -> "Sites | None":
        rows: list[object] = []
        parents: list[object] = []
        for site in sites:
            rows.append(
                (site.particle, site.kind, site.parameters, len(site.parents), len(parents))
            )
            parents += zip(site.parents, site.weights, strict=True)
        return cls(np.array(rows, SITE), np.array(parents, PARENT)) if rows else None

    def __len__(self) -> int:
        return len(self._sites)

    @property
    def particles(self) -> NDArray[np.int32]:
        """Counted from 0. For LAMMPS's TIP4P these are the oxygens, whose charges lie elsewhere."""
        return self._sites["particle"].copy()

    @property
    def are_implicit(self) -> bool:
        """Whether some charge has no particle of its own, as in LAMMPS's TIP4P."""
        first_parents = self._parents["particle"][self._sites["first_parent"]]
        return bool((first_parents == self._sites["particle"]).any())
