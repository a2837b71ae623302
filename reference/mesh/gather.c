/* From the potential to the particles. */
#include "core/vec3.h"
#include "reference/mesh/stencil.h"

/* The window's weights, or its slopes along the axis `derivative` if that is one. */
FC_VECTORISED static double interpolate(const fc_mesh *mesh, const fc_stencil *s,
                                        const double *nodes, int derivative)
{
    const double *factor[3];
    for (int a = 0; a < 3; a++)
        factor[a] = a == derivative ? s->slope[a] : s->weight[a];
    double along_c[FC_LANES] = {0}, sum = 0;
    for (int i = 0; i < mesh->support[0]; i++)
        for (int j = 0; j < mesh->support[1]; j++) {
            const double *row = nodes + s->node[0][i] + s->node[1][j];
            const double weight = factor[0][i] * factor[1][j];
            if (s->fits_vector)
#pragma omp simd
                for (size_t k = 0; k < FC_LANES; k++)
                    along_c[k] += weight * row[s->node[2][0] + k];
            else
                for (int k = 0; k < mesh->support[2]; k++)
                    sum += weight * factor[2][k] * row[s->node[2][k]];
        }
    for (int k = 0; k < FC_LANES; k++)
        sum += factor[2][k] * along_c[k];
    return sum;
}

static const double *potential_of(const fc_mesh *mesh, const fc_site *site)
{
    return mesh->potential + (size_t)site->channel * mesh->nodes;
}

static void add_force(const fc_mesh *mesh, const fc_site *site, const fc_stencil *s,
                      double force[3])
{
    const bool by_ik = mesh->shape.diff == FC_DIFF_IK;
    double own[3] = {0};
    if (!by_ik)
        fc_self_gradient(mesh, &mesh->self[site->channel], s, own);
    for (int a = 0; a < mesh->shape.dimensions; a++) {
        const double gradient =
            by_ik ? interpolate(mesh, s, fc_gradient_mesh(mesh, (size_t)site->channel, a),
                                FC_NO_DERIVATIVE)
                  : interpolate(mesh, s, potential_of(mesh, site), a) - site->weight * own[a];
        fc_add_scaled(force, -site->weight * gradient * mesh->shape.size[a], mesh->lattice.dual[a],
                      force);
    }
}

void fc_mesh_gather(const fc_mesh *mesh, double (*forces)[3], double *energies)
{
#pragma omp parallel for
    for (size_t n = 0; n < mesh->site_count; n++) {
        const fc_site *site = &mesh->sites[n];
        fc_stencil s;
        fc_stencil_of(mesh, site, &s);
        if (forces)
            add_force(mesh, site, &s, forces[site->particle]);
        if (energies)
            energies[site->particle] +=
                site->weight / 2 *
                interpolate(mesh, &s, potential_of(mesh, site), FC_NO_DERIVATIVE);
    }
}
