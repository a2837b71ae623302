/* Random cases of gravity. */
#include "runner/random/draw.h"
#include "gpu/tuning.h"
#include "runner/families/gravity/gravity.h"

/* Draws particles over four decades of radius: some on the z axis or the equator, some massless. */
static fc_status draw_halo(fc_dice *dice, fc_system *system, fc_error *err)
{
    const fc_status status = fc_system_alloc(system, 30 + fc_draw_count(dice), FC_IN_MASSES, err);
    const double flattening = fc_roll_size(dice, 0.2, 1),
                 special = fc_roll_odds(dice, 0.5) ? 0.15 : 0;
    for (size_t i = 0; i < system->count && !status; i++) {
        const double radius = fc_roll_size(dice, 0.1, 10) * fc_roll_size(dice, 0.1, 10),
                     angle = fc_roll(dice, 0, 2 * M_PI);
        double z = fc_roll(dice, -1, 1);
        if (fc_roll_odds(dice, special))
            z = rint(z);
        const double across = radius * sqrt(1 - z * z);
        memcpy(system->positions[i],
               (const double[3]){across * cos(angle), across * sin(angle), radius * z * flattening},
               sizeof(double[3]));
        system->masses[i] = i > 0 && fc_roll_odds(dice, special)
                                ? 0
                                : fc_roll(dice, 0.5, 1.5) / (double)system->count;
    }
    return status;
}

static void draw_scf(fc_dice *dice, fc_settings method)
{
    static const fc_param_spec *const FLAGS[] = {&fc_param_spherical,   &fc_param_axisymmetric,
                                                 &fc_param_even_l,      &fc_param_even_m,
                                                 &fc_param_drop_dipole, &fc_param_deterministic};
    fc_set(method, &fc_param_nmax, fc_roll_index(dice, fc_roll_odds(dice, 0.1) ? 41 : 16));
    fc_set(method, &fc_param_lmax, fc_roll_index(dice, fc_roll_odds(dice, 0.1) ? 21 : 10));
    fc_set(method, &fc_param_scale, fc_roll_rounded(dice, 0.3, 3));
    if (fc_roll_odds(dice, 0.3))
        fc_set_axes(method, &fc_param_center, (const double[]){0.25, -0.125, 0.5}, 3);
    const fc_param_spec *flag = FLAGS[fc_roll_index(dice, sizeof FLAGS / sizeof *FLAGS)];
    if (fc_roll_odds(dice, 0.4))
        fc_set(method, flag, true);
}

/* The third type keeps the common length. */
static fc_status draw_lengths_by_type(fc_dice *dice, fc_settings method, fc_system *system,
                                      fc_error *err)
{
    static const char *const NAMES[] = {"A", "B", "C"};
    fc_status status = FC_OK;
    for (size_t i = 0; i < system->count && !status; i++)
        status = fc_system_type(system, NAMES[i < 3 ? (int)i : fc_roll_index(dice, 3)],
                                &system->types[i], err);
    const double shorter = fc_roll_rounded(dice, 0, 0.1), longer = fc_roll_rounded(dice, 0.1, 1);
    fc_set_json(method, &fc_param_softening_by_type,
                json_pack("{s:f, s:f}", "A", shorter, "B", longer));
    return status;
}

static fc_status draw_softening(fc_dice *dice, fc_settings method, fc_system *system, fc_error *err)
{
    if (fc_roll_odds(dice, 0.4))
        fc_set(method, &fc_param_softening_kernel, FC_SOFTENING_SPLINE);
    if (!fc_roll_odds(dice, 0.3))
        return FC_OK;
    if (!(system->types = calloc(system->count, sizeof *system->types)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu types", system->count);
    return draw_lengths_by_type(dice, method, system, err);
}

fc_status fc_draw_gravity(fc_drawn *drawn, fc_error *err)
{
    fc_dice *dice = &drawn->dice;
    const bool is_scf = drawn->method.algorithm == &fc_scf_algorithm;
    if (is_scf)
        draw_scf(dice, drawn->method);
    else
        fc_set(drawn->method, &fc_param_softening, fc_roll_odds(dice, 0.5) ? 0.05 : 0);
    fc_status status = draw_halo(dice, &drawn->system, err);
    if (is_scf && fc_roll_odds(dice, 0.35))
        fc_set(drawn->method, &fc_param_basis, 1 + fc_roll_index(dice, FC_BASES - 1));
    if (!is_scf && !status)
        status = draw_softening(dice, drawn->method, &drawn->system, err);
    fc_fit_drawn_settings(drawn);
    return status;
}
