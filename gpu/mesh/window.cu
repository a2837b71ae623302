#include "gpu/mesh/window.cuh"

#include "gpu/mesh/windows/bspline.cuh"
#include "gpu/mesh/windows/prolate.cuh"

namespace FC_PRECISION
{

/* In the order of fc_window_kind. */
static constexpr struct {
    Pieces (*pieces)(const fc_mesh_shape &shape);
    bool is_spline;
} WINDOWS[] = {
    {bspline_pieces, true},
    {prolate_pieces, false},
};
static_assert(sizeof WINDOWS / sizeof *WINDOWS == FC_WINDOWS);

Window window_of(const fc_mesh_shape &shape)
{
    Window window = {
        shape.order, WINDOWS[shape.window].is_spline, WINDOWS[shape.window].pieces(shape), {}};
    for (int n = 0; n < Window::POINTS; n++)
        window.points[n] = gauss_point(n, Window::POINTS);
    return window;
}

WeightTable weight_table_of(const Window &window)
{
    WeightTable table = {};
    for (int node = 0; node < (window.order + 1) / 2; node++)
        for (int power = 0; power < window.order; power++)
            table.coefficient[node][power] = (real)window.pieces.coefficient[node][power];
    return table;
}

/* Where weights are negative, charges of both signs can raise a node. The margin covers what lies
 * between the samples, and the rounding of the weights and of the terms. */
double window_peak(const Window &window, int dimensions)
{
    constexpr int STEPS = 256;
    double highest = 0, lowest = 0;
    for (int node = 0; node < window.order; node++)
        for (int step = 0; step <= STEPS; step++) {
            const double weight = polynomial(window.pieces.coefficient[node], window.order,
                                             (double)step / STEPS - 0.5);
            highest = fmax(highest, weight);
            lowest = fmin(lowest, weight);
        }
    return 1.001 * (highest - lowest) * pow(fmax(highest, -lowest), dimensions - 1);
}

Pieces window_autocorrelation(const Window &window)
{
    const auto &coefficient = window.pieces.coefficient;
    const int order = window.order;
    Pieces result = {};
    for (int lag = 0; lag < order; lag++)
        for (int j = 0; j + lag < order; j++)
            for (int p = 0; p < order; p++)
                for (int q = p % 2; q < order; q += 2)
                    result.coefficient[lag][(p + q) / 2] +=
                        coefficient[j][p] * coefficient[j + lag][q];
    return result;
}

} // namespace FC_PRECISION
