#include "runner/families/coulomb/tune/codes.h"

#include <float.h>

#include "core/box.h"
#include "core/names.h"
#include "reference/coulomb/charges.h"
#include "runner/families/coulomb/run.h"
#include "runner/systems/mixing.h"

/* The longest cutoff, as a share of a periodic width. */
static const double NEAREST_IMAGE = 0.45;

/* How much an excluded pair may stretch after this frame. */
static const double BOND_STRETCH = 1.1;

/* The share of the accuracy that the repulsion beyond the cutoff may take, and the reserve that
 * leaves room for it in quadrature. */
#define REPULSION_SHARE 0.5
#define REPULSION_RESERVE 0.15

/* LAMMPS warns of any smaller slab factor, and GROMACS refuses one. */
static const double USUAL_PADDING = 2;

/* Single precision serves an accuracy of this many times its floor. */
static const double FLOOR_MARGIN = 2;

/* How much dearer a node of the window is in a loop that is not vectorised. */
static const double SCALAR_LOOP = 1.6;

const char *const fc_code_names[] = {"lammps", "gromacs",   "hoomd", "espresso",
                                     "openmm", FC_OUR_CODE, NULL};

/* The costs were measured on 2700 atoms of water, and are good to about 20%. ESPResSo has ours. */
#define LAMMPS_MESH                                                                                \
    "LAMMPS", {2, 7}, .costs = {9, 20, {1.3, 1.3}, 0.75}, .excludes_within_cutoff = true
#define GROMACS_MESH                                                                               \
    "GROMACS", {4, 8}, .lowest_order = 3, .gpu_order = 4, .largest_prime = 13,                     \
        .has_triclinic = true, .spme = true, .costs = {2, 20, {1.15, 1.15}, 0.2},                  \
        .fastest_orders = 5, .comment_mark = ';'
#define OPENMM_MESH                                                                                \
    "OpenMM", {5, 5}, .largest_prime = 7, .has_triclinic = true, .spme = true,                     \
        .costs = {6.5, 20, {2.4, 2.4}, 0.3}

/* LAMMPS's ad is left out: it removes the self-force only roughly, and errs up to twice as much as
 * ours with the same settings. */
static const fc_code CODES[] = {
    {LAMMPS_MESH, .has_triclinic = true, .has_slab = true, .takes_any_cutoff = true,
     .reserve = 0.01, .floor = 1e-6,
     .floor_reason =
         "its real-space part takes erfc from a table or a polynomial, whatever the settings",
     .settings = fc_lammps_lines},
    {GROMACS_MESH, .has_slab = true, .has_triclinic_slab = true, .shares_cutoff = true,
     .takes_longer_cutoff = true, .floor = 4e-7, .single_floor = 3.8e-6,
     .floor_reason = "its real-space part approximates erfc even in double precision",
     .settings = fc_gromacs_lines},
    {"HOOMD-blue",
     {2, 7},
     .has_triclinic = true,
     .list_buffer = 0.4,
     .own_alpha = fc_hoomd_alpha,
     .reserve = 0.01,
     .floor = 1e-7,
     .floor_reason = "it keeps its meshes in single precision",
     .costs = {45, 20, {10, 10}, 2.25},
     .settings = fc_hoomd_lines},
    {"ESPResSo", {2, 7}, .even_sides = true, .reserve = 0.15, .settings = fc_espresso_lines},
    {OPENMM_MESH, .shares_cutoff = true, .single_floor = 1.7e-6, .settings = fc_openmm_lines},
};

