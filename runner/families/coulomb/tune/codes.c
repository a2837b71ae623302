#include "runner/families/coulomb/tune/codes.h"

#include <stdio.h>

#include "core/box.h"
#include "core/names.h"
#include "reference/coulomb/charges.h"
#include "runner/systems/mixing.h"

/* Other codes get this share of the accuracy, since their meshes lie elsewhere and their influence
 * functions are approximate in other ways. */
static const double MARGIN = 0.85;

/* The longest cutoff, as a share of a periodic width. */
static const double NEAREST_IMAGE = 0.45;

/* How much an excluded pair may stretch after this frame. */
static const double BOND_STRETCH = 1.1;

/* The share of the accuracy that the repulsion beyond the cutoff may take. With MARGIN it makes 1
 * in quadrature. */
static const double REPULSION_SHARE = 0.5;

/* LAMMPS warns of any smaller slab factor. */
static const double USUAL_PADDING = 2;

/* Heights along the normal of a x b. A code's box must hold every atom; an open cell need not. */
typedef struct heights {
    double cell, charges, box;
} heights;

static heights heights_of(const fc_system *system)
{
    const fc_input in = fc_system_input(system);
    const fc_heights ends = fc_charge_heights(&system->box, &in);
    const double cell = fc_lattice_of(&system->box).width[2], charges = ends.top - ends.bottom;
    return (heights){cell, charges, charges <= cell ? cell : fc_rounded(1.1 * charges, 2)};
}

typedef struct numbers {
    int mesh[3], order;
    double alpha, cutoff, slab;
} numbers;

/* Lengths are multiplied by `unit`. */
static numbers numbers_of(fc_settings method, double unit)
{
    numbers n = {.order = (int)fc_setting(method, &fc_param_order),
                 .alpha = fc_setting(method, &fc_param_alpha) / unit,
                 .cutoff = fc_setting(method, &fc_param_cutoff) * unit,
                 .slab = fc_setting(method, &fc_param_slab)};
    for (int a = 0; a < 3; a++)
        n.mesh[a] = (int)fc_setting_along(method, &fc_param_mesh, a);
    return n;
}

/* Lengths in no physical units are taken as nanometres, and the settings say so. */
static double nanometres(const fc_tuner *tuner)
{
    const fc_units *units = fc_p3m_tuning_of(tuner)->units;
    return units && units->is_physical ? 0.1 / units->angstrom : 1;
}

static const char *length_note(const fc_tuner *tuner)
{
    const fc_units *units = fc_p3m_tuning_of(tuner)->units;
    return units && units->is_physical ? "nm"
                                       : "the file's unit of length; --units converts it to nm";
}

/* With the mesh and alpha given, the accuracy of kspace_style plays no part. LAMMPS's table of erfc
 * is coarser than its polynomial, so a fine target turns it off. */
static json_t *lammps_settings(const fc_tuner *tuner, fc_settings method)
{
    const numbers n = numbers_of(method, 1);
    const heights h = heights_of(tuner->system);
    char slab[96] = "";
    if (n.slab > 0)
        snprintf(slab, sizeof slab, " slab %g  # with boundary p p f, in a box %g high",
                 n.slab * h.cell / h.box, h.box);
    return json_sprintf("pair_style coul/long %g  # or the Coulomb cutoff of your own style\n%s"
                        "kspace_style pppm %g\n"
                        "kspace_modify mesh %d %d %d order %d gewald %g diff %s%s\n",
                        n.cutoff, tuner->accuracy < 1e-4 ? "pair_modify table 0\n" : "",
                        tuner->accuracy, n.mesh[0], n.mesh[1], n.mesh[2], n.order, n.alpha,
                        json_string_value(fc_setting_json(method, &fc_param_diff)), slab);
}

