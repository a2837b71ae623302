#include "runner/verify/close_charges.h"

#include <math.h>

#include "reference/coulomb/charges.h"

static bool has_field(const fc_yardstick *stick, size_t row)
{
    const int32_t i = stick->sample.particles[row];
    return stick->system->charges[i] != 0 && stick->sizes[i] > 0;
}

/* Takes each with the chance that fills the list by the end. */
static void pick_charges(fc_close_charges *close, const fc_yardstick *stick)
{
    size_t left = 0;
    for (size_t row = 0; row < stick->sample.count; row++)
        left += has_field(stick, row);
    for (size_t row = 0; row < stick->sample.count; row++)
        if (has_field(stick, row) &&
            fc_random_at(row) * (double)left-- < (double)(FC_CLOSE_ROWS - close->rows))
            close->particle[close->rows++] = (size_t)stick->sample.particles[row];
}

fc_status fc_close_charges_open(fc_close_charges *close, const fc_audit *audit, fc_error *err)
{
    const fc_system *system = audit->stick.system;
    const fc_input in = fc_system_input(system);
    const fc_params none = {.size = sizeof none};
    const fc_setup setup = {.size = sizeof setup, .params = &none, .box = system->box};
    fc_charge_summary charges;
    *close = (fc_close_charges){0};
    fc_status status = fc_charges_summarise(&setup, &in, &charges, err);
    if (status || charges.charged == 0 ||
        (status = fc_cells_alloc(&close->cells, system->count, err)))
        return status;
    close->spacing = fc_charge_spacing(&charges);
    const double range = FC_CLOSE_SPACINGS * close->spacing;
    fc_box box = system->box;
    const double height = fc_lattice_of(&box).width[2];
    for (int i = 0; i < 3 && !box.periodic[2]; i++) /* a gap that no pair crosses */
        box.cell[2][i] *= (charges.volume / charges.area + range) / height;
    fc_cells_fill(&close->cells, &box, range, &in);
    pick_charges(close, &audit->stick);
    return FC_OK;
}
