/* Where a driver's inputs and outputs lie in the method's memory, and the copies to and fro. */
#include "core/names.h"
#include "core/solver.h"
#include "core/status.h"
#include "driver/driver.h"
#include "driver/limits.h"

/* HOOMD-blue pads the rows of a two-dimensional array to a multiple of this. */
enum { HOOMD_ROW = 16 };

/* The strides all differ, and none is 4, so a kernel that confuses two of them fails. */
enum { CHARGE_STRIDE = 2, MASS_STRIDE = 5, TYPE_STRIDE = 7, ENERGY_STRIDE = 6 };

static const fc_spare_lanes NAN_LANES = {.byte = FC_NAN_BYTE};

static void *fourth_lane(const fc_driver *driver, const void *vectors)
{
    return (char *)vectors + 3 * fc_real_size(driver->precision);
}

static fc_rows spaced(size_t count, size_t width, int stride)
{
    return (fc_rows){count, width, (size_t)stride, width};
}

/* The system as the method is given it. It borrows the arrays. */
static fc_system offered_part(const fc_driver *driver, const fc_system *system)
{
    const unsigned read = driver->method->inputs;
    fc_system offered = *system;
    offered.charges = read & FC_IN_CHARGES ? system->charges : NULL;
    offered.masses = read & FC_IN_MASSES ? system->masses : NULL;
    offered.types = read & FC_IN_TYPES ? system->types : NULL;
    offered.orientations = read & FC_IN_ORIENTATIONS ? system->orientations : NULL;
    return offered;
}

/* An array that goes into the positions' fourth lane is removed from `rest`. */
static fc_status put_positions(fc_driver *driver, fc_system *rest, fc_error *err)
{
    const unsigned layout = driver->layout;
    fc_input *in = &driver->in;
    double **weights = rest->charges ? &rest->charges : &rest->masses;
    fc_spare_lanes lane = NAN_LANES;
    if ((layout & FC_TYPE_IN_LANE) && rest->types)
        lane.indices = rest->types;
    else if (layout & FC_WEIGHT_IN_LANE)
        lane.reals = *weights;
    in->position_stride =
        layout & (FC_WIDE_POSITIONS | FC_WEIGHT_IN_LANE | FC_TYPE_IN_LANE) ? 4 : 3;
    const fc_status status =
        fc_arena_put_reals(&driver->inputs, (const double *)rest->positions,
                           spaced(rest->count, 3, in->position_stride), lane, &in->positions, err);
    if (!status && lane.indices) {
        in->types = fourth_lane(driver, in->positions);
        in->type_stride = (int)(4 * fc_real_size(driver->precision) / sizeof *in->types);
        rest->types = NULL;
    } else if (!status && lane.reals) {
        *(rest->charges ? &in->charges : &in->masses) = fourth_lane(driver, in->positions);
        *(rest->charges ? &in->charge_stride : &in->mass_stride) = 4;
        *weights = NULL;
    }
    return status;
}

static fc_status put_properties(fc_driver *driver, const fc_system *rest, fc_error *err)
{
    fc_arena *arena = &driver->inputs;
    fc_input *in = &driver->in;
    const bool strided = driver->layout & FC_STRIDED_INPUTS;
    if (rest->charges)
        in->charge_stride = strided ? CHARGE_STRIDE : 1;
    if (rest->masses)
        in->mass_stride = strided ? MASS_STRIDE : 1;
    if (rest->types)
        in->type_stride = strided ? TYPE_STRIDE : 1;
    const size_t count = rest->count;
    fc_status status = fc_arena_put_reals(arena, rest->charges, spaced(count, 1, in->charge_stride),
                                          NAN_LANES, &in->charges, err);
    if (!status)
        status = fc_arena_put_reals(arena, rest->masses, spaced(count, 1, in->mass_stride),
                                    NAN_LANES, &in->masses, err);
    if (!status)
        status = fc_arena_put_indices(arena, rest->types, count, (size_t)in->type_stride,
                                      &in->types, err);
    return status ? status
                  : fc_arena_put_reals(arena, (const double *)rest->orientations,
                                       spaced(count, 4, 4), NAN_LANES, &in->orientations, err);
}