static json_t *gromacs_settings(const fc_tuner *tuner, fc_settings method)
{
    const numbers n = numbers_of(method, nanometres(tuner));
    char slab[96] = "";
    if (n.slab > 0)
        snprintf(slab, sizeof slab, "ewald-geometry = 3dc  ; in a box %g high\n",
                 n.slab * heights_of(tuner->system).cell * nanometres(tuner));
    return json_sprintf("coulombtype = PME  ; run with -notunepme, or mdrun changes these\n"
                        "rcoulomb = %g  ; %s\newald-rtol = %.4g\npme-order = %d\n"
                        "fourier-nx = %d\nfourier-ny = %d\nfourier-nz = %d\n%s",
                        n.cutoff, length_note(tuner), erfc(n.alpha * n.cutoff), n.order, n.mesh[0],
                        n.mesh[1], n.mesh[2], slab);
}

static json_t *hoomd_settings(const fc_tuner *tuner, fc_settings method)
{
    (void)tuner;
    const numbers n = numbers_of(method, 1);
    return json_sprintf("real, reciprocal = hoomd.md.long_range.pppm.make_pppm_coulomb_forces(\n"
                        "    nlist, resolution=(%d, %d, %d), order=%d, r_cut=%g)  # one rank: MPI "
                        "needs powers of 2\n",
                        n.mesh[0], n.mesh[1], n.mesh[2], n.order, n.cutoff);
}

static json_t *espresso_settings(const fc_tuner *tuner, fc_settings method)
{
    const numbers n = numbers_of(method, 1);
    return json_sprintf(
        "p3m = espressomd.electrostatics.P3M(prefactor=%.10g, accuracy=%.3g, tune=False,\n"
        "    mesh=[%d, %d, %d], cao=%d, alpha=%g, r_cut=%g)\n",
        fc_setting(method, &fc_param_prefactor), tuner->accuracy * tuner->frames.scale, n.mesh[0],
        n.mesh[1], n.mesh[2], n.order, n.alpha, n.cutoff);
}

static json_t *openmm_settings(const fc_tuner *tuner, fc_settings method)
{
    const numbers n = numbers_of(method, nanometres(tuner));
    return json_sprintf(
        "nonbonded.setNonbondedMethod(openmm.NonbondedForce.PME)\n"
        "nonbonded.setCutoffDistance(%g)  # %s\nnonbonded.setPMEParameters(%g, %d, %d, %d)\n%s",
        n.cutoff, length_note(tuner), n.alpha, n.mesh[0], n.mesh[1], n.mesh[2],
        tuner->accuracy < 1e-5 ? "properties = {'Precision': 'double'}\n" : "");
}

/* pppm/disp wants its two accuracies even if nothing is left for them to decide. */
static json_t *lammps_dispersion_settings(const fc_tuner *tuner, fc_settings method)
{
    const numbers n = numbers_of(method, 1);
    const double allowed = tuner->accuracy * tuner->frames.scale;
    return json_sprintf(
        "pair_style lj/long/coul/long long off %g  # the repulsion is cut there too\n"
        "pair_modify mix geometric table/disp 0\n"
        "kspace_style pppm/disp %g\n"
        "kspace_modify force/disp/real %.3g force/disp/kspace %.3g\n"
        "kspace_modify mesh/disp %d %d %d order/disp %d gewald/disp %g diff ik\n",
        n.cutoff, tuner->accuracy, allowed, allowed, n.mesh[0], n.mesh[1], n.mesh[2], n.order,
        n.alpha);
}

/* ewald-rtol-lj is the share of the dispersion that the real part has at the cutoff. Single
 * precision alone errs by 1.5e-6 on 2048 particles, and rounds positions more in a larger box. */
