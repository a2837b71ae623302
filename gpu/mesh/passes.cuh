/* Fourier transforms of many lines in shared memory, in place, of any length with small factors.
 *
 * A pass of radix R cuts each transform of length R S into R of length S, by decimation in
 * frequency. With w = exp(-2 pi i / R S), for j < S and k < R,
 *
 *     x[j + k S] becomes w^(j k) sum over n of x[j + n S] w^(n k S).
 *
 * The last pass leaves the frequencies out of order, and a table says where each lies. */
#pragma once

#include "gpu/mesh/butterfly.cuh"

namespace FC_PRECISION
{

/* Division by a multiplication. It is exact while dividend * value < 2^31. */
struct Divisor {
    int value;
    unsigned reciprocal;
};

FC_INLINE constexpr Divisor divisor_of(int value)
{
    return {value, (1U << 31) / value + 1};
}

struct Division {
    int quotient, remainder;
};

__device__ __forceinline__ Division divide(int dividend, const Divisor &by)
{
    const int quotient = (int)__umulhi(2U * dividend, by.reciprocal);
    return {quotient, dividend - quotient * by.value};
}

constexpr int RADICES[] = {2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16};
constexpr int RADIX_COUNT = sizeof RADICES / sizeof *RADICES, MOST_PASSES = 4;

struct Pass {
    int radix;
    Divisor span;    /* S */
    int butterflies; /* in a line */
    int root_step;   /* w is this entry of the table */
};

struct Passes {
    int count;
    Pass pass[MOST_PASSES];
};

/* Entry n of the table of an axis with N nodes. */
struct alignas(16) AxisEntry {
    complex root; /* exp(-2 pi i n / N) */
    int place;    /* of frequency n, after the passes */
};

/* The fewest passes for a length that divides the axis's `nodes`, and of those the ones whose first
 * and largest radix is least. False if there are none. The digits of `choice` pick the radices. */
inline bool plan_passes(int length, int nodes, Passes *passes)
{
    for (int count = 0, choices = 1; count <= MOST_PASSES; count++, choices *= RADIX_COUNT)
        for (int choice = 0; choice < choices; choice++) {
            *passes = {count, {}};
            int span = 1;
            bool falling = true;
            for (int p = count - 1, digits = choice; p >= 0; p--, digits /= RADIX_COUNT) {
                const int radix = RADICES[digits % RADIX_COUNT];
                falling = falling && (p == count - 1 || radix >= passes->pass[p + 1].radix);
                passes->pass[p] = {radix, divisor_of(span), length / radix, nodes / (span * radix)};
                span *= radix;
            }
            if (falling && span == length)
                return true;
        }
    return false;
}

FC_INLINE AxisEntry axis_entry(const Passes &passes, int n, int nodes)
{
    AxisEntry entry = {root_of_unity(n, nodes), 0};
    for (int p = 0; p < passes.count; n /= passes.pass[p++].radix)
        entry.place += n % passes.pass[p].radix * passes.pass[p].span.value;
    return entry;
}

/* Point n of line l is s_points[l * line_stride + n * point_stride]. Neighbouring lanes take
 * neighbouring lines, so with an odd line_stride they meet in no bank. */
struct Lines {
    complex *s_points;
    Divisor count;
    int line_stride, point_stride;
};

/* One butterfly, of points that lie `stride` apart. w^j is entry `root` of the table. */
template <int RADIX>
__device__ __forceinline__ void combine(complex *s_first, int stride, const AxisEntry *s_table,
                                        int root)
{
    complex value[RADIX];
#pragma unroll
    for (int n = 0; n < RADIX; n++)
        value[n] = s_first[n * stride];
    butterfly(value);
    if (root > 0) {
#pragma unroll
        for (int k = 1; k < RADIX; k++)
            value[k] = times(value[k], s_table[k * root].root);
    }
#pragma unroll
    for (int k = 0; k < RADIX; k++)
        s_first[k * stride] = value[k];
}

/* Picks the instance for a radix known only at run time, by bisecting RADICES. */
template <int FIRST = 0, int END = RADIX_COUNT>
__device__ __forceinline__ void combine_by(int radix, complex *s_first, int stride,
                                           const AxisEntry *s_table, int root)
{
    constexpr int MIDDLE = (FIRST + END) / 2, RADIX = RADICES[MIDDLE];
    if constexpr (MIDDLE == FIRST)
        combine<RADIX>(s_first, stride, s_table, root);
    else if (radix < RADIX)
        combine_by<FIRST, MIDDLE>(radix, s_first, stride, s_table, root);
    else
        combine_by<MIDDLE, END>(radix, s_first, stride, s_table, root);
}

/* The whole block calls this, after a barrier. It ends with one. */
__device__ __forceinline__ void transform_lines(const Passes &passes, const Lines &lines,
                                                const AxisEntry *s_table)
{
#pragma unroll 1
    for (int p = 0; p < passes.count; p++) {
        const Pass &pass = passes.pass[p];
        const int span = pass.span.value, tasks = pass.butterflies * lines.count.value;
#pragma unroll 1
        for (int task = (int)threadIdx.x; task < tasks; task += (int)blockDim.x) {
            const auto [in_line, line] = divide(task, lines.count);
            const auto [group, j] = divide(in_line, pass.span);
            const int first = group * pass.radix * span + j;
            combine_by(pass.radix,
                       lines.s_points + line * lines.line_stride + first * lines.point_stride,
                       span * lines.point_stride, s_table, j * pass.root_step);
        }
        __syncthreads();
    }
}

} // namespace FC_PRECISION
