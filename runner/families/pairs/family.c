/* The family's descriptor, and its random cases. */
#include "core/params.h"
#include "runner/families/pairs/pairs.h"

static json_t *draw_pair(fc_dice *dice, int i, int j)
{
    const char *style =
        FC_ROLL_WORD(dice, "gaussian", "gaussian", "gaussian_erf", "erf", "charges");
    json_t *pair =
        json_pack("{s:[s#, s#], s:s}", "types", &"ABCD"[i], 1, &"ABCD"[j], 1, "style", style);
    fc_set_number(pair, "amplitude", fc_roll_rounded(dice, -2, 5));
    fc_set_number(pair, "sigma", fc_roll_rounded(dice, 0.7, 1.3));
    if (strstr(style, "erf"))
        fc_set_number(pair, "radius", fc_roll_rounded(dice, 0.5, 1.2));
    return pair;
}

static fc_status draw(fc_drawn *drawn, fc_error *err)
{
    fc_dice *dice = &drawn->dice;
    fc_placement placement = {fc_roll_odds(dice, 0.3) ? 2 : 3, {8, 8, 8}, .needs_types = true};
    fc_draw_cell(drawn, placement.dimensions);
    const int types = 1 + fc_roll_index(dice, 4);
    json_t *pairs = json_array();
    for (int i = 0; i < types; i++)
        for (int j = i; j < types; j++)
            if (json_array_size(pairs) == 0 || !fc_roll_odds(dice, 0.3))
                json_array_append_new(pairs, draw_pair(dice, i, j));
    fc_set_json(drawn->method, &fc_param_pairs, pairs);
    if (drawn->method.algorithm == &fc_pair_mesh_algorithm) {
        const int order = 1 + fc_roll_index(dice, 7);
        fc_draw_mesh(drawn, fc_roll(dice, 0.3, 0.6), placement.dimensions);
        fc_set(drawn->method, &fc_param_order, order);
        fc_set(drawn->method, &fc_param_deconvolve, fc_roll_odds(dice, 0.7));
        fc_draw_mesh_engine(drawn);
    }
    fc_fit_drawn_settings(drawn);
    fc_place_on_mesh(drawn->method, &placement);
    return fc_draw_in_box(dice, &placement, types, &drawn->system, err);
}

const fc_family fc_pair_family = {
    .name = "pairs",
    .algorithms =
        (const fc_algorithm *const[]){&fc_pair_direct_algorithm, &fc_pair_mesh_algorithm, NULL},
    .judging = &fc_pair_judging,
    .varying = &fc_pair_varying,
    .verifying = &fc_pair_verifying,
    .tunable = &fc_pair_mesh_tunable,
    .adaptable = FC_SPECS(&fc_param_order, &fc_param_deconvolve, &fc_param_mesh),
    .mesh = &fc_param_mesh,
    .quantities = FC_WORDS("h_over_sigma"),
    .exact_sum = &fc_pair_direct_algorithm,
    .physical = FC_SPECS(&fc_param_pairs, &fc_param_step),
    .screen = &fc_pair_mesh_algorithm,
};

const fc_algorithm fc_pair_direct_algorithm = {&fc_pair_family,  fc_pair_direct_cpu,
                                               .is_exact = true, .odds = 0.03,
                                               .draw = draw,     .is_divisible = true};

const fc_algorithm fc_pair_mesh_algorithm = {&fc_pair_family, fc_pair_mesh_cpu, fc_pair_mesh_gpu,
                                             .odds = 0.18, .draw = draw};