/* Supplies the arrays that the method must ignore: arbitrary charges and masses, and type 0. */
static fc_status put_unread(fc_driver *driver, const fc_system *system, fc_error *err)
{
    const unsigned read = driver->method->inputs;
    double *numbers = (double *)system->positions;
    fc_auto_free int32_t *zeros = fc_scratch(system->count, sizeof *zeros);
    if (!zeros)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu types", system->count);
    const fc_system unread = {.count = system->count,
                              .charges = read & FC_IN_CHARGES ? NULL : numbers,
                              .masses = read & FC_IN_MASSES ? NULL : numbers,
                              .types = (read & FC_IN_TYPES) || !system->type_count ? NULL : zeros};
    return put_properties(driver, &unread, err);
}

/* Exclusions are passed even to a method that takes none, because it must refuse them. */
static fc_status put_exclusions(fc_driver *driver, const fc_system *system, fc_error *err)
{
    fc_arena *arena = &driver->inputs;
    fc_input *in = &driver->in;
    const size_t entries = fc_system_exclusion_entries(system);
    fc_status status = fc_arena_put_indices(arena, system->exclusion_start, system->count + 1, 1,
                                            &in->exclusion_start, err);
    if (!status)
        status = fc_arena_put_indices(arena, system->exclusion_partner, entries, 1,
                                      &in->exclusion_partner, err);
    return status ? status
                  : fc_arena_put_reals(arena, system->exclusion_scale, spaced(entries, 1, 1),
                                       NAN_LANES, &in->exclusion_scale, err);
}

static size_t virial_pitch(const fc_driver *driver)
{
    return driver->out.virial_pitch ? driver->out.virial_pitch : fc_output_rows(&driver->in);
}

static fc_output lay_out_outputs(unsigned layout, size_t rows)
{
    fc_output out = {.size = sizeof out,
                     .force_stride = layout & (FC_WIDE_FORCES | FC_ENERGY_IN_LANE) ? 4 : 3,
                     .energy_stride = layout & FC_STRIDED_ENERGIES ? ENERGY_STRIDE : 1,
                     .virial_pitch = layout & FC_NO_VIRIAL_PITCH ? 0 : rows};
    if (layout & FC_ENERGY_IN_LANE)
        out.energy_stride = 4;
    if (layout & FC_PADDED_VIRIALS)
        out.virial_pitch = (rows / HOOMD_ROW + 1) * HOOMD_ROW;
    return out;
}

/* Where a per-particle output lies. */
typedef struct column_place {
    void **array;
    size_t stride; /* between rows */
    size_t reals;  /* in its own array: none if it lies in the forces' fourth lane */
} column_place;

static column_place place_of(fc_driver *driver, int column)
{
    fc_output *out = &driver->out;
    const size_t rows = fc_output_rows(&driver->in);
    const size_t force = (size_t)out->force_stride, energy = (size_t)out->energy_stride;
    const bool in_lane = driver->layout & FC_ENERGY_IN_LANE;
    const column_place places[FC_COLUMNS] = {
        [FC_FORCES] = {&out->forces, force, rows * force},
        [FC_ENERGIES] = {&out->energies, energy, in_lane ? 0 : rows * energy},
        [FC_POTENTIAL] = {&out->potential, 1, rows},
        [FC_TORQUES] = {&out->torques, force, rows * force},
        [FC_VIRIALS] = {&out->virials, 1, 6 * virial_pitch(driver)},
    };
    return places[column];
}

