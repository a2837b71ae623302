#include "runner/families/coulomb/run.h"

#include "core/names.h"
#include "core/params.h"
#include "core/vec3.h"

/* Measured on water, at settings that leave no other error. That of LAMMPS in single precision is
 * taken from the others. */
static const struct {
    const char *code;
    double in_single, in_double;
} FLOORS[] = {{"gromacs", 3.8e-6, 1e-6},
              {"openmm", 3.8e-6, 1e-9},
              {"lammps", 3.8e-6, 1e-6},
              {"hoomd", 1e-7, 1e-7}};

/* The floors in single precision are those of a cell this many cutoffs wide. Beyond it they grow,
 * since a position keeps 24 bits however large it is. */
static const double MEASURED_WIDTH = 5;

bool fc_uses_smooth_pme(const char *code)
{
    return fc_names_find(FC_WORDS("gromacs", "openmm"), code) >= 0;
}

fc_settings fc_settings_of_run(const fc_run_settings *run, double prefactor)
{
    const bool is_smooth = fc_uses_smooth_pme(run->code);
    const fc_settings method = fc_settings_new(&fc_p3m_algorithm);
    fc_set_axes(method, &fc_param_mesh, (const double[]){run->mesh[0], run->mesh[1], run->mesh[2]},
                3);
    fc_set(method, &fc_param_order, run->order);
    fc_set(method, &fc_param_diff, is_smooth || run->is_ad ? FC_DIFF_AD : FC_DIFF_IK);
    fc_set(method, &fc_param_influence,
           is_smooth && !run->is_p3m_ad ? FC_INFLUENCE_SPME : FC_INFLUENCE_OPTIMAL);
    if (run->is_p3m_ad)
        fc_set(method, &fc_param_keep_self_force, true);
    fc_set(method, &fc_param_alpha, run->alpha);
    fc_set(method, &fc_param_cutoff, run->cutoff);
    fc_set(method, &fc_param_prefactor, prefactor);
    if (run->slab > 0)
        fc_set(method, &fc_param_slab, run->slab);
    return method;
}

double fc_code_floor(const fc_run_settings *run, const fc_box *box)
{
    const int missing_bits = run->table_bits ? FC_USUAL_TABLE_BITS - run->table_bits : 0;
    double width = MEASURED_WIDTH;
    for (int a = 0; a < 3; a++)
        width = fmax(width, fc_norm(box->cell[a]) / run->cutoff);
    for (size_t c = 0; c < sizeof FLOORS / sizeof *FLOORS; c++)
        if (strcmp(FLOORS[c].code, run->code) == 0)
            return fmax(FLOORS[c].in_double * pow(4, fmax(missing_bits, 0)),
                        run->is_double ? 0 : FLOORS[c].in_single * width / MEASURED_WIDTH);
    return 0;
}
