/* The predicted noise of P3M's density, against a density that is really summed in floats. */
#include <float.h>

#include "reference/mesh/mesh.h"
#include "reference/p3m/influence.h"
#include "reference/p3m/rounding.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"
#include "tests/support/systems.h"

enum { COUNT = 130, PLACEMENTS = 8 };

typedef struct sum {
    const fc_mesh *mesh;
    fc_influence influence;
} sum;

static void multiplier(const void *context, const int index[3], double *matrix)
{
    const sum *s = context;
    fc_alias_line line[3];
    for (int a = 0; a < 3; a++)
        fc_alias_line_of(&s->influence, a, fc_centred_index(index[a], s->mesh->shape.size[a]),
                         &line[a]);
    const fc_alias_line *const lines[3] = {&line[0], &line[1], &line[2]};
    *matrix = fc_influence_at(&s->influence, lines) / s->mesh->lattice.volume;
}

static void spread_in_floats(fc_mesh *mesh)
{
    const int order = mesh->shape.order, *size = mesh->shape.size;
    memset(mesh->density, 0, mesh->nodes * sizeof *mesh->density);
    for (const fc_site *site = mesh->sites; site < mesh->sites + mesh->site_count; site++) {
        double weight[3][FC_LANES], slope[FC_LANES];
        for (int a = 0; a < 3; a++)
            fc_window_weights(&mesh->window, site->offset[a], weight[a], slope);
        for (int n = 0; n < order * order * order; n++) {
            const int within[3] = {n / order / order, n / order % order, n % order};
            double term = site->weight;
            int node = 0;
            for (int a = 0; a < 3; a++) {
                term *= weight[a][within[a]];
                node = node * size[a] + (site->first[a] + within[a]) % size[a];
            }
            mesh->density[node] = (double)((float)mesh->density[node] + (float)term);
        }
    }
}

static double squared_force_error(fc_mesh *mesh, const fc_system *system)
{
    double forces[2][COUNT][3] = {0}, squares = 0;
    const fc_input in = fc_system_input(system);
    fc_mesh_bin(mesh, &in);
    for (int rounded = 0; rounded < 2; rounded++) {
        (rounded ? spread_in_floats : fc_mesh_spread)(mesh);
        fc_mesh_convolve(mesh, true, false);
        fc_mesh_gather(mesh, forces[rounded], NULL);
    }
    for (int i = 0; i < COUNT; i++)
        for (int x = 0; x < 3; x++)
            squares += pow(forces[1][i][x] - forces[0][i][x], 2) / COUNT;
    return squares;
}

static double measured_over_predicted(const char *text)
{
    const fc_setup setup = {.size = sizeof setup,
                            .params = test_params(NULL, text),
                            .box = test_triclinic_box(),
                            .capacity = COUNT};
    fc_coulomb_params params;
    fc_mesh *mesh = NULL;
    fc_error err;
    cr_assert(!fc_p3m_params_require(&setup, &params, &err) &&
                  !fc_mesh_create(&params.shape, COUNT, &mesh, &err),
              "%s", err.message);
    const sum s = {mesh, fc_influence_of(&params)};
    fc_mesh_configure(mesh, &params.box, multiplier, &s);

    double mean = 0;
    for (uint64_t seed = 1; seed <= PLACEMENTS; seed++) {
        fc_system *system = test_random_charges(setup.box, COUNT, seed);
        double sum_q = 0, sum_q2 = 0;
        for (double *q = system->charges; q < system->charges + COUNT; q++) {
            *q = params.splitting == FC_SPLITTING_DISPERSION ? fabs(*q) : *q;
            sum_q += *q;
            sum_q2 += *q * *q;
        }
        const double predicted =
            (double)FLT_EPSILON / 2 * fc_p3m_density_noise(&params, COUNT, sum_q, sum_q2);
        mean += squared_force_error(mesh, system) / (predicted * predicted) / PLACEMENTS;
    }
    fc_mesh_destroy(mesh);
    return sqrt(mean);
}

/* A quarter is expected. Where the sums lie between two powers of 2 moves that by up to 2 times. */
Test(p3m_rounding, the_noise_of_a_float_density_is_as_predicted)
{
    static const char *const TEXTS[] = {"power=6 mesh=2 order=6 diff=ad",
                                        "power=6 mesh=2 order=8 diff=ad",
                                        "power=6 mesh=17,23,2 order=8 diff=ad",
                                        "power=6 mesh=5 order=7 diff=ik",
                                        "power=6 mesh=16 order=5 diff=ad",
                                        "mesh=2 order=6 diff=ad",
                                        "mesh=4 order=6 diff=ad influence=spme",
                                        "mesh=4,6,16 order=5 diff=ik influence=plain",
                                        "mesh=16 order=5 diff=ik"};
    for (size_t t = 0; t < sizeof TEXTS / sizeof *TEXTS; t++) {
        const double ratio =
            measured_over_predicted(test_text("%s alpha=0.72 part=reciprocal", TEXTS[t]));
        cr_expect(ratio > 0.125 && ratio < 0.5, "%s: %g times the prediction", TEXTS[t], ratio);
    }
}
