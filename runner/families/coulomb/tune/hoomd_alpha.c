/* HOOMD-blue takes no alpha. It chooses the one at which its estimates of both errors are equal. */
#include "core/vec3.h"
#include "reference/search.h"
#include "runner/families/coulomb/tune/codes.h"

/* By order, the series in (alpha h)^2 of the mesh's squared error with ik: Deserno and Holm (1998,
 * part II, table II). */
static const double SERIES[][7] = {
    [1] = {2.0 / 3},
    [2] = {1.0 / 50, 5.0 / 294},
    [3] = {1.0 / 588, 7.0 / 1440, 21.0 / 3872},
    [4] = {1.0 / 4320, 3.0 / 1936, 7601.0 / 2271360, 143.0 / 28800},
    [5] = {1.0 / 23232, 7601.0 / 13628160, 143.0 / 69120, 517231.0 / 106536960,
           106640677.0 / 11737571328},
    [6] = {691.0 / 68140800, 13.0 / 57600, 47021.0 / 35512320, 9694607.0 / 2095994880,
           733191589.0 / 59609088000, 326190917.0 / 11700633600},
    [7] = {1.0 / 345600, 3617.0 / 35512320, 745739.0 / 838397952, 56399353.0 / 12773376000,
           25091609.0 / 1560084480, 1755948832039.0 / 36229939200000, 4887769399.0 / 37838389248},
};

typedef struct hoomd_box {
    const fc_coulomb_params *params;
    double length[3]; /* Lx, Ly and Lz, with a along x and b in the xy plane */
} hoomd_box;

/* Both estimates are squared, and lack the factor (sum q^2)^2 / N that they share. Each axis counts
 * as a cube of its own length, so in a long box the mesh's is not the true one. Tilts are ignored.
 */
static bool mesh_errs_more(double alpha, void *context)
{
    const hoomd_box *box = context;
    const fc_coulomb_params *params = box->params;
    const int order = params->shape.order;
    const double *length = box->length;
    double mesh = 0;
    for (int a = 0; a < 3; a++)
        for (int m = 0; m < order; m++)
            mesh += SERIES[order][m] *
                    pow(alpha * length[a] / params->shape.size[a], 2 * (order + m)) * alpha *
                    sqrt(2 * M_PI) / (3 * pow(length[a], 3));
    const double real = 4 * exp(-2 * pow(alpha * params->cutoff, 2)) /
                        (params->cutoff * length[0] * length[1] * length[2]);
    return mesh > real;
}

double fc_hoomd_alpha(const fc_coulomb_params *params)
{
    const fc_lattice lattice = fc_lattice_of(&params->box);
    const double lx = fc_norm(params->box.cell[0]), lz = lattice.width[2];
    hoomd_box box = {params, {lx, lattice.volume / (lx * lz), lz}};
    return fc_bisect(mesh_errs_more, &box, (fc_bracket){0, 10 / params->cutoff}, 40, 0).high;
}
