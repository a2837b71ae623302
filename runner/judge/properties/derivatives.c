/* The forces and the virial against finite differences of the method's own energy. */
#include "core/box.h"
#include "core/vec3.h"
#include "reference/coulomb/charges.h"
#include "runner/judge/properties/properties.h"

/* The step of a difference, as a share of the length over which the energy changes. */
static const double STEP = 2e-4;

enum { MOVED_PARTICLES = 3 };

/* A change of the system in proportion to one number: a particle moves, or space is strained. */
typedef struct motion {
    bool is_strain;
    size_t particle;
    double direction[3];
    int row, column; /* x_row gains x_column, measured from `center` */
    double center[3];
} motion;

static void apply(const motion *m, double amount, fc_system *system)
{
    if (!m->is_strain) {
        fc_add_scaled(system->positions[m->particle], amount, m->direction,
                      system->positions[m->particle]);
        return;
    }
    for (size_t i = 0; i < system->count; i++)
        system->positions[i][m->row] +=
            amount * (system->positions[i][m->column] - m->center[m->column]);
    system->box.origin[m->row] += amount * system->box.origin[m->column];
    for (int a = 0; a < 3; a++)
        system->box.cell[a][m->row] += amount * system->box.cell[a][m->column];
}

static fc_status energy_after(const fc_trial *trial, const motion *m, double amount, double *energy,
                              fc_error *err)
{
    fc_auto_system moved = {0};
    fc_auto_values values = {0};
    fc_status status = fc_system_copy(trial->system, trial->system->count, &moved, err);
    if (!status) {
        apply(m, amount, &moved);
        status = fc_evaluate_other(trial, trial->question.method, &moved, &values, err);
    }
    *energy = values.energy;
    return status;
}

/* What a method of one's own may add: neither its force nor the slope of its energy is exact. */
static double own_error(const fc_trial *trial, const motion *m, double scale)
{
    if (!fc_holds_within_error(trial->question.method, m->is_strain ? FC_STRAIN : FC_GRADIENT))
        return 0;
    const fc_allowance allowed = fc_own_allowance(trial);
    const double share = fc_relative(allowed.force, trial->scales.column[FC_FORCES]);
    return FC_CHANGED_SYSTEM_FACTOR *
           (m->is_strain ? allowed.virial
                         : FC_WORST_FACTOR * trial->scales.contrast * share * scale);
}

/* How far `claimed` is from -dE/d(amount), in units of that derivative's uncertainty. Differences
 * over one step and two give the slope to fourth order. Their gap bounds what is left, and so do
 * the second differences where the energy has a kink or a jump. */
static fc_status share_of_bound(const fc_trial *trial, const motion *m, double step, double claimed,
                                double scale, double *share, fc_error *err)
{
    double e[5] = {[2] = trial->values.energy};
    fc_status status = FC_OK;
    for (int s = 0; s < 5 && !status; s++)
        if (s != 2)
            status = energy_after(trial, m, (s - 2) * step, &e[s], err);
    const double near = (e[1] - e[3]) / (2 * step), far = (e[0] - e[4]) / (4 * step);
    const double roughness = fabs(e[0] - 4 * e[1] + 6 * e[2] - 4 * e[3] + e[4]) / step;
    const double rounding =
        fc_trial_rounding(trial) * (trial->scales.energy / step + FC_WORST_FACTOR * scale);
    *share =
        fc_relative(fabs((4 * near - far) / 3 - claimed),
                    3 * (fabs(near - far) + roughness) + rounding + own_error(trial, m, scale));
    return status;
}

static fc_status require_energy(const fc_trial *trial, unsigned outputs, fc_error *err)
{
    if ((trial->values.outputs & outputs) != outputs)
        return fc_fail(err, FC_ERR_UNSUPPORTED, "the method does not give both sides of it");
    if (fc_trial_rounding(trial) > 1e-3 * STEP)
        return fc_fail(err, FC_ERR_UNSUPPORTED,
                       "the energy has too few digits to take differences of");
    return FC_OK;
}

