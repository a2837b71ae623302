/* The prolate window. At each of `order` Gauss points in t the weights are psi(2 x_j / order),
 * divided by their sum, and a node's piece is the polynomial through its values. The weights then
 * sum to 1 at every t. Without that, ad would find a force in a constant potential. */
#include <gsl/gsl_poly.h>

#include "reference/mesh/window.h"
#include "reference/prolate.h"

/* GSL has constant tables for 2 to 20 points, so this allocates nothing. */
static void gauss_points(int count, double t[FC_MAX_ORDER])
{
    gsl_integration_glfixed_table *rule = gsl_integration_glfixed_table_alloc((size_t)count);
    for (int n = 0; n < count; n++)
        gsl_integration_glfixed_point(-0.5, 0.5, (size_t)n, &t[n], &(double){0}, rule);
    gsl_integration_glfixed_table_free(rule);
}

fc_pieces fc_prolate_pieces(const fc_mesh_shape *shape)
{
    const int order = shape->order;
    fc_pieces pieces = {{{1}}};
    if (order == 1)
        return pieces;
    const fc_prolate prolate = fc_prolate_of(shape->window_bandwidth);
    double t[FC_MAX_ORDER], value[FC_MAX_ORDER][FC_MAX_ORDER]; /* [node][point] */
    gauss_points(order, t);
    for (int n = 0; n < order; n++) {
        double sum = 0;
        for (int j = 0; j < order; j++) {
            const double x = (2 * (j - t[n]) - (order - 1)) / order;
            value[j][n] = fc_even_at(&prolate.psi, x * x).value;
            sum += value[j][n];
        }
        for (int j = 0; j < order; j++)
            value[j][n] /= sum;
    }
    for (int j = 0; j < order; j++) {
        double differences[FC_MAX_ORDER], powers[FC_MAX_ORDER], scratch[FC_MAX_ORDER];
        gsl_poly_dd_init(differences, t, value[j], (size_t)order);
        gsl_poly_dd_taylor(powers, 0, differences, t, (size_t)order, scratch);
        for (int power = 0; power < order; power++)
            pieces.coefficient[power][j] = powers[power];
    }
    return pieces;
}
