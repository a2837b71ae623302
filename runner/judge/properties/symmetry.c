/* A changed system, whose results follow from those of the original. Every change is exact in the
 * solver's precision, or a close pair would feel the rounding of its positions. */

#include "core/vec3.h"
#include "runner/base/dice.h"
#include "runner/judge/properties/properties.h"

/* The changed problem, and how its results relate to the original's. */
typedef struct image {
    fc_system system;
    fc_settings method;
    int32_t *row_of;      /* the new row of each original particle; NULL if none has moved */
    int axis_to[3];       /* where each axis went, */
    double sign[3];       /* and whether it was reversed */
    double force, energy; /* the factors on a particle's force and energy */
    double copies;
} image;

static int periodic_axes(const fc_system *system, fc_settings method)
{
    return system->box.periodic[2] && !fc_is_padded(method) ? 3 : 2;
}

static double nodes_along(fc_settings method, int axis)
{
    const double nodes = fc_setting_along(method, method.algorithm->family->mesh, axis);
    return nodes > 0 ? nodes : 7; /* without a mesh, any step will do */
}

/* Rounds to a grid on which sums of a few cell vectors and mesh steps stay exact. */
static void snap(fc_system *system, fc_settings method, fc_precision precision)
{
    fc_box *box = &system->box;
    double extent = fc_norm(box->origin);
    for (size_t i = 0; i < system->count; i++)
        extent = fmax(extent, fc_norm(system->positions[i]));
    for (int a = 0; a < 3; a++)
        extent += fc_norm(box->cell[a]);
    const double quantum = ldexp(1, ilogb(extent) - (precision == FC_SINGLE ? 21 : 46));
    for (int a = 0; a < 3; a++) {
        const double step =
            quantum * (a < periodic_axes(system, method) ? nodes_along(method, a) : 1);
        box->origin[a] = quantum * rint(box->origin[a] / quantum);
        for (int i = 0; i < 3; i++)
            box->cell[a][i] = step * rint(box->cell[a][i] / step);
        for (size_t i = 0; i < system->count; i++)
            system->positions[i][a] = quantum * rint(system->positions[i][a] / quantum);
    }
}

static void shift_by_lattice(image *made)
{
    fc_system *system = &made->system;
    for (size_t i = 0; i < system->count; i++)
        for (int a = 0; a < periodic_axes(system, made->method); a++)
            fc_add_scaled(system->positions[i], floor(3 * fc_random_at(3 * i + (size_t)a)) - 1,
                          system->box.cell[a], system->positions[i]);
}

static void shift_by_mesh(image *made)
{
    fc_system *system = &made->system;
    for (int a = 0; a < periodic_axes(system, made->method); a++)
        for (size_t i = 0; i < system->count; i++)
            for (int k = 0; k < 3; k++)
                system->positions[i][k] += system->box.cell[a][k] / nodes_along(made->method, a);
}

