/* Random cases of electrostatics. */
#include "core/box.h"
#include "core/vec3.h"
#include "runner/families/coulomb/coulomb.h"
#include "runner/families/mesh.h"

/* Most cases have neither prolates nor dispersion, which few other codes offer. */
static const double PROLATE_ODDS = 0.15, DISPERSION_ODDS = 0.12;

/* Order 8 and the plain influence function come only with a prolate, for the same reason. */
static void draw_rare_mesh(fc_drawn *drawn)
{
    if (fc_roll_odds(&drawn->dice, 0.2))
        fc_set(drawn->method, &fc_param_order, FC_MAX_ORDER);
    if (fc_roll_odds(&drawn->dice, 0.2))
        fc_set(drawn->method, &fc_param_influence, FC_INFLUENCE_PLAIN);
}

static void draw_prolate_window(fc_drawn *drawn)
{
    draw_rare_mesh(drawn);
    const double order = fc_setting(drawn->method, &fc_param_order);
    fc_set(drawn->method, &fc_param_window, FC_WINDOW_PROLATE);
    fc_set(drawn->method, &fc_param_window_bandwidth,
           fc_roll_rounded(&drawn->dice, 2 * order, 3 * order));
}

/* The band fills much of the mesh. If the mesh cannot hold any band, the Gaussian stays. */
static void draw_prolate_splitting(fc_drawn *drawn)
{
    const fc_settings method = drawn->method;
    double bandwidth = fc_roll_rounded(&drawn->dice, 4, 24);
    if (method.algorithm == &fc_p3m_algorithm) {
        const fc_coulomb_params mesh = {.box = fc_summed_box(method, &drawn->system.box),
                                        .shape = fc_mesh_shape_of(method, 3, 1)};
        const double most = fc_widest_band(&mesh) * fc_setting(method, &fc_param_cutoff);
        bandwidth = fmin(bandwidth, fc_roll(&drawn->dice, 0.6, 0.99) * most);
        if (bandwidth < fc_param_bandwidth.min)
            return;
        if (!fc_has_setting(method, &fc_param_window))
            draw_rare_mesh(drawn);
    }
    fc_unset(method, &fc_param_alpha);
    fc_set(method, &fc_param_splitting, FC_SPLITTING_PROLATE);
    fc_set(method, &fc_param_bandwidth, bandwidth);
}

static void draw_p3m(fc_drawn *drawn)
{
    fc_dice *dice = &drawn->dice;
    const fc_settings method = drawn->method;
    /* A plugin's short cutoff needs a larger alpha, but twice the usual one makes enough nodes. */
    const double usual = fc_roll(dice, 500, 1100), needed = 2500 / fc_drawn_longest_cutoff(drawn);
    const double alpha = rint(fmin(fmax(usual, needed), 2 * usual)) / 1000;
    const int order = 1 + fc_roll_index(dice, 7);
    const bool by_ad = order > 1 && fc_roll_odds(dice, 0.5);
    fc_draw_mesh(drawn, fc_roll(dice, 0.3, 0.8) / alpha, 3);
    fc_set(method, &fc_param_order, order);
    fc_set(method, &fc_param_alpha, alpha);
    fc_set(method, &fc_param_cutoff, fc_roll_rounded(dice, 2 / alpha, 4 / alpha));
    fc_set(method, &fc_param_diff, by_ad ? FC_DIFF_AD : FC_DIFF_IK);
    if (by_ad && fc_roll_odds(dice, 0.3))
        fc_set(method, &fc_param_influence, FC_INFLUENCE_SPME);
    else if (fc_roll_odds(dice, PROLATE_ODDS))
        draw_prolate_window(drawn);
    if (fc_roll_odds(dice, 0.3))
        fc_set(method, &fc_param_part, FC_PART_RECIPROCAL);
    fc_draw_mesh_engine(drawn);
}

/* A list is kept only if it reaches well under half of the cell, which the usual cutoff does not.
 * So most skins come with a short cutoff, and the others are too large to be of use. */
