#include "runner/families/coulomb/tune/codes.h"

#include "core/names.h"
#include "runner/families/coulomb/run.h"
#include "runner/systems/mixing.h"

/* With the half of the accuracy that the repulsion beyond the cutoff may take, what this leaves
 * makes 1 in squares. */
#define REPULSION_RESERVE 0.15

/* The model's costs are good to about this factor, so another order than the usual one must win by
 * it. */
static const double COST_DOUBT = 1.2;

/* How much dearer a node of the window is in a loop that is not vectorised. */
static const double SCALAR_LOOP = 1.6;

const char *const fc_code_names[] = {"lammps", "gromacs",   "hoomd", "espresso",
                                     "openmm", FC_OUR_CODE, NULL};

/* The costs were measured on 2700 atoms of water, and are good to about 20%. ESPResSo has ours. */
#define LAMMPS_MESH                                                                                \
    "LAMMPS", {2, 7}, .usual_order = 5, .costs = {9, 20, {1.3, 1.3}, 0.75},                        \
        .excludes_within_cutoff = true
#define GROMACS_MESH                                                                               \
    "GROMACS", {4, 8}, .lowest_order = 3, .usual_order = 4, .excludes_within_cutoff = true,        \
        .gpu_order = 4, .largest_prime = 13, .has_triclinic = true, .spme = true,                  \
        .costs = {2, 20, {1.15, 1.15}, 0.2}, .vector_order = 5, .comment_mark = ';'
#define OPENMM_MESH                                                                                \
    "OpenMM", {5, 5}, .largest_prime = 7, .has_triclinic = true, .spme = true,                     \
        .costs = {6.5, 20, {2.4, 2.4}, 0.3}

/* LAMMPS's ad is left out: it removes the self-force only roughly, and errs up to twice as much as
 * ours with the same settings. */
static const fc_code CODES[] = {
    {LAMMPS_MESH, .has_triclinic = true, .has_slab = true, .takes_any_cutoff = true,
     .reserve = 0.003, .least_accuracy = 1e-6,
     .floor_reason =
         "its real-space part takes erfc from a table or a polynomial, whatever the settings",
     .settings = fc_lammps_lines},
    {GROMACS_MESH, .has_slab = true, .has_triclinic_slab = true, .shares_cutoff = true,
     .takes_longer_cutoff = true, .least_accuracy = 4e-7, .is_single = true,
     .floor_reason = "its real-space part approximates erfc even in double precision",
     .settings = fc_gromacs_lines},
    {"HOOMD-blue",
     {2, 7},
     .has_triclinic = true,
     .list_buffer = 0.4,
     .own_alpha = fc_hoomd_alpha,
     .reserve = 0.003,
     .least_accuracy = 1e-7,
     .floor_reason = "that is all that its arithmetic was seen to reach",
     .costs = {45, 20, {10, 10}, 2.25},
     .settings = fc_hoomd_lines},
    {"ESPResSo", {2, 7}, .even_sides = true, .reserve = 0.15, .settings = fc_espresso_lines},
    {OPENMM_MESH, .shares_cutoff = true, .is_single = true, .settings = fc_openmm_lines},
};

/* In the order of fc_code_names. A code without a name has no lines for power 6. */
static const fc_code DISPERSION_CODES[] = {
    {LAMMPS_MESH, .reserve = REPULSION_RESERVE, .settings = fc_lammps_dispersion_lines},
    {GROMACS_MESH, .reserve = REPULSION_RESERVE, .settings = fc_gromacs_dispersion_lines},
    {0},
    {0},
    {OPENMM_MESH, .mixes_arithmetically = true, .reserve = REPULSION_RESERVE,
     .settings = fc_openmm_dispersion_lines},
};

/* The rules differ only between unlike sigma, and a particle without a C feels neither. */
static fc_status check_one_sigma(const fc_code *code, const fc_frame *frame, fc_error *err)
{
    double first = 0;
    for (size_t i = 0; frame->lennard_jones && i < frame->system.count; i++) {
        const double sigma = frame->lennard_jones[i].sigma;
        if (frame->system.charges[i] == 0)
            continue;
        if (first > 0 && sigma != first)
            return fc_fail(err, FC_ERR_INPUT,
                           "%s has only %s mixing, and power 6 only geometric; they agree if all "
                           "types have the same sigma, but here are %g and %g",
                           code->name, fc_mixing_title(FC_MIXING_ARITHMETIC), first, sigma);
        first = sigma;
    }
    return FC_OK;
}

static fc_status find_code(const fc_tuner *tuner, const fc_frame *frame, const fc_code **code,
                           fc_error *err)
{
    const int row = fc_names_find(fc_code_names, tuner->code);
    *code = fc_takes_dispersion(tuner->fixed) ? &DISPERSION_CODES[row] : &CODES[row];
    if (!(*code)->name)
        return fc_fail(err, FC_ERR_INPUT,
                       "--for %s has no lines for power 6: only lammps, gromacs and openmm have",
                       tuner->code);
    return (*code)->mixes_arithmetically ? check_one_sigma(*code, frame, err) : FC_OK;
}