static json_t *gromacs_dispersion_settings(const fc_tuner *tuner, fc_settings method)
{
    const numbers n = numbers_of(method, nanometres(tuner));
    const double x2 = pow(n.alpha * n.cutoff, 2);
    return json_sprintf("vdwtype = PME  ; run with -notunepme, or mdrun changes these\n"
                        "lj-pme-comb-rule = Geometric\n"
                        "rvdw = %g  ; %s\n"
                        "rcoulomb = %g  ; Coulomb shares this cutoff and the mesh\n"
                        "ewald-rtol-lj = %.4g\npme-order = %d\n"
                        "fourier-nx = %d\nfourier-ny = %d\nfourier-nz = %d\n%s",
                        n.cutoff, length_note(tuner), n.cutoff, exp(-x2) * (1 + x2 + x2 * x2 / 2),
                        n.order, n.mesh[0], n.mesh[1], n.mesh[2],
                        tuner->accuracy < 1e-4 ? "; run in double precision, with gmx_d\n" : "");
}

static json_t *openmm_dispersion_settings(const fc_tuner *tuner, fc_settings method)
{
    const numbers n = numbers_of(method, nanometres(tuner));
    return json_sprintf(
        "nonbonded.setNonbondedMethod(openmm.NonbondedForce.LJPME)  # if all sigma are alike\n"
        "nonbonded.setCutoffDistance(%g)  # %s\nnonbonded.setLJPMEParameters(%g, %d, %d, %d)\n%s",
        n.cutoff, length_note(tuner), n.alpha, n.mesh[0], n.mesh[1], n.mesh[2],
        tuner->accuracy < 1e-4
            ? "properties = {'Precision': 'double'}  # the platform CPU has only single\n"
            : "");
}

const char *const fc_code_names[] = {"lammps", "gromacs", "hoomd", "espresso", "openmm", NULL};

/* LAMMPS's ad is left out: it removes the self-force only roughly, and errs up to twice as much as
 * ours with the same settings. */
static const fc_code CODES[] = {
    {"LAMMPS",
     {2, 7},
     .has_triclinic = true,
     .has_slab = true,
     .has_open_slab = true,
     .excludes_within_cutoff = true,
     .floor = 1e-6,
     .floor_reason = "its real-space part takes erfc from a polynomial that is good to 1.5e-7, "
                     "whatever the settings",
     .settings = lammps_settings},
    {"GROMACS",
     {3, 7},
     .usual_order = 4,
     .has_triclinic = true,
     .has_slab = true,
     .spme = true,
     .settings = gromacs_settings,
     .comment_mark = ';'},
    {"HOOMD-blue",
     {2, 7},
     .has_triclinic = true,
     .balances_alpha = true,
     .settings = hoomd_settings},
    {"ESPResSo", {2, 7}, .even_sides = true, .settings = espresso_settings},
    {"OpenMM", {5, 5}, .has_triclinic = true, .spme = true, .settings = openmm_settings},
};