/* In the order of fc_code_names. A code without a name has no lines for power 6. */
static const fc_code DISPERSION_CODES[] = {
    {LAMMPS_MESH, .reserve = REPULSION_RESERVE, .settings = fc_lammps_dispersion_lines},
    {GROMACS_MESH, .excludes_within_cutoff = true, .reserve = REPULSION_RESERVE,
     .settings = fc_gromacs_dispersion_lines},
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

/* ---- Slabs ---- */

fc_slab_heights fc_slab_heights_of(const fc_system *system)
{
    const fc_input in = fc_system_input(system);
    const fc_heights ends = fc_charge_heights(&system->box, &in);
    const double cell = fc_lattice_of(&system->box).width[2], charges = ends.top - ends.bottom;
    return (fc_slab_heights){cell, charges, charges <= cell ? cell : fc_rounded(1.1 * charges, 2)};
}

bool fc_code_pads_mesh(const fc_tuner *tuner, double factor)
{
    const fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    if (!own->code->spme)
        return true;
    if (fc_tunes_own_run(tuner) && own->run->slab > 0)
        return own->run->slab > 1;
    return factor == 0 || factor >= USUAL_PADDING;
}

static fc_status check_slab(const fc_tuner *tuner, fc_error *err)
{
    const fc_code *code = fc_p3m_tuning_of(tuner)->code;
    if (!code->has_triclinic_slab && is_triclinic(&tuner->system->box))
        return fc_fail(err, FC_ERR_INPUT, "%s has no slab correction in a triclinic cell",
                       code->name);
    const fc_slab_heights h = fc_slab_heights_of(tuner->system);
    const double factor = fc_setting(tuner->fixed, &fc_param_slab), padded = factor * h.cell;
    if (factor == 0 || !fc_code_pads_mesh(tuner, factor))
        return FC_OK;
    if (code->spme && padded < USUAL_PADDING * h.box)
        return fc_fail(
            err, FC_ERR_INPUT,
            "%s pads a slab between walls at least twofold: give a factor of %g or more, or auto",
            code->name, USUAL_PADDING * h.box / h.cell);
    if (padded <= h.box)
        return fc_fail(err, FC_ERR_INPUT,
                       "%s takes no slab without padding: give a factor above %g, or auto",
                       code->name, h.box / h.cell);
    if (fc_setting(tuner->fixed, &fc_param_cutoff) > padded - h.charges)
        return fc_fail(err, FC_ERR_INPUT,
                       "slab %g leaves a gap of %.3g, and %s sums no pairs across it: give a "
                       "shorter cutoff, a larger factor, or auto",
                       factor, padded - h.charges, code->name);
    return FC_OK;
}

double fc_code_least_padding(const fc_tuner *tuner)
{
    const fc_slab_heights h = fc_slab_heights_of(tuner->system);
    const fc_run_settings *run = fc_p3m_tuning_of(tuner)->run;
    const double given = fc_setting(tuner->fixed, &fc_param_cutoff);
    const double cutoff = given > 0 ? given : run->lj_cutoff;
    const double padded = fc_code_pads_mesh(tuner, 0)
                              ? fmax(USUAL_PADDING * h.box, h.charges + cutoff)
                              : fmax(h.cell, cutoff / NEAREST_IMAGE);
    return ceil(10 * padded / h.cell - 1e-9) / 10;
}

/* ---- What the code's other forces depend on ---- */

static fc_status keep_cutoff(fc_tuner *tuner, fc_error *err)
{
    const fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    const fc_run_settings *run = own->run;
    const double given = fc_setting(tuner->fixed, &fc_param_cutoff);
    const double kept =
        fc_tunes_own_run(tuner) || run->lj_cutoff == 0 ? run->cutoff : run->lj_cutoff;
    if (given == 0 && kept == 0)
        return fc_fail(
            err, FC_ERR_INPUT,
            "in %s the cutoff is also that of Lennard-Jones, and the input does not state "
            "it: give it with --set cutoff=R, or let it change with --free-cutoff",
            own->code->name);
    if (given == 0)
        fc_set(tuner->fixed, &fc_param_cutoff, kept);
    const bool may_be_longer = own->code->takes_longer_cutoff && !run->has_lj_mesh;
    const double excess = given > 0 && run->lj_cutoff > 0 ? given / run->lj_cutoff - 1 : 0;
    if (excess < -FLT_EPSILON || (excess > FLT_EPSILON && !may_be_longer))
        return fc_fail(
            err, FC_ERR_INPUT,
            "in %s a cutoff of %g would change that of Lennard-Jones, which is %g: allow "
            "that with --free-cutoff",
            own->code->name, given, run->lj_cutoff);
    return FC_OK;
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
    if (!code->takes_any_cutoff &&
        fc_setting(tuner->fixed, &fc_param_cutoff) > fc_code_longest_cutoff(tuner))
        fc_tell(tuner->point->observer, FC_NEWS_WARNING,
                "%s may refuse a cutoff above %.3g in this cell", code->name,
                fc_code_longest_cutoff(tuner));
    if (code->shares_cutoff && !tuner->frees_cutoff && (status = keep_cutoff(tuner, err)))
        return status;
    if (fc_tunes_own_run(tuner) && own->run->has_lj_mesh && fc_run_has_mesh(own->run))
        keep_mesh(tuner);
    return fc_is_padded(tuner->fixed) ? check_slab(tuner, err) : FC_OK;
}

/* ---- Floors ---- */

static double floor_of_run(const fc_tuner *tuner)
{
    const fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    const bool is_double = own->needs_double || (fc_tunes_own_run(tuner) && own->run->is_double);
    return is_double ? own->code->floor : fmax(own->code->floor, own->code->single_floor);
}

/* It is no less than twice the floor, which leaves the search something to aim at. */
double fc_code_reachable(const fc_tuner *tuner, double error)
{
    return fmax(hypot(error, floor_of_run(tuner)), FLOOR_MARGIN * floor_of_run(tuner));
}

fc_status fc_code_limit_allowance(fc_tuner *tuner, fc_error *err)
{
    fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    const fc_code *code = own->code;
    if (tuner->accuracy < code->floor)
        return fc_fail(err, FC_ERR_INPUT,
                       "%s cannot reach %g: its error has a floor near %g, because %s", code->name,
                       tuner->accuracy, code->floor, code->floor_reason);
    if (tuner->accuracy < FLOOR_MARGIN * code->floor)
        fc_tell(tuner->point->observer, FC_NEWS_WARNING,
                "%g is close to %s's floor, so verify the result", tuner->accuracy, code->name);
    own->needs_double = tuner->accuracy < FLOOR_MARGIN * code->single_floor;
    /* The floor adds in quadrature. At the floor itself, half of the accuracy is left. */
    const double left = fmax(1 - pow(floor_of_run(tuner) / tuner->accuracy, 2), 0.25);
    tuner->allowance *= (1 - code->reserve) * sqrt(left);
    return FC_OK;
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
    const bool has_left =
        fc_tunes_own_run(tuner) && fc_run_has_mesh(own->run) && own->run->order != on_gpu;
    return on_gpu && order != on_gpu && !has_left;
}

/* A window must fit in the mesh. grompp wants room for two, and the codes that are not known to
 * take less get the same. */
void fc_code_constrain(const fc_code *code, fc_p3m_problem *problem)
{
    const int order = problem->given.shape.order;
    problem->given.influence = code->spme ? FC_INFLUENCE_SPME : FC_INFLUENCE_OPTIMAL;
    problem->even_sides = code->even_sides;
    problem->largest_prime = code->largest_prime;
    problem->least_side = code->spme || code->even_sides ? 2 * (order - 1) : order;
    problem->costs = code->costs;
    if (code->fastest_orders && (order > code->fastest_orders || order < code->orders[0]))
        problem->costs.window_node[FC_DIFF_AD] *= SCALAR_LOOP;
}

/* ---- Cutoffs ---- */

/* In a small cell, the usual buffer cannot be the user's. */
static double nearest_image_cutoff(const fc_code *code, double width)
{
    return fmin(NEAREST_IMAGE * width, fmax(width / 2 - code->list_buffer, width / 4));
}

/* An open axis sets no limit. But our real part reaches across a slab's gap, so it equals that of
 * an open box only up to there. */
double fc_code_longest_cutoff(const fc_tuner *tuner)
{
    const fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    const fc_lattice lattice = fc_lattice_of(&tuner->system->box);
    const double factor = fc_setting(tuner->fixed, &fc_param_slab);
    const bool is_slab = fc_is_padded(tuner->fixed);
    double width = fmin(lattice.width[0], lattice.width[1]);
    if (!is_slab || (factor > 0 && !fc_code_pads_mesh(tuner, factor)))
        width = fmin(width, (is_slab ? factor : 1) * lattice.width[2]);
    double longest = nearest_image_cutoff(own->code, width);
    if (own->code->takes_any_cutoff && fc_tunes_own_run(tuner))
        longest = fmax(longest, fmax(own->run->cutoff, own->run->lj_cutoff));
    if (factor == 0 || !fc_code_pads_mesh(tuner, factor))
        return longest;
    const fc_slab_heights h = fc_slab_heights_of(tuner->system);
    return fmin(longest, factor * h.cell - h.charges);
}

/* A code cuts the repulsion where it cuts the real part. Among random particles, the mean square of
 * the force from beyond r is (sum R^2)^2 / (N V) times the integral of 4 pi r^2 (12 / r^13)^2. */
double fc_cutoff_for_repulsion(const fc_tuner *tuner)
{
    const double strength =
        fc_setting(tuner->fixed, &fc_param_prefactor) * fc_p3m_tuning_of(tuner)->sum_repulsion2;
    const double allowed = REPULSION_SHARE * tuner->accuracy * tuner->frames.scale;
    const double volume = fc_lattice_of(&tuner->system->box).volume;
    return pow(4 * M_PI * 144 / 23 * pow(strength / allowed, 2) /
                   ((double)tuner->system->count * volume),
               1.0 / 23);
}

fc_status fc_code_shortest_cutoff(const fc_tuner *tuner, double *shortest, fc_error *err)
{
    const fc_frames *frames = &tuner->frames;
    const double known = fc_longest_excluded_pair(tuner->system, &frames->structure);
    const bool matters = fc_p3m_tuning_of(tuner)->code->excludes_within_cutoff;
    *shortest =
        matters ? BOND_STRETCH * fmax(known, fc_p3m_tuning_of(tuner)->bonds.longest_pair) : 0;
    *shortest = fmax(*shortest, fc_cutoff_for_repulsion(tuner));
    if (!fc_p3m_tuning_of(tuner)->code->shares_cutoff && !fc_takes_dispersion(tuner->fixed))
        *shortest = fmax(*shortest, fc_p3m_tuning_of(tuner)->run->lj_cutoff);
    const double given = fc_setting(tuner->fixed, &fc_param_cutoff);
    const double longest = given > 0 ? given : fc_code_longest_cutoff(tuner);
    if (matters && known > longest)
        return fc_fail(err, FC_ERR_INPUT,
                       "an excluded pair is %.3g apart, but %s excludes none beyond its cutoff, "
                       "which is at most %.3g here",
                       known, fc_p3m_tuning_of(tuner)->code->name, longest);
    return FC_OK;
}