static fc_status allocate_outputs(fc_driver *driver, fc_error *err)
{
    const unsigned outputs = fc_driver_outputs(driver);
    const size_t pairs = driver->type_count * driver->type_count;
    const bool in_lane = driver->layout & FC_ENERGY_IN_LANE;
    fc_arena *arena = &driver->outputs;
    fc_output *out = &driver->out;
    *out = lay_out_outputs(driver->layout, fc_output_rows(&driver->in));
    fc_status status = FC_OK;
    for (int c = 0; c < FC_COLUMNS && !status; c++) {
        const column_place place = place_of(driver, c);
        if ((outputs & fc_columns[c].bit) && !(in_lane && c == FC_ENERGIES))
            status = fc_arena_allocate(arena, place.reals, fc_real_size(driver->precision),
                                       place.array, err);
    }
    void *totals = NULL, *pair_totals = NULL;
    if (!status && (outputs & FC_OUT_TOTALS))
        status = fc_arena_allocate(arena, 1 + 9 + FC_MAX_TERMS, sizeof(double), &totals, err);
    if (!status && (outputs & FC_OUT_PAIR_TOTALS))
        status = fc_arena_allocate(arena, (1 + 9) * pairs, sizeof(double), &pair_totals, err);
    if (in_lane && out->forces)
        out->energies = fourth_lane(driver, out->forces);
    if ((out->energy = totals)) {
        out->virial = out->energy + 1;
        out->terms = out->virial + 9;
    }
    if ((out->pair_energies = pair_totals))
        out->pair_virials = out->pair_energies + pairs;
    return status;
}

static void rewind_arena(const fc_driver *driver, fc_arena *arena)
{
    fc_arena_rewind(arena);
    arena->on_device = driver->method->memory == FC_DEVICE;
    arena->precision = driver->precision;
    arena->stream = driver->stream;
    arena->guarded = driver->guarded;
    arena->unaligned = driver->layout & FC_UNALIGNED;
}

/* At most one of `targets` and `points` is set. */
static fc_status load(fc_driver *driver, const fc_system *system, const int32_t *targets,
                      const double (*points)[3], size_t target_count, fc_error *err)
{
    if (fc_accepts_particles(driver->method, system, err))
        return FC_ERR_UNSUPPORTED;
    fc_arena *arena = &driver->inputs;
    fc_input *in = &driver->in;
    rewind_arena(driver, arena);
    rewind_arena(driver, &driver->outputs);
    *in = (fc_input){.size = sizeof *in, .count = system->count, .target_count = target_count};
    fc_system rest = offered_part(driver, system);
    fc_status status = put_positions(driver, &rest, err);
    if (!status)
        status = put_properties(driver, &rest, err);
    if (!status && (driver->layout & FC_UNREAD_INPUTS))
        status = put_unread(driver, system, err);
    if (!status)
        status = put_exclusions(driver, system, err);
    if (!status)
        status = fc_arena_put_indices(arena, targets, target_count, 1, &in->targets, err);
    if (!status)
        status = fc_arena_put_reals(arena, (const double *)points,
                                    spaced(target_count, 3, in->position_stride), NAN_LANES,
                                    &in->target_positions, err);
    if (!status)
        status = fc_arena_seal(arena, err);
    return status ? status : allocate_outputs(driver, err);
}

fc_status fc_driver_load(fc_driver *driver, const fc_system *system, const int32_t *targets,
                         size_t target_count, fc_error *err)
{
    return load(driver, system, targets, NULL, target_count, err);
}

fc_status fc_driver_load_points(fc_driver *driver, const fc_system *system,
                                const double (*points)[3], size_t point_count, fc_error *err)
{
    return load(driver, system, NULL, points, point_count, err);
}

fc_status fc_driver_poison(fc_driver *driver, fc_error *err)
{
    return fc_arena_fill(&driver->outputs, FC_NAN_BYTE, err);
}

fc_status fc_driver_mark(fc_driver *driver, const double *forces, fc_error *err)
{
    fc_output *out = &driver->out;
    out->accumulate = forces != NULL;
    const fc_status status = fc_arena_fill(&driver->outputs, FC_MARK_BYTE, err);
    if (status || !forces)
        return status;
    return fc_arena_set_reals(&driver->outputs, forces,
                              spaced(fc_output_rows(&driver->in), 3, out->force_stride),
                              (fc_spare_lanes){.byte = FC_MARK_BYTE}, out->forces, err);
}

fc_status fc_driver_count_strays(fc_driver *driver, size_t *count, fc_error *err)
{
    size_t due = 0, unmarked = 0;
    fc_status status = FC_OK;
    for (int c = 0; c < FC_COLUMNS && !status; c++) {
        if (!(fc_driver_outputs(driver) & fc_columns[c].bit))
            continue;
        const column_place place = place_of(driver, c);
        due += fc_output_rows(&driver->in) * fc_columns[c].width;
        status =
            fc_arena_count_unmarked(&driver->outputs, *place.array, place.reals, &unmarked, err);
    }
    *count = unmarked > due ? unmarked - due : 0;
    return status;
}