static bool is_triclinic(const fc_box *box)
{
    for (int i = 0; i < 9; i++)
        if (i / 3 != i % 3 && box->cell[i / 3][i % 3] != 0)
            return true;
    return false;
}

/* Another mesh or order would change the dispersion that is summed on it. */
static void keep_mesh(fc_tuner *tuner)
{
    const fc_run_settings *run = fc_p3m_tuning_of(tuner)->run;
    fc_auto_settings now = fc_settings_of_run(run, 1), kept = fc_settings_new(&fc_p3m_algorithm);
    fc_settings_take(kept, now, FC_SPECS(&fc_param_mesh, &fc_param_order));
    json_object_update_missing(tuner->fixed.values, kept.values);
    fc_tell(tuner->point->observer, FC_NEWS_NOTE,
            "the run sums Lennard-Jones on the same mesh, so its mesh and order are kept");
}

fc_status fc_code_adopt(fc_tuner *tuner, const fc_frame *frame, fc_error *err)
{
    fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    fc_status status = find_code(tuner, frame, &own->code, err);
    if (status)
        return status;
    const fc_code *code = own->code;
    tuner->comment_mark = code->comment_mark;
    if (is_triclinic(&tuner->system->box) && !code->has_triclinic)
        return fc_fail(err, FC_ERR_INPUT, "%s has no triclinic cells%s", code->name,
                       fc_takes_dispersion(tuner->fixed) ? " with power 6" : "");
    if (code->own_alpha && fc_has_setting(tuner->fixed, &fc_param_alpha))
        return fc_fail(err, FC_ERR_INPUT, "%s chooses its own alpha, so that cannot be set",
                       code->name);
    if (fc_is_padded(tuner->fixed) && !code->has_slab)
        return fc_fail(err, FC_ERR_INPUT, "%s has no slab correction of this kind", code->name);
    if (fc_is_padded(tuner->fixed) && is_triclinic(&tuner->system->box) &&
        !code->has_triclinic_slab)
        return fc_fail(err, FC_ERR_INPUT, "%s has no slab correction in a triclinic cell",
                       code->name);
    if (!code->takes_any_cutoff &&
        fc_setting(tuner->fixed, &fc_param_cutoff) > fc_code_longest_cutoff(tuner))
        fc_tell(tuner->point->observer, FC_NEWS_WARNING,
                "%s may refuse a cutoff above %.3g in this cell", code->name,
                fc_code_longest_cutoff(tuner));
    if (code->shares_cutoff && !tuner->frees_cutoff && (status = fc_code_keep_cutoff(tuner, err)))
        return status;
    if (fc_tunes_own_mesh(tuner) && own->run->has_lj_mesh)
        keep_mesh(tuner);
    return fc_is_padded(tuner->fixed) ? fc_code_check_slab(tuner, err) : FC_OK;
}

/* ---- Orders and meshes ---- */

bool fc_code_allows(const fc_code *code, int order, fc_diff diff, bool asked)
{
    const int lowest = asked && code->lowest_order ? code->lowest_order : code->orders[0];
    return order >= lowest && order <= code->orders[1] &&
           diff == (code->spme ? FC_DIFF_AD : FC_DIFF_IK);
}

bool fc_code_leaves_gpu(const fc_tuner *tuner, int order)
{
    const fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    const int on_gpu = own->code->gpu_order;
    const bool has_left = fc_tunes_own_mesh(tuner) && own->run->order != on_gpu;
    return on_gpu && order != on_gpu && !has_left;
}

int fc_code_usual_order(const fc_tuner *tuner)
{
    const fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    return fc_tunes_own_mesh(tuner) ? own->run->order : own->code->usual_order;
}

bool fc_code_always_offers(const fc_tuner *tuner, int order)
{
    return tuner->code && (order == fc_code_usual_order(tuner) ||
                           order == fc_p3m_tuning_of(tuner)->code->gpu_order);
}

/* A window must fit in the mesh. grompp wants room for two, and the codes that are not known to
 * take less get the same. */
void fc_code_constrain(const fc_tuner *tuner, fc_p3m_problem *problem)
{
    const fc_code *code = fc_p3m_tuning_of(tuner)->code;
    const int usual_order = fc_code_usual_order(tuner);
    const int order = problem->given.shape.order;
    problem->given.influence = code->spme ? FC_INFLUENCE_SPME : FC_INFLUENCE_OPTIMAL;
    problem->even_sides = code->even_sides;
    problem->largest_prime = code->largest_prime;
    problem->least_side = code->spme || code->even_sides ? 2 * (order - 1) : order;
    problem->costs = code->costs;
    if (code->vector_order && (order > code->vector_order || order < code->orders[0]))
        problem->costs.window_node[FC_DIFF_AD] *= SCALAR_LOOP;
    if (!usual_order || order == usual_order)
        return;
    problem->costs.window_node[problem->given.shape.diff] *= COST_DOUBT;
    problem->costs.transform *= COST_DOUBT;
}
