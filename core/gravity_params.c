#include "core/gravity_params.h"

#include <math.h>

#include "core/params.h"
#include "core/status.h"

const char *const fc_scf_stages[] = {"coefficients", "field", NULL};
const char *const fc_scf_intermediates[] = {"coefficients", NULL};

const fc_param_spec fc_param_nmax =
    FC_SPEC("nmax", "highest radial order", FC_INTEGER_IN(0, FC_SCF_MOST_N));
const fc_param_spec fc_param_lmax =
    FC_SPEC("lmax", "highest angular order", FC_INTEGER_IN(0, FC_SCF_MOST_L));
const fc_param_spec fc_param_scale =
    FC_SPEC("scale", "scale length of the basis", FC_REAL_IN(1e-30, 1e30), FC_DEFAULT(1),
            .dimension = FC_LENGTH);
const fc_param_spec fc_param_gravity =
    FC_SPEC("G", "the gravitational constant", FC_REAL_IN(-1e30, 1e30), FC_DEFAULT(1),
            .dimension = FC_STRENGTH);
const fc_param_spec fc_param_center =
    FC_SPEC("center", "centre of the expansion", FC_REAL_IN(-1e30, 1e30), FC_DEFAULT(0),
            .per_axis = 1, .dimension = FC_POSITION);
const fc_param_spec fc_param_spherical = FC_SPEC("spherical", "keep only l = 0", FC_BOOLEAN(false));
const fc_param_spec fc_param_axisymmetric =
    FC_SPEC("axisymmetric", "keep only m = 0", FC_BOOLEAN(false));
const fc_param_spec fc_param_even_l = FC_SPEC("even_l", "keep only even l", FC_BOOLEAN(false));
const fc_param_spec fc_param_even_m = FC_SPEC("even_m", "keep only even m", FC_BOOLEAN(false));
const fc_param_spec fc_param_drop_dipole =
    FC_SPEC("drop_dipole", "leave out l = 1", FC_BOOLEAN(false));
const fc_param_spec fc_param_basis =
    FC_SPEC("basis", "the radial functions, which start from a Hernquist or a Plummer sphere",
            FC_ONE_OF("hernquist", "clutton-brock"));

fc_status fc_scf_params_read(const fc_setup *setup, fc_scf_params *params, fc_error *err)
{
    const fc_params *given = setup->params;
    *params = (fc_scf_params){
        .nmax = (int)fc_params_number(given, "nmax", -1),
        .lmax = (int)fc_params_number(given, "lmax", -1),
        .scale = fc_params_number(given, "scale", 1),
        .gravity = fc_params_number(given, "G", 1),
        .spherical = fc_params_number(given, "spherical", 0) != 0,
        .axisymmetric = fc_params_number(given, "axisymmetric", 0) != 0,
        .even_l = fc_params_number(given, "even_l", 0) != 0,
        .even_m = fc_params_number(given, "even_m", 0) != 0,
        .drop_dipole = fc_params_number(given, "drop_dipole", 0) != 0,
        .basis = (fc_basis_kind)fc_params_choice(given, &fc_param_basis),
    };
    if (params->nmax < 0 || params->lmax < 0)
        return fc_fail(err, FC_ERR_INPUT, "scf needs %s", params->nmax < 0 ? "nmax" : "lmax");
    const fc_param *center = fc_params_find(given, "center");
    if (center && center->count == 2)
        return fc_fail(err, FC_ERR_INPUT, "center takes three numbers, not 2");
    for (int axis = 0; center && axis < 3; axis++)
        params->center[axis] = center->number[center->count == 1 ? 0 : axis];
    return FC_OK;
}

bool fc_scf_keeps(const fc_scf_params *params, int l, int m)
{
    return m <= l && !(params->spherical && l > 0) && !(params->axisymmetric && m > 0) &&
           !(params->even_l && l % 2) && !(params->even_m && m % 2) &&
           !(params->drop_dipole && l == 1);
}

/* The slopes of C_n^(3/2) and P_l at 1, relative to their values: what they make of an error in
 * their arguments near the centre and near the axis. */
static double steepest_slope(int nmax, int lmax)
{
    return nmax * (nmax + 3) / 4.0 + lmax * (lmax + 1) / 2.0;
}

double fc_scf_rounding_growth(int nmax, int lmax)
{
    return fmax(1, steepest_slope(nmax, lmax) / steepest_slope(20, 12));
}
