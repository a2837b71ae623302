#include "runner/base/accuracy.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/names.h"
#include "core/status.h"

const fc_accuracy_meaning fc_accuracy_meanings[] = {
    {"lammps", FC_OVER_UNIT_FORCE, "LAMMPS",
     "kspace_style accuracy: over the force of two unit charges a unit (or 1 A) apart"},
    {"lammps_disp", FC_IN_OWN_UNITS, "LAMMPS",
     "force/disp/real and force/disp/kspace, together: absolute"},
    {"gromacs", FC_IN_KJ_PER_MOL_NM, "GROMACS", "gmx pme_error: absolute, in kJ/mol/nm"},
    {"openmm", FC_OVER_RMS_FORCE, "OpenMM", "ewaldErrorTolerance: over the rms force"},
    {"espresso", FC_IN_OWN_UNITS, "ESPResSo", "accuracy: absolute"},
    {"hoomd", FC_IN_OWN_UNITS, "HOOMD-blue", "RMS error: absolute"},
    {0},
};

const fc_accuracy_meaning *fc_accuracy_meaning_of(const char *key)
{
    for (const fc_accuracy_meaning *meaning = fc_accuracy_meanings; meaning->key; meaning++)
        if (strcasecmp(meaning->key, key) == 0)
            return meaning;
    return NULL;
}

double fc_accuracy_unit(const fc_accuracy_meaning *meaning, const fc_units *units, double rms_force)
{
    switch (meaning->unit) {
    case FC_OVER_RMS_FORCE:
        return rms_force;
    case FC_OVER_UNIT_FORCE:
        return units ? fc_unit_force(units) : (double)NAN;
    case FC_IN_KJ_PER_MOL_NM:
        return units && units->is_physical
                   ? fc_unit_force(units) / fc_unit_force(fc_units_named("gromacs"))
                   : (double)NAN;
    default:
        return 1;
    }
}

static fc_status reject_code(const char *name, const char *key, fc_error *err)
{
    const char *keys[sizeof fc_accuracy_meanings / sizeof *fc_accuracy_meanings];
    for (size_t m = 0; m < sizeof keys / sizeof *keys; m++)
        keys[m] = fc_accuracy_meanings[m].key;
    return fc_fail_in(err, fc_names_reject(keys, "code", key, err), "%s", name);
}

fc_status fc_accuracy_parse(const char *name, const char *text, fc_accuracy *accuracy,
                            fc_error *err)
{
    const char *colon = strchr(text, ':'), *number = colon ? colon + 1 : text;
    char *end = NULL;
    *accuracy = (fc_accuracy){.value = strtod(number, &end)};
    if (*end || !(accuracy->value > 0 && isfinite(accuracy->value)))
        return fc_fail(err, FC_ERR_INPUT,
                       "%s '%.80s' is not a positive number, alone or after a code as in "
                       "lammps:1e-4",
                       name, text);
    if (!colon)
        return FC_OK;
    char key[80];
    snprintf(key, sizeof key, "%.*s", (int)(colon - text), text);
    accuracy->meaning = fc_accuracy_meaning_of(key);
    return accuracy->meaning ? FC_OK : reject_code(name, key, err);
}

fc_status fc_accuracy_to_relative(fc_accuracy accuracy, const fc_units *units, double rms_force,
                                  double *relative, fc_error *err)
{
    *relative = accuracy.value;
    if (!accuracy.meaning || accuracy.meaning->unit == FC_OVER_RMS_FORCE)
        return FC_OK;
    const double unit = fc_accuracy_unit(accuracy.meaning, units, rms_force);
    if (isnan(unit))
        return fc_fail(err, FC_ERR_INPUT,
                       "%s:%g needs Coulomb forces in %s units: name them with --units, or give a "
                       "plain number, which is relative to the rms force",
                       accuracy.meaning->key, accuracy.value,
                       accuracy.meaning->unit == FC_IN_KJ_PER_MOL_NM ? "physical" : "known");
    /* Where there is no force, no error is small beside it. */
    *relative = rms_force > 0 ? accuracy.value * unit / rms_force : 1;
    return FC_OK;
}
