#include "runner/families/coulomb/verify/close_charges.h"

#include "core/vec3.h"
#include "reference/coulomb/charges.h"

/* Of Gaussian errors, one in 700 is below a tenth of the rms. */
static const double SPARED_ERROR = 0.1, MOST_SPARED = 0.1;

/* A virtual site has handed its force on, and so shows no field. */
static bool has_field(const fc_reference *reference, size_t row)
{
    const int32_t i = reference->sample.particles[row];
    const bool is_spread = reference->system->sites.count > 0 &&
                           fc_norm(fc_values_row(&reference->exact, FC_FORCES, row)) == 0;
    return reference->system->charges[i] != 0 && reference->sizes[i] > 0 && !is_spread;
}

/* Takes each charge with the chance that makes the list full by the end. */
static void pick_charges(fc_close_charges *close, const fc_reference *reference)
{
    size_t left = 0;
    for (size_t row = 0; row < reference->sample.count; row++)
        left += has_field(reference, row);
    for (size_t row = 0; row < reference->sample.count; row++)
        if (has_field(reference, row) &&
            fc_random_at(row) * (double)left-- < (double)(FC_CLOSE_ROWS - close->rows))
            close->particle[close->rows++] = (size_t)reference->sample.particles[row];
}

fc_status fc_close_charges_open(fc_close_charges *close, const fc_audit *audit, fc_error *err)
{
    const fc_system *system = audit->reference.system;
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
    pick_charges(close, &audit->reference);
    return FC_OK;
}

/* A mesh or a cutoff errs in the field, whatever the charge that feels it. */
bool fc_error_is_everywhere(const fc_close_charges *close, const fc_audit *audit)
{
    double fields[FC_CLOSE_ROWS], sum2 = 0, spared = 0;
    for (size_t r = 0; r < close->rows; r++) {
        const size_t i = close->particle[r];
        fields[r] = fc_norm(fc_miss_of(audit, i).error) / fabs(audit->reference.system->charges[i]);
        sum2 += fields[r] * fields[r];
    }
    for (size_t r = 0; r < close->rows; r++)
        spared += fields[r] < SPARED_ERROR * sqrt(sum2 / (double)close->rows);
    return spared <= MOST_SPARED * (double)close->rows;
}