static fc_status get_columns(fc_driver *driver, fc_values *values, fc_error *err)
{
    const fc_output *out = &driver->out;
    fc_status status = FC_OK;
    for (int c = 0; c < FC_VIRIALS && !status; c++) {
        const column_place place = place_of(driver, c);
        const size_t width = fc_columns[c].width;
        if (values->column[c])
            status = fc_arena_get_reals(&driver->outputs, *place.array,
                                        (fc_rows){values->rows, width, place.stride, width},
                                        values->column[c], err);
    }
    const size_t pitch_bytes = virial_pitch(driver) * fc_real_size(driver->precision);
    for (size_t term = 0; term < 6 && values->column[FC_VIRIALS] && !status; term++)
        status = fc_arena_get_reals(&driver->outputs, (char *)out->virials + term * pitch_bytes,
                                    (fc_rows){values->rows, 1, 1, 6},
                                    values->column[FC_VIRIALS] + term, err);
    return status;
}

static fc_status get_totals(fc_driver *driver, fc_values *values, fc_error *err)
{
    const fc_output *out = &driver->out;
    const size_t pairs = values->type_count * values->type_count;
    const struct {
        unsigned bit;
        const double *from;
        size_t count;
        double *to;
    } totals[] = {
        {FC_OUT_ENERGY, out->energy, 1, &values->energy},
        {FC_OUT_VIRIAL, out->virial, 9, values->virial},
        {FC_OUT_TERMS, out->terms, (size_t)fc_names_count(driver->method->terms), values->terms},
        {FC_OUT_PAIR_TOTALS, out->pair_energies, pairs, values->pair_energies},
        {FC_OUT_PAIR_TOTALS, out->pair_virials, 9 * pairs, values->pair_virials},
    };
    fc_status status = FC_OK;
    for (size_t t = 0; t < sizeof totals / sizeof *totals && !status; t++)
        if (values->outputs & totals[t].bit)
            status = fc_arena_copy(&driver->outputs, totals[t].to, totals[t].from,
                                   totals[t].count * sizeof(double), err);
    return status;
}

fc_status fc_driver_fetch(fc_driver *driver, unsigned outputs, fc_values *values, fc_error *err)
{
    driver->outputs.copy_s = 0;
    fc_status status =
        fc_values_alloc(values, outputs, fc_output_rows(&driver->in), driver->type_count, err);
    if (!status)
        status = get_columns(driver, values, err);
    return status ? status : get_totals(driver, values, err);
}

/* An unused lane counts too, because memory moves a whole row at a time. */
size_t fc_driver_traffic(const fc_driver *driver, unsigned inputs, unsigned outputs)
{
    const fc_input *in = &driver->in;
    const fc_output *out = &driver->out;
    const void *lane = fourth_lane(driver, in->positions);
    const struct {
        bool moved;
        int reals;
    } arrays[] = {
        {true, in->position_stride},
        {in->charges && in->charges != lane && (inputs & FC_IN_CHARGES), 1},
        {in->masses && in->masses != lane && (inputs & FC_IN_MASSES), 1},
        {in->orientations && (inputs & FC_IN_ORIENTATIONS), 4},
        {outputs & FC_OUT_FORCES, out->force_stride},
        {!(driver->layout & FC_ENERGY_IN_LANE) && (outputs & FC_OUT_ENERGIES), 1},
        {outputs & FC_OUT_POTENTIAL, 1},
        {outputs & FC_OUT_TORQUES, out->force_stride},
        {outputs & FC_OUT_VIRIALS, 6},
    };
    size_t bytes = in->types && in->types != lane && (inputs & FC_IN_TYPES) ? sizeof *in->types : 0;
    for (size_t a = 0; a < sizeof arrays / sizeof *arrays; a++)
        bytes += arrays[a].moved ? (size_t)arrays[a].reals * fc_real_size(driver->precision) : 0;
    return bytes * in->count;
}
