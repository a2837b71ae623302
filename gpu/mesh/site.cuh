/* A particle as binning stores it: four words, so that sorting it is one memory transaction.
 *
 * Each coordinate is window_coordinate less the tile's corner, in fixed point:
 *
 *     | cell in the tile: 4 bits | fraction | a third of the particle's index: index_bits |
 *
 * In single precision, up to 2^24 particles leave the fraction 20 bits, as a float would. */
#pragma once

#include "gpu/real.cuh"

namespace FC_PRECISION
{

constexpr int CELL_BITS = 4, BELOW_CELL = WORD_BITS - CELL_BITS;

struct alignas(16) Site {
    Word coordinate[3];
    real charge;
};

inline int site_index_bits(int capacity)
{
    return bits_for(capacity) / 3 + (bits_for(capacity) % 3 != 0 || capacity < 2);
}

/* `within` is in [0, 16). Truncating keeps the particle in its cell. */
FC_INLINE Word pack_coordinate(double within, int index, int axis, int index_bits)
{
    const Word index_mask = ((Word)1 << index_bits) - 1;
    return ((Word)(within * (double)((Word)1 << BELOW_CELL)) & ~index_mask) |
           ((Word)index >> (axis * index_bits) & index_mask);
}

FC_INLINE int site_cell(const Site &site, int axis)
{
    return (int)(site.coordinate[axis] >> BELOW_CELL);
}

/* The window's argument t: the fraction, taken at the middle of its last bit, less 1/2. */
FC_INLINE real site_argument(const Site &site, int axis, int index_bits)
{
    const Word last_bit = (Word)1 << (index_bits + CELL_BITS), half = (Word)1 << (WORD_BITS - 1);
    const Word fraction = (site.coordinate[axis] << CELL_BITS & ~(last_bit - 1)) | last_bit / 2;
    return (real)(SignedWord)(fraction ^ half) * (real)(1 / WORD_RANGE);
}

FC_INLINE int site_index(const Site &site, int index_bits)
{
    const unsigned index_mask = (1U << index_bits) - 1;
    unsigned index = 0;
    for (int axis = 0; axis < 3; axis++)
        index |= ((unsigned)site.coordinate[axis] & index_mask) << (axis * index_bits);
    return (int)index;
}

} // namespace FC_PRECISION