/* In the order of fc_code_names. A code without a name has no lines for power 6. */
static const fc_code DISPERSION_CODES[] = {
    {"LAMMPS", {2, 7}, .excludes_within_cutoff = true, .settings = lammps_dispersion_settings},
    {"GROMACS",
     {3, 7},
     .usual_order = 4,
     .has_triclinic = true,
     .spme = true,
     .excludes_within_cutoff = true,
     .settings = gromacs_dispersion_settings,
     .comment_mark = ';'},
    {0},
    {0},
    {"OpenMM",
     {5, 5},
     .has_triclinic = true,
     .spme = true,
     .mixes_arithmetically = true,
     .settings = openmm_dispersion_settings},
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

static fc_status check_slab(const fc_tuner *tuner, fc_error *err)
{
    const fc_code *code = fc_p3m_tuning_of(tuner)->code;
    if (!code->has_slab)
        return fc_fail(err, FC_ERR_INPUT, "%s has no slab correction of this kind", code->name);
    if (!code->has_open_slab)
        return FC_OK;
    if (is_triclinic(&tuner->system->box))
        return fc_fail(err, FC_ERR_INPUT, "%s has no slab correction in a triclinic cell",
                       code->name);
    const heights h = heights_of(tuner->system);
    const double factor = fc_setting(tuner->fixed, &fc_param_slab), padded = factor * h.cell;
    if (factor == 0) /* auto */
        return FC_OK;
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

fc_status fc_code_adopt(fc_tuner *tuner, const fc_frame *frame, fc_error *err)
{
    const fc_code *code = NULL;
    fc_status status = find_code(tuner, frame, &code, err);
    if (status)
        return status;
    fc_p3m_tuning_of(tuner)->code = code;
    /* Near its floor, the code's own error takes half of what is allowed. */
    tuner->allowance = MARGIN * sqrt(pow(tuner->accuracy, 2) - 0.75 * code->floor * code->floor);
    tuner->comment_mark = code->comment_mark;
    if (tuner->accuracy < code->floor)
        return fc_fail(err, FC_ERR_INPUT,
                       "%s cannot reach %g: its error has a floor near %g, because %s", code->name,
                       tuner->accuracy, code->floor, code->floor_reason);
    if (tuner->accuracy < 2 * code->floor)
        fc_tell(tuner->point->observer, FC_NEWS_WARNING,
                "%g is close to %s's floor, so verify the result", tuner->accuracy, code->name);
    if (is_triclinic(&tuner->system->box) && !code->has_triclinic)
        return fc_fail(err, FC_ERR_INPUT, "%s has no triclinic cells%s", code->name,
                       fc_takes_dispersion(tuner->fixed) ? " with power 6" : "");
    if (code->balances_alpha && fc_has_setting(tuner->fixed, &fc_param_alpha))
        return fc_fail(err, FC_ERR_INPUT, "%s chooses its own alpha, so that cannot be set",
                       code->name);
    status = fc_is_padded(tuner->fixed) ? check_slab(tuner, err) : FC_OK;
    if (!status && fc_setting(tuner->fixed, &fc_param_cutoff) > fc_code_longest_cutoff(tuner))
        fc_tell(tuner->point->observer, FC_NEWS_WARNING,
                "%s may refuse a cutoff above %.3g in this cell", code->name,
                fc_code_longest_cutoff(tuner));
    return status;
}

bool fc_code_allows(const fc_code *code, int order, fc_diff diff, bool asked)
{
    return order >= code->orders[0] && order <= code->orders[1] &&
           (asked || !code->usual_order || order == code->usual_order) &&
           diff == (code->spme ? FC_DIFF_AD : FC_DIFF_IK);
}

/* Our real part reaches across a slab's gap, so it equals that of an open box only up to there. */
double fc_code_longest_cutoff(const fc_tuner *tuner)
{
    const fc_lattice lattice = fc_lattice_of(&tuner->system->box);
    const double in_plane = NEAREST_IMAGE * fmin(lattice.width[0], lattice.width[1]);
    if (!fc_is_padded(tuner->fixed))
        return fmin(in_plane, NEAREST_IMAGE * lattice.width[2]);
    const heights h = heights_of(tuner->system);
    const double padded = fc_setting(tuner->fixed, &fc_param_slab) * h.cell;
    if (padded == 0) /* auto */
        return in_plane;
    return fmin(in_plane, fc_p3m_tuning_of(tuner)->code->has_open_slab ? padded - h.charges
                                                                       : NEAREST_IMAGE * padded);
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
    const double given = fc_setting(tuner->fixed, &fc_param_cutoff);
    const double longest = given > 0 ? given : fc_code_longest_cutoff(tuner);
    if (matters && known > longest)
        return fc_fail(err, FC_ERR_INPUT,
                       "an excluded pair is %.3g apart, but %s excludes none beyond its cutoff, "
                       "which is at most %.3g here",
                       known, fc_p3m_tuning_of(tuner)->code->name, longest);
    return FC_OK;
}

double fc_code_least_padding(const fc_tuner *tuner)
{
    const heights h = heights_of(tuner->system);
    const double cutoff = fc_setting(tuner->fixed, &fc_param_cutoff);
    const double padded = fc_p3m_tuning_of(tuner)->code->has_open_slab
                              ? fmax(USUAL_PADDING * h.box, h.charges + cutoff)
                              : cutoff / NEAREST_IMAGE;
    return ceil(10 * padded / h.cell) / 10;
}
