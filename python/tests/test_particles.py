"""The checks of the arguments that describe a system."""

import numpy as np
import pytest

import fieldcheck as fc
from fieldcheck._particles import particles_of

POSITIONS = np.arange(12.0).reshape(4, 3)


def test_exclusions_are_listed_once_from_each_end() -> None:
    lists = particles_of(POSITIONS, exclusions=[(2, 0, 0.5), (0, 1, 0), (1, 0, 0)]).exclusions
    assert lists is not None
    assert lists.start.tolist() == [0, 2, 3, 4, 4]
    assert lists.partner[:4].tolist() == [1, 2, 0, 0]
    assert lists.scale[:4].tolist() == [0, 0.5, 0, 0.5]


def test_names_of_types_are_numbered_as_they_appear() -> None:
    particles = particles_of(POSITIONS, types=["O", "H", "H", "O"])
    assert particles.type_names == ("O", "H")
    assert np.array_equal(particles.types, [0, 1, 1, 0])


def test_a_refusal_from_c_becomes_an_exception() -> None:
    with pytest.raises(fc.InputError, match="exclusions: particle 1 is excluded from itself"):
        particles_of(POSITIONS, exclusions=[(1, 1)])