static fc_status shuffle(const fc_system *from, image *made, fc_error *err)
{
    fc_auto_free int32_t *order = fc_scratch(from->count, sizeof *order);
    if (!order || !(made->row_of = fc_roll_order(&(fc_dice){0}, from->count)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory to shuffle %zu particles", from->count);
    for (size_t i = 0; i < from->count; i++)
        order[made->row_of[i]] = (int32_t)i;
    fc_system_free(&made->system);
    return fc_system_select(from, order, from->count, &made->system, err);
}

static void turn(const image *made, double vector[3])
{
    const double before[3] = {vector[0], vector[1], vector[2]};
    for (int a = 0; a < 3; a++)
        vector[made->axis_to[a]] = made->sign[a] * before[a];
}

/* Turns a parameter that has a number for each axis. Signs change only if it is a position. */
static void turn_param(const image *made, const fc_param_spec *spec)
{
    const bool is_position = spec->dimension == FC_POSITION;
    const json_t *given = fc_setting_json(made->method, spec);
    if (!given || (!is_position && !json_is_array(given)))
        return;
    const int axes = json_is_array(given) ? (int)json_array_size(given) : 3;
    double turned[3] = {0};
    for (int a = 0; a < axes; a++)
        turned[made->axis_to[a]] = (is_position ? made->sign[a] : 1) * fc_along_axis(given, a);
    fc_set_axes(made->method, spec, turned, axes);
}

/* The cell's vectors change places and signs as the axes do, so an orthorhombic one stays so. */
static void turn_all(image *made)
{
    fc_system *system = &made->system;
    const fc_box before = system->box;
    for (int a = 0; a < 3; a++) {
        double *vector = system->box.cell[made->axis_to[a]];
        for (int i = 0; i < 3; i++)
            vector[i] = made->sign[a] * before.cell[a][i];
        turn(made, vector);
    }
    turn(made, system->box.origin);
    for (size_t i = 0; i < system->count; i++)
        turn(made, system->positions[i]);
    for (const fc_param_spec *const *spec = fc_twin_of(made->method)->params; *spec; spec++)
        if ((*spec)->per_axis)
            turn_param(made, *spec);
}

static void permute_axes(image *made)
{
    const fc_judging *judging = fc_judging_of(made->method);
    const bool keeps_z = judging->singles_out_z ? judging->singles_out_z(made->method)
                                                : periodic_axes(&made->system, made->method) == 2;
    memcpy(made->axis_to, keeps_z ? (const int[3]){1, 0, 2} : (const int[3]){1, 2, 0},
           sizeof made->axis_to);
    turn_all(made);
}

static fc_status replicate(const fc_system *from, image *made, fc_error *err)
{
    const fc_param_spec *mesh = made->method.algorithm->family->mesh;
    const double doubled[3] = {2 * nodes_along(made->method, 0), nodes_along(made->method, 1),
                               nodes_along(made->method, 2)};
    if (fc_has_setting(made->method, mesh))
        fc_set_axes(made->method, mesh, doubled,
                    from->box.periodic[2] || fc_is_padded(made->method) ? 3 : 2);
    made->copies = 2;
    fc_system_free(&made->system);
    return fc_system_replicate(from, (const int[3]){2, 1, 1}, &made->system, err);
}

static void scale_numbers(double *numbers, size_t count, double factor)
{
    for (size_t i = 0; numbers && i < count; i++)
        numbers[i] *= factor;
}

static void scale_lengths(image *made)
{
    fc_system *system = &made->system;
    scale_numbers((double *)system->positions, 3 * system->count, 2);
    for (int a = 0; a < 3; a++) {
        scale_numbers(system->box.cell[a], 3, 2);
        system->box.origin[a] *= 2;
    }
    fc_settings_scale_lengths(made->method, 2);
    made->energy = ldexp(1, -fc_scaling_of(made->method).power);
    made->force = made->energy / 2;
}

static fc_status make_image(fc_property property, const fc_system *from, image *made, fc_error *err)
{
    const fc_status status = fc_system_copy(from, from->count, &made->system, err);
    if (status)
        return status;
    switch (property) {
    case FC_SHUFFLE:
        return shuffle(from, made, err);
    case FC_REPLICATION:
        return replicate(from, made, err);
    case FC_LATTICE_SHIFT:
        shift_by_lattice(made);
        break;
    case FC_MESH_SHIFT:
        shift_by_mesh(made);
        break;
    case FC_AXES:
        permute_axes(made);
        break;
    case FC_MIRROR:
        made->sign[0] = -1;
        turn_all(made);
        break;
    case FC_CHARGE_SCALING:
        scale_numbers(made->system.charges, from->count,
                      fc_scaling_of(made->method).has_one_sign ? 2 : -2);
        scale_numbers(made->system.masses, from->count, 2);
        made->force = made->energy = 4;
        break;
    default:
        scale_lengths(made);
    }
    return FC_OK;
}

/* Maps the image's results back to the original's particles. Of several copies, the last is
 * used. */
static void map_back(const image *made, const fc_values *values, fc_values *back)
{
    const size_t first = values->rows - back->rows;
    for (size_t i = 0; i < back->rows; i++) {
        const size_t row = first + (made->row_of ? (size_t)made->row_of[i] : i);
        for (int a = 0; a < 3; a++)
            fc_values_row(back, FC_FORCES, i)[a] =
                made->sign[a] * fc_values_row(values, FC_FORCES, row)[made->axis_to[a]] /
                made->force;
        if (back->column[FC_ENERGIES])
            back->column[FC_ENERGIES][i] = values->column[FC_ENERGIES][row] / made->energy;
    }
    const double total = made->energy * made->copies;
    back->energy = values->energy / total;
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++)
            back->virial[3 * a + b] = made->sign[a] * made->sign[b] *
                                      values->virial[3 * made->axis_to[a] + made->axis_to[b]] /
                                      total;
}

/* Snapping may put two close particles in one place. */
static fc_status evaluate_snapped(const fc_trial *trial, fc_system *snapped, fc_values *values,
                                  fc_error *err)
{
    snap(snapped, trial->question.method, trial->driver->precision);
    const fc_status status = fc_evaluate_other(trial, trial->question.method, snapped, values, err);
    return status == FC_ERR_INPUT
               ? fc_fail_in(err, FC_ERR_UNSUPPORTED, "once its positions shift exactly")
               : status;
}

/* A method of one's own chooses its parameters anew for the doubled cell. */
static fc_status choose_for_copies(const fc_trial *trial, image *made, fc_error *err)
{
    fc_auto_settings before = made->method;
    return fc_own_choose_again(trial, before, &made->system, &made->method, err);
}

static fc_disagreement disagreement(const fc_trial *trial, fc_property property,
                                    const fc_values *changed, const fc_values *original)
{
    return fc_holds_within_error(trial->question.method, property)
               ? fc_own_disagreement(trial, changed, original, fc_own_allowance(trial),
                                     FC_CHANGED_SYSTEM_FACTOR)
               : fc_disagreement_of(trial, changed, original);
}

fc_status fc_judge_symmetry(const fc_trial *trial, fc_property property, fc_result *result,
                            fc_error *err)
{
    (void)result;
    const bool shifts = fc_needs_a_lattice(property);
    image made = {.method = fc_settings_copy(trial->question.method),
                  .axis_to = {0, 1, 2},
                  .sign = {1, 1, 1},
                  .force = 1,
                  .energy = 1,
                  .copies = 1};
    fc_auto_system original = {0};
    fc_auto_values snapped = {0}, changed = {0}, back = {0};
    fc_status status = fc_system_copy(trial->system, trial->system->count, &original, err);
    if (!status && shifts)
        status = evaluate_snapped(trial, &original, &snapped, err);
    if (!status)
        status = make_image(property, &original, &made, err);
    if (!status && property == FC_REPLICATION && fc_is_own(made.method))
        status = choose_for_copies(trial, &made, err);
    if (!status)
        status = fc_evaluate_other(trial, made.method, &made.system, &changed, err);
    const unsigned compared = FC_OUT_FORCES | FC_OUT_ENERGIES | FC_OUT_ENERGY | FC_OUT_VIRIAL;
    if (!status)
        status = fc_values_alloc(&back, changed.outputs & compared, original.count, 0, err);
    if (!status) {
        map_back(&made, &changed, &back);
        /* A code's own choices need not survive a change of the axes, or a larger mesh. */
        const bool turns =
            property == FC_AXES || property == FC_MIRROR || property == FC_REPLICATION;
        const fc_trial judged = turns ? fc_trial_with_latitude(trial) : *trial;
        fc_check_agreement(
            trial, FC_CHECK_IMPLEMENTATION, fc_property_names[property],
            disagreement(&judged, property, &back, shifts ? &snapped : &trial->values));
    }
    fc_system_free(&made.system);
    fc_settings_free(&made.method);
    free(made.row_of);
    return status;
}
