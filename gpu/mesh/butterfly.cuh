/* Discrete Fourier transforms of a few numbers, held in registers. */
#pragma once

#include "gpu/real.cuh"

namespace FC_PRECISION
{

FC_INLINE complex plus(complex a, complex b)
{
    return {a.x + b.x, a.y + b.y};
}

FC_INLINE complex minus(complex a, complex b)
{
    return {a.x - b.x, a.y - b.y};
}

FC_INLINE complex times(complex a, complex b)
{
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

FC_INLINE complex times(real factor, complex a)
{
    return {factor * a.x, factor * a.y};
}

FC_INLINE complex times_minus_i(complex a)
{
    return {a.y, -a.x};
}

FC_INLINE complex conjugate(complex a)
{
    return {a.x, -a.y};
}

/* exp(-2 pi i n / order), for 0 <= n < order. Unlike cos and sin, it can run while compiling: the
 * whole quarter turns are exact, and the rest, at most pi / 4, is a Taylor series. */
FC_INLINE constexpr complex root_of_unity(int n, int order)
{
    const int quarters = (8 * n + order) / (2 * order);
    const double angle = M_PI / 2 * (4 * n - quarters * order) / order;
    double re = 1, im = 0;
    for (int power = 20; power > 0; power--) {
        const double old_re = re;
        re = 1 + im * angle / power;
        im = -old_re * angle / power;
    }
    for (int turn = 0; turn < quarters; turn++) {
        const double old_re = re;
        re = im;
        im = -old_re;
    }
    return {(real)re, (real)im};
}

template <int RADIX>
struct Roots {
    complex power[RADIX];
};

template <int RADIX>
FC_INLINE constexpr Roots<RADIX> roots_of_unity()
{
    Roots<RADIX> roots = {};
    for (int n = 0; n < RADIX; n++)
        roots.power[n] = root_of_unity(n, RADIX);
    return roots;
}

/* value[k] becomes the sum over n of value[n] w^(n k), with w = exp(-2 pi i / RADIX). */
template <int RADIX>
FC_INLINE void butterfly(complex (&value)[RADIX]);

template <>
FC_INLINE void butterfly<2>(complex (&value)[2])
{
    const complex first = value[0];
    value[0] = plus(first, value[1]);
    value[1] = minus(first, value[1]);
}

/* Terms n and RADIX - n have conjugate roots, and so do results k and RADIX - k. */
template <int RADIX>
FC_INLINE void odd_butterfly(complex (&value)[RADIX])
{
    constexpr Roots<RADIX> W = roots_of_unity<RADIX>();
    const complex first = value[0];
    complex sum[RADIX / 2 + 1], difference[RADIX / 2 + 1];
    FC_UNROLL
    for (int n = 1; n <= RADIX / 2; n++) {
        sum[n] = plus(value[n], value[RADIX - n]);
        difference[n] = minus(value[n], value[RADIX - n]);
        value[0] = plus(value[0], sum[n]);
    }
    FC_UNROLL
    for (int k = 1; k <= RADIX / 2; k++) {
        complex even = plus(first, times(W.power[k].x, sum[1]));
        complex odd = times(W.power[k].y, difference[1]);
        FC_UNROLL
        for (int n = 2; n <= RADIX / 2; n++) {
            even = plus(even, times(W.power[n * k % RADIX].x, sum[n]));
            odd = plus(odd, times(W.power[n * k % RADIX].y, difference[n]));
        }
        value[k] = minus(even, times_minus_i(odd));
        value[RADIX - k] = plus(even, times_minus_i(odd));
    }
}

/* Cooley and Tukey's step. With n = j + B a and k = p + A q, it sums over a, multiplies by w^(j p),
 * and sums over j. */
template <int A, int B>
FC_INLINE void split_butterfly(complex (&value)[A * B])
{
    constexpr Roots<A * B> W = roots_of_unity<A * B>();
    complex rows[A][B];
    FC_UNROLL
    for (int j = 0; j < B; j++) {
        complex column[A];
        FC_UNROLL
        for (int a = 0; a < A; a++)
            column[a] = value[j + B * a];
        butterfly(column);
        FC_UNROLL
        for (int p = 0; p < A; p++)
            if (j * p == 0)
                rows[p][j] = column[p];
            else if (4 * j * p == A * B)
                rows[p][j] = times_minus_i(column[p]);
            else
                rows[p][j] = times(column[p], W.power[j * p]);
    }
    FC_UNROLL
    for (int p = 0; p < A; p++) {
        butterfly(rows[p]);
        FC_UNROLL
        for (int q = 0; q < B; q++)
            value[p + A * q] = rows[p][q];
    }
}

template <int RADIX>
FC_INLINE void butterfly(complex (&value)[RADIX])
{
    if constexpr (RADIX % 2)
        odd_butterfly(value);
    else if constexpr (RADIX % 4 == 0 && RADIX > 4)
        split_butterfly<4, RADIX / 4>(value);
    else
        split_butterfly<2, RADIX / 2>(value);
}

} // namespace FC_PRECISION
