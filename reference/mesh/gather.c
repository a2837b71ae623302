#include "core/cancel.h"
#include "core/vec3.h"
#include "reference/mesh/stencil.h"

static void add_force(const fc_mesh *mesh, const fc_site *site, const fc_stencil *s,
                      const fc_sample *potential, double force[3])
{
    const size_t channel = (size_t)site->channel;
    const bool by_ik = mesh->shape.diff == FC_DIFF_IK;
    const fc_sample own = by_ik ? (fc_sample){0} : fc_self_sample(mesh, &mesh->self[channel], s);
    for (int a = 0; a < mesh->shape.dimensions; a++) {
        const double gradient =
            by_ik ? fc_stencil_sample(mesh, s, fc_gradient_mesh(mesh, channel, a)).value
                  : potential->gradient[a] - site->weight * own.gradient[a];
        fc_add_scaled(force, -site->weight * gradient * mesh->shape.size[a], mesh->lattice.dual[a],
                      force);
    }
}

void fc_mesh_gather(const fc_mesh *mesh, double (*forces)[3], double *energies)
{
    const bool has_potential = energies || mesh->shape.diff == FC_DIFF_AD;
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for if (fc_worth_threads(mesh->site_count, 2 * fc_mesh_site_ns(mesh)))
    for (size_t n = 0; n < mesh->site_count; n++) {
        if (fc_is_cancelled(cancel))
            continue;
        const fc_site *site = &mesh->sites[n];
        const fc_site *later =
            n + FC_PREFETCH_AHEAD < mesh->site_count ? site + FC_PREFETCH_AHEAD : site;
        if (forces)
            fc_prefetch_for_writing(forces[later->particle], sizeof *forces);
        if (energies)
            fc_prefetch_for_writing(&energies[later->particle], sizeof *energies);
        fc_stencil s;
        fc_stencil_of(mesh, site, &s);
        const double *nodes = mesh->potential + (size_t)site->channel * mesh->nodes;
        const fc_sample potential =
            has_potential ? fc_stencil_sample(mesh, &s, nodes) : (fc_sample){0};
        if (forces)
            add_force(mesh, site, &s, &potential, forces[site->particle]);
        if (energies)
            energies[site->particle] += site->weight / 2 * potential.value;
    }
}
