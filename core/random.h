/* Random numbers without state, so that any thread can draw any of them. */
#pragma once

#include <stdint.h>

/* Number `index` of a fixed random sequence in [0, 1): the SplitMix64 finaliser. */
static inline double fc_random_at(uint64_t index)
{
    uint64_t z = (index + 1) * 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return (double)((z ^ z >> 31) >> 11) * 0x1p-53;
}
