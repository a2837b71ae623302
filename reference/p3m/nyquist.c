#include "reference/p3m/nyquist.h"

#include <stdlib.h>

#include "core/cancel.h"
#include "core/status.h"
#include "reference/mesh/mesh.h"
#include "reference/p3m/influence.h"

/* At an odd order, |b|^2 tends to 0 at the Nyquist index. Codes replace values below this by their
 * neighbours', which at most doubles G and may all but remove it. */
static const double LEAST_KNOT_POWER = 1e-7;

typedef struct choices {
    fc_influence influence;
    fc_mesh *mesh;
    fc_alias_line *lines[3]; /* for every index of each axis */
} choices;

/* The most by which a choice changes one mode. */
typedef struct mode_change {
    double influence; /* G */
    double stress;    /* the norm of G (delta - k k strain) */
} mode_change;

static mode_change change_of(const choices *c, const int index[3])
{
    const fc_influence *influence = &c->influence;
    const fc_splitting *splitting = &influence->splitting;
    const fc_alias_line *const lines[3] = {&c->lines[0][index[0]], &c->lines[1][index[1]],
                                           &c->lines[2][index[2]]};
    unsigned free_signs = 0;
    bool may_be_replaced = false;
    double window = 1; /* G = phi / window */
    for (int a = 0; a < 3; a++) {
        free_signs |= (unsigned)fc_is_nyquist(index[a], influence->shape.size[a]) << a;
        may_be_replaced |=
            influence->kind == FC_INFLUENCE_SPME && lines[a]->knot_power < LEAST_KNOT_POWER;
        window *= influence->kind == FC_INFLUENCE_SPME ? lines[a]->knot_power
                                                       : pow(lines[a]->sums.own.u, 2);
    }
    mode_change most = {0};
    if (!free_signs && !may_be_replaced)
        return most;

    double kk[3][3];
    fc_mesh_mode_tensor(c->mesh, index, kk);
    const double k2 = kk[0][0] + kk[1][1] + kk[2][2], twins = fc_influence_at(influence, lines),
                 twins_strain = splitting->type->strain(splitting, k2);
    for (unsigned flipped = 0; flipped < 8; flipped++) {
        double n[3], k[3], squares = 0;
        for (int a = 0; a < 3; a++)
            n[a] = (flipped & free_signs) >> a & 1 ? -lines[a]->principal : lines[a]->principal;
        fc_combine(n, influence->basis, k);
        const double other = splitting->type->transform(splitting, fc_dot(k, k)) / window,
                     strain = splitting->type->strain(splitting, fc_dot(k, k));
        for (int a = 0; a < 3; a++)
            for (int b = 0; b < 3; b++)
                squares += pow(other * ((a == b) - strain * k[a] * k[b]) -
                                   twins * ((a == b) - twins_strain * kk[a][b]),
                               2);
        most.influence = fmax(most.influence, fabs(other - twins));
        most.stress = fmax(most.stress, sqrt(squares));
    }
    if (may_be_replaced) {
        most.influence += fabs(twins);
        most.stress += fabs(twins) * (sqrt(3) + fabs(twins_strain) * k2);
    }
    return most;
}

static void influence_change(const void *context, const int index[3], double *matrix)
{
    const choices *c = context;
    *matrix = change_of(c, index).influence / c->mesh->lattice.volume;
}

static void add_totals(const choices *c, fc_nyquist_spread *spread)
{
    const fc_mesh *mesh = c->mesh;
    const int *size = mesh->shape.size;
    for (int i = 0; i < size[0]; i++)
        for (int j = 0; j < size[1]; j++)
            for (int l = 0; l <= size[2] / 2; l++) {
                const int index[3] = {i, j, l};
                const double complex density = mesh->spectrum[fc_mode_at(mesh, index)];
                const double weight = fc_mode_copies(mesh, index) * creal(density * conj(density)) /
                                      (2 * mesh->lattice.volume);
                const mode_change change = change_of(c, index);
                spread->energy += weight * change.influence;
                spread->virial += weight * change.stress;
            }
}

/* Sums the mesh forces again, with the change of G in place of G. */
static fc_status measure(choices *c, const fc_coulomb_params *params, const fc_input *in,
                         double (*forces)[3], double *energies, fc_nyquist_spread *spread,
                         fc_error *err)
{
    if (!fc_mesh_configure(c->mesh, &params->box, influence_change, c))
        return fc_check_cancelled(err);
    if (params->keeps_self_force)
        fc_mesh_keep_self_force(c->mesh);
    fc_mesh_bin(c->mesh, in);
    fc_mesh_spread(c->mesh);
    fc_mesh_convolve(c->mesh, true, true);
    fc_mesh_gather(c->mesh, forces, energies);
    add_totals(c, spread);
    for (size_t i = 0; i < in->count; i++) {
        spread->force += fc_dot(forces[i], forces[i]) / (double)in->count;
        spread->particle_energy += energies[i] * energies[i] / (double)in->count;
    }
    const double prefactor = fabs(params->prefactor);
    *spread = (fc_nyquist_spread){prefactor * sqrt(spread->force),
                                  prefactor * sqrt(spread->particle_energy),
                                  prefactor * spread->energy, prefactor * spread->virial};
    return FC_OK;
}

fc_status fc_p3m_nyquist_spread(const fc_coulomb_params *params, const fc_input *in,
                                fc_nyquist_spread *spread, fc_error *err)
{
    const int *size = params->shape.size;
    *spread = (fc_nyquist_spread){0};
    if (params->influence == FC_INFLUENCE_OPTIMAL)
        return FC_OK;
    choices c = {.influence = fc_influence_of(params)};
    fc_alias_line *lines =
        calloc((size_t)size[0] + (size_t)size[1] + (size_t)size[2], sizeof *lines);
    double (*forces)[3] = calloc(in->count + 1, sizeof *forces);
    double *energies = calloc(in->count + 1, sizeof *energies);
    fc_status status = lines && forces && energies
                           ? fc_mesh_create(&params->shape, in->count, &c.mesh, err)
                           : fc_fail(err, FC_ERR_MEMORY, "no memory for the Nyquist planes");
    for (int a = 0, first = 0; a < 3 && !status; first += size[a++]) {
        c.lines[a] = lines + first;
        for (int i = 0; i < size[a]; i++)
            fc_alias_line_of(&c.influence, a, fc_centred_index(i, size[a]), &c.lines[a][i]);
    }
    if (!status)
        status = measure(&c, params, in, forces, energies, spread, err);
    fc_mesh_destroy(c.mesh);
    free(lines);
    free(energies);
    free((void *)forces);
    return status;
}
