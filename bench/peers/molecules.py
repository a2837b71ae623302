"""What repeats in each case's system. The peers need it spelled out, and `verify` its bonds."""

from pathlib import Path

from files import write_lammps_data
from measurement import Molecule, PeerError

UNLIKE_CHARGES = Molecule(2)  # those of `generate: uniform` alternate
WATER = Molecule(3, bonds=[(0, 1), (0, 2)], scales={(0, 1): 0, (0, 2): 0, (1, 2): 0})


def provide(case: str, data: Path) -> Molecule:
    """Also writes into `data` whatever the case reads from there."""
    if "water" in case:
        return WATER
    if case != "whole-protein":
        return UNLIKE_CHARGES
    try:
        import villin
    except ImportError as error:
        raise PeerError(f"the protein needs OpenMM ({error}); see bench/peers/install") from error
    system = villin.load()
    write_lammps_data(system, data / "villin.data")
    return system.molecule