static void draw_skin(fc_drawn *drawn)
{
    fc_dice *dice = &drawn->dice;
    const bool fits = fc_roll_odds(dice, 0.8);
    const fc_lattice reduced = fc_lattice_reduced(&drawn->system.box);
    const double width = fc_lattice_least_width(&reduced);
    if (fits)
        fc_set(drawn->method, &fc_param_cutoff, fc_roll_rounded(dice, 0.08 * width, 0.2 * width));
    const double cutoff = fc_setting(drawn->method, &fc_param_cutoff);
    fc_set(drawn->method, &fc_param_skin,
           fits ? fc_roll_rounded(dice, 0.03 * cutoff, 0.4 * cutoff)
                : fc_roll_rounded(dice, 0.5 * cutoff, 3 * cutoff));
}

/* Excludes only close pairs, since one that is half a cell apart has two nearest images. */
static void draw_exclusions(fc_drawn *drawn)
{
    const fc_system *system = &drawn->system;
    const fc_lattice reduced = fc_lattice_reduced(&system->box);
    const double reach = 0.45 * fc_lattice_least_width(&reduced);
    for (size_t i = 1; i < system->count; i++)
        for (size_t j = i > 8 ? i - 8 : 0; j < i; j++) {
            double d[3];
            fc_add_scaled(system->positions[i], -1, system->positions[j], d);
            fc_lattice_nearest_image(&reduced, d);
            if (fc_norm(d) < reach)
                json_array_append_new(
                    drawn->exclusions,
                    json_pack("[i, i, f]", (int)j, (int)i, 0.5 * fc_roll_index(&drawn->dice, 2)));
        }
}

fc_status fc_draw_coulomb(fc_drawn *drawn, fc_error *err)
{
    fc_dice *dice = &drawn->dice;
    fc_draw_cell(drawn, 3);
    fc_placement placement = {3, {8, 8, 8}, .in_slab = fc_roll_odds(dice, 0.15)};
    if (drawn->method.algorithm == &fc_p3m_algorithm)
        draw_p3m(drawn);
    else if (!placement.in_slab) /* a slab's padding would miss that accuracy */
        fc_set(drawn->method, &fc_param_accuracy, 1e-12);
    if (placement.in_slab) /* a whole number, so that the placement knows where the nodes are */
        fc_set(drawn->method, &fc_param_slab, 1 + fc_roll_index(dice, 3));
    if (fc_roll_odds(dice, 0.3))
        fc_set(drawn->method, &fc_param_prefactor, fc_units_named("real")->coulomb);
    fc_fit_drawn_settings(drawn);
    fc_place_on_mesh(drawn->method, &placement);
    const fc_status status = fc_draw_in_box(dice, &placement, 1, &drawn->system, err);
    if (!status && fc_roll_odds(dice, 0.2))
        draw_exclusions(drawn);
    if (drawn->method.algorithm == &fc_p3m_algorithm &&
        !fc_is_part(drawn->method, FC_PART_RECIPROCAL) && fc_roll_odds(dice, 0.4))
        draw_skin(drawn);
    if (fc_roll_odds(dice, fc_has_setting(drawn->method, &fc_param_window) ? 0.5 : PROLATE_ODDS))
        draw_prolate_splitting(drawn);
    else if (!status && !placement.in_slab && fc_roll_odds(dice, DISPERSION_ODDS))
        fc_set(drawn->method, &fc_param_power, 6);
    for (size_t i = 0; fc_takes_dispersion(drawn->method) && i < drawn->system.count; i++)
        drawn->system.charges[i] = fabs(drawn->system.charges[i]);
    /* Values that a plugin takes one by one may not go together. */
    fc_coulomb_params params;
    return !status && drawn->plugin && !fc_read_coulomb(drawn->method, &drawn->system.box, &params)
               ? FC_ERR_UNSUPPORTED
               : status;
}
