/* The kernels' arithmetic, run on the host: these need no GPU. */
#include "gpu/mesh/passes.cuh"
#include "gpu/mesh/tiling.cuh"
#include "tests/gpu/cuda_test.cuh"

PRECISION_TEST(device_arithmetic, no_position_leaves_the_mesh)
{
    const Grid grid = grid_of({3, {7, 16, 1025}, 4, 1, FC_DIFF_IK, FC_WINDOW_BSPLINE, 0});
    const Frame frame = frame_of(grid, fc_box_orthorhombic(0.7, 0.7, 0.7));
    const real most = std::numeric_limits<real>::max();
    for (const real x : {(real)0, (real)-1e-20, (real)0.1, std::nextafter((real)0.1, (real)0),
                         (real)0.7, most, -most, (real)INFINITY, (real)NAN})
        for (int axis = 0; axis < 3; axis++) {
            const real position[3] = {x, x, x};
            const double coordinate = window_coordinate(grid, frame, axis, position);
            cr_expect(coordinate >= 0 && coordinate < grid.size[axis], "%g gives %g", x,
                      coordinate);
        }
}

PRECISION_TEST(device_arithmetic, a_particle_on_an_edge_falls_alike_in_every_image)
{
    for (int order = 1; order <= FC_MAX_ORDER; order++)
        for (int side = 1; side <= 60; side++) {
            const Grid grid =
                grid_of({3, {side, side, side}, order, 1, FC_DIFF_IK, FC_WINDOW_BSPLINE, 0});
            const Frame frame = frame_of(grid, fc_box_orthorhombic(1, 1, 1));
            for (int eighths = -40; eighths <= 40; eighths++) {
                const real position[3] = {(real)eighths / 8, 0, 0};
                const int eighths_of_cells = (eighths + 80) * side + 8 - 4 * order;
                cr_assert(8 * window_coordinate(grid, frame, 0, position) ==
                              eighths_of_cells % (8 * side),
                          "order %d, side %d, x = %d / 8", order, side, eighths);
            }
        }
}

PRECISION_TEST(device_arithmetic, roots_of_unity_are_the_cosine_and_sine)
{
    for (int order = 1; order <= 400; order++)
        for (int n = 0; n < order; n++) {
            const complex root = root_of_unity(n, order);
            const long double angle = -2 * M_PIl * n / order;
            /* The angle and the series' last steps each round once, on numbers below 1. */
            cr_assert(hypotl(root.x - cosl(angle), root.y - sinl(angle)) <= 2 * EPSILON,
                      "root %d of %d", n, order);
        }
}

template <int CHOICE = 0>
static void expect_butterflies()
{
    constexpr int RADIX = RADICES[CHOICE];
    for (int n = 0; n < RADIX; n++) {
        complex value[RADIX] = {};
        value[n] = {3, 4};
        butterfly(value);
        for (int k = 0; k < RADIX; k++) {
            const complex error =
                minus(value[k], times({3, 4}, root_of_unity(n * k % RADIX, RADIX)));
            /* Each side has at most two products, of size 5, and each is good to 1.5 eps. */
            cr_expect(std::hypot(error.x, error.y) <= 30 * EPSILON, "radix %d, from %d to %d",
                      RADIX, n, k);
        }
    }
    if constexpr (CHOICE + 1 < RADIX_COUNT)
        expect_butterflies<CHOICE + 1>();
}

PRECISION_TEST(device_arithmetic, butterflies_are_fourier_transforms)
{
    expect_butterflies();
}

PRECISION_TEST(device_arithmetic, passes_cover_every_side_with_small_factors)
{
    for (int length = 1; length <= 512; length++) {
        int rest = length;
        for (const int prime : {2, 3, 5, 7})
            while (rest % prime == 0)
                rest /= prime;
        Passes passes;
        const bool planned = plan_passes(length, length, &passes);
        cr_assert(planned == (rest == 1), "length %d", length);
        bool taken[512] = {};
        for (int n = 0; planned && n < length; n++) {
            const int place = axis_entry(passes, n, length).place;
            cr_assert(place < length && !taken[place], "frequency %d of %d", n, length);
            taken[place] = true;
        }
    }
}
