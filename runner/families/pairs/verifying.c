/* How other programs' pair forces are verified. See docs/verify.md. */
#include "runner/verify/verifying.h"
#include "core/vec3.h"
#include "runner/families/pairs/pairs.h"

static fc_settings standard(fc_settings method)
{
    return fc_settings_for(&fc_pair_direct_algorithm, method);
}

/* A potential too sharp for such a mesh is short-ranged, and its direct sum is linear in N. */
static fc_status screen_by_mesh(const fc_question *question, double accuracy, fc_values *screen,
                                fc_error *err)
{
    const fc_system *system = question->given;
    fc_auto_settings wanted = fc_settings_for(&fc_pair_mesh_algorithm, question->method);
    fc_auto_settings chosen = {0};
    fc_set(wanted, &fc_param_pair_accuracy, accuracy);
    fc_set(wanted, &fc_param_order, FC_USUAL_MAX_ORDER);
    if (fc_oracle_choose_for(question->point, system, wanted, &chosen, NULL))
        return FC_OK;
    const fc_mesh_shape shape = fc_mesh_shape_of(chosen, system->box.periodic[2] ? 3 : 2, 1);
    const double nodes = system->type_count * (double)fc_mesh_nodes(&shape);
    return nodes > fc_screen_most_nodes(system) ? FC_OK
                                                : fc_screen_add(question, chosen, 1, screen, err);
}

static int32_t molecule_of(int32_t *parent, int32_t i)
{
    while (parent[i] != i)
        i = parent[i] = parent[parent[i]];
    return i;
}

/* Forces between bonded particles add up to nothing over each molecule, and are none on a particle
 * without bonds. So do all pair forces over one molecule that is the whole system. */
static fc_status cause_bonded_pairs(fc_mismatch *mismatch, fc_error *err)
{
    enum { FEWEST_MOLECULES = 3 };
    const fc_audit *audit = mismatch->audit;
    const fc_frame *frame = audit->frame;
    const size_t count = frame->system.count;
    if (frame->bond_count == 0)
        return FC_OK;
    fc_auto_free int32_t *parent = fc_scratch(count, sizeof *parent);
    fc_auto_free double (*net)[3] = fc_scratch(count, sizeof *net);
    if (!parent || !net)
        return fc_fail(err, FC_ERR_MEMORY, "no memory to find %zu particles' molecules", count);
    for (size_t i = 0; i < count; i++)
        parent[i] = (int32_t)i;
    for (size_t b = 0; b < frame->bond_count; b++)
        parent[molecule_of(parent, frame->bonds[b][0])] = molecule_of(parent, frame->bonds[b][1]);
    double all = 0;
    size_t molecules = 0;
    for (size_t i = 0; i < count; i++) {
        const fc_miss miss = fc_miss_of(audit, i);
        const int32_t molecule = molecule_of(parent, (int32_t)i);
        fc_add_scaled(net[molecule], 1, miss.error, net[molecule]);
        all += fc_dot(miss.error, miss.error);
        molecules += (size_t)molecule == i;
    }
    if (molecules >= FEWEST_MOLECULES &&
        fc_distance(*net, NULL, 3 * count) <= FC_MOST_LEFT * sqrt(all))
        fc_explain(mismatch, "bonded forces",
                   "The error acts between the particles of a molecule. A pair style counts every "
                   "pair, but LAMMPS and HOOMD-blue leave out bonded ones by default: write the "
                   "forces with special_bonds lj 1 1 1 or exclusions=(), and without those of the "
                   "bonds.");
    return FC_OK;
}

static fc_cause *const *causes(fc_settings method)
{
    (void)method;
    static fc_cause *const CAUSES[] = {fc_cause_factor, cause_bonded_pairs, fc_cause_few_particles,
                                       fc_cause_scaled_particles, NULL};
    return CAUSES;
}

const fc_verifying fc_pair_verifying = {
    .standard = standard,
    .outputs = FC_OUT_TERMS, /* the size of the forces follows from the terms of the energy */
    .screen = screen_by_mesh,
    .causes = causes,
};