/* The distance to the nearest particle or centre, or the mean spacing. */
static double room_around(const fc_trial *trial, size_t particle)
{
    const fc_system *system = trial->system;
    const bool periodic = system->box.periodic[0];
    const fc_lattice reduced = periodic ? fc_lattice_reduced(&system->box) : (fc_lattice){0};
    double center[3];
    fc_settings_center(trial->question.method, center);
    double room = periodic ? cbrt(reduced.volume / (double)system->count)
                           : fc_distance(system->positions[particle], center, 3);
    for (size_t j = 0; j < system->count; j++) {
        double d[3];
        fc_add_scaled(system->positions[j], -1, system->positions[particle], d);
        if (periodic)
            fc_lattice_nearest_image(&reduced, d);
        room = j == particle ? room : fmin(room, fc_norm(d));
    }
    return room;
}

/* A charge at the surface of a slab moves along it, or it could leave a cell with no padding. */
static void keep_within_slab(const fc_system *system, double reach, motion *m)
{
    const fc_input in = fc_system_input(system);
    const fc_heights ends = fc_charge_heights(&system->box, &in);
    double normal[3];
    fc_box_normal(&system->box, normal);
    const double height = fc_dot(system->positions[m->particle], normal),
                 rise = fc_dot(m->direction, normal);
    if (fmin(height - ends.bottom, ends.top - height) < reach * fabs(rise) &&
        ends.top - ends.bottom + reach * fabs(rise) > fc_lattice_of(&system->box).width[2])
        fc_add_scaled(m->direction, -rise, normal, m->direction);
}

static const char *reason_of(const fc_trial *trial)
{
    return fc_is_own(trial->question.method)
               ? "1, in units of the finite difference's uncertainty and the method's stated error"
               : "1, in units of the finite difference's own uncertainty plus rounding";
}

fc_status fc_judge_gradient(const fc_trial *trial, fc_property property, fc_result *result,
                            fc_error *err)
{
    (void)result;
    const size_t count = trial->system->count;
    fc_status status = require_energy(trial, FC_OUT_ENERGY, err);
    fc_worst worst = {0};
    for (size_t n = 0; n < MOVED_PARTICLES && n < count && !status; n++) {
        motion m = {.particle =
                        count <= MOVED_PARTICLES ? n : (size_t)(fc_random_at(n) * (double)count)};
        const bool flat = trial->system->box.periodic[0] && !trial->system->box.periodic[2];
        for (size_t a = 0; a < (flat ? 2 : 3); a++)
            m.direction[a] = 0.5 + 0.25 * fc_random_at(10 + 3 * n + a);
        const double step = STEP * room_around(trial, m.particle),
                     *force = fc_values_row(&trial->values, FC_FORCES, m.particle);
        /* A smaller step would be lost in the rounding of the position. */
        if (step <= 1e-7 * fc_norm(trial->system->positions[m.particle]))
            continue;
        if (fc_is_padded(trial->question.method))
            keep_within_slab(trial->system, 2 * step, &m);
        double share = 0;
        status = share_of_bound(trial, &m, step, fc_dot(force, m.direction),
                                fmax(fc_norm(force), trial->scales.column[FC_FORCES]), &share, err);
        worst = fc_worse(worst, (fc_worst){share, m.particle});
    }
    if (!status)
        fc_trial_blame(trial,
                       fc_trial_check(trial, FC_CHECK_IMPLEMENTATION, fc_property_names[property],
                                      worst.error, 1, reason_of(trial)),
                       worst);
    return status;
}

fc_status fc_judge_strain(const fc_trial *trial, fc_property property, fc_result *result,
                          fc_error *err)
{
    (void)result;
    const fc_box *box = &trial->system->box;
    const int axes =
        box->periodic[0] && !box->periodic[2] && !fc_is_padded(trial->question.method) ? 2 : 3;
    fc_status status = require_energy(trial, FC_OUT_ENERGY | FC_OUT_VIRIAL, err);
    fc_worst worst = {0};
    for (int component = 0; component < 9 && !status; component++) {
        motion m = {.is_strain = true, .row = component / 3, .column = component % 3};
        fc_settings_center(trial->question.method, m.center);
        double share = 0;
        if (m.row < axes && m.column < axes)
            status = share_of_bound(trial, &m, STEP, trial->values.virial[component],
                                    trial->scales.virial, &share, err);
        worst = fc_worse(worst, (fc_worst){share, (size_t)component});
    }
    char name[32];
    snprintf(name, sizeof name, "%s %c%c", fc_property_names[property],
             'x' + (int)worst.particle / 3, 'x' + (int)worst.particle % 3);
    if (!status)
        fc_trial_check(trial, FC_CHECK_IMPLEMENTATION, name, worst.error, 1, reason_of(trial));
    return status;
}
