#include "reference/ewald/waves.h"

#include <stdlib.h>

#include "core/status.h"
#include "core/vec3.h"

int fc_wave_vector(const fc_waves *waves, const fc_wave_column *column, int n2, double k[3])
{
    const int *n = column->index;
    fc_combine((const double[3]){2 * M_PI * n[0], 2 * M_PI * n[1], 2 * M_PI * n2},
               waves->lattice.dual, k);
    const double k2 = fc_dot(k, k);
    if (k2 == 0 || k2 >= waves->kcut2)
        return 0;
    return n[0] == 0 && n[1] == 0 ? 1 : 2;
}

/* Negative if the column is empty. */
static int column_reach(const fc_waves *waves, const fc_wave_column *column)
{
    double k[3];
    int reach = waves->limit[2];
    while (reach >= 0 && !fc_wave_vector(waves, column, reach, k) &&
           !fc_wave_vector(waves, column, -reach, k))
        reach--;
    return reach;
}

fc_status fc_waves_list(const fc_coulomb_params *params, fc_waves *waves, fc_error *err)
{
    const double kcut = params->kcut > 0 ? params->kcut : INFINITY;
    *waves = (fc_waves){
        .lattice = params->kmax[0] ? fc_lattice_of(&params->box) : fc_lattice_reduced(&params->box),
        .kcut2 = FC_CUTOFF_SHRINK * kcut * kcut, /* a shell may lie exactly on kcut */
    };
    int *limit = waves->limit;
    for (int a = 0; a < 3; a++) {
        const double within_kcut = kcut * fc_norm(waves->lattice.cell[a]) / (2 * M_PI);
        limit[a] = (int)(params->kmax[a] ? fmin(params->kmax[a], within_kcut) : within_kcut);
    }
    const size_t most = ((size_t)limit[0] + 1) * (2 * (size_t)limit[1] + 1);
    waves->columns = calloc(most, sizeof *waves->columns);
    if (!waves->columns)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu columns of wave vectors", most);

    for (int n0 = 0; n0 <= limit[0]; n0++)
        for (int n1 = n0 ? -limit[1] : 0; n1 <= limit[1]; n1++) {
            fc_wave_column column = {{n0, n1}, .first = waves->pair_count};
            column.reach = column_reach(waves, &column);
            if (column.reach < 0)
                continue;
            waves->columns[waves->column_count++] = column;
            waves->pair_count += (size_t)column.reach + 1;
        }
    return FC_OK;
}
