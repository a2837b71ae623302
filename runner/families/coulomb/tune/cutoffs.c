/* The cutoffs that another code may be given. */
#include <float.h>

#include "runner/families/coulomb/tune/codes.h"

/* How much an excluded pair may stretch after this frame. */
static const double BOND_STRETCH = 1.1;

/* A freed cutoff leaves Lennard-Jones this factor to be switched off in. */
static const double SWITCH_ROOM = 1.1;

/* The share of the accuracy that the repulsion beyond the cutoff may take. */
static const double REPULSION_SHARE = 0.5;

fc_status fc_code_keep_cutoff(fc_tuner *tuner, fc_error *err)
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

/* In a small cell, the usual buffer cannot be the user's. */
static double nearest_image_cutoff(const fc_code *code, double width)
{
    return fmin(FC_NEAREST_IMAGE * width, fmax(width / 2 - code->list_buffer, width / 4));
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
    if (own->code->takes_any_cutoff && fc_system_exclusion_entries(tuner->system) == 0)
        width = fmax(fmax(lattice.width[0], lattice.width[1]), is_slab ? 0 : lattice.width[2]);
    double longest = nearest_image_cutoff(own->code, width);
    if (fc_tunes_own_run(tuner))
        longest = fmax(
            longest, fmax(own->run->cutoff, own->code->takes_any_cutoff ? own->run->lj_cutoff : 0));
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
    const fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    const fc_run_settings *run = own->run;
    const double known = fc_longest_excluded_pair(tuner->system, &tuner->frames.structure);
    const bool matters = own->code->excludes_within_cutoff;
    const double for_pairs = matters ? BOND_STRETCH * fmax(known, own->bonds.longest_pair) : 0;
    const double for_lj = own->code->shares_cutoff
                              ? fmin(SWITCH_ROOM * run->lj_switch, run->lj_cutoff)
                              : run->lj_cutoff;
    *shortest = fmax(fmax(for_pairs, for_lj), fc_cutoff_for_repulsion(tuner));
    const double given = fc_setting(tuner->fixed, &fc_param_cutoff);
    const double longest = given > 0 ? given : fc_code_longest_cutoff(tuner);
    if (matters && known > longest)
        return fc_fail(err, FC_ERR_INPUT,
                       "an excluded pair is %.3g apart, but %s excludes none beyond its cutoff, "
                       "which is at most %.3g here",
                       known, own->code->name, longest);
    return FC_OK;
}
