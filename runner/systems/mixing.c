#include "runner/systems/mixing.h"

#include <math.h>
#include <string.h>

#include "core/status.h"

/* write_data keeps six digits, so a cross term and the mean of two others each err by 5e-6. */
static const double WRITTEN_DIGITS = 2e-5;

const char *const fc_mixing_names[] = {"geometric",         "arithmetic",     "sixthpower",
                                       "lorentz-berthelot", "waldman-hagler", NULL};

const char *fc_mixing_title(fc_mixing rule)
{
    static const char *const TITLES[] = {"geometric", "arithmetic (Lorentz-Berthelot)",
                                         "sixthpower (Waldman-Hagler)"};
    return TITLES[rule];
}

fc_lennard_jones fc_mix(fc_mixing rule, fc_lennard_jones a, fc_lennard_jones b)
{
    const double epsilon = sqrt(a.epsilon * b.epsilon);
    if (rule == FC_MIXING_GEOMETRIC)
        return (fc_lennard_jones){epsilon, sqrt(a.sigma * b.sigma)};
    if (rule == FC_MIXING_ARITHMETIC)
        return (fc_lennard_jones){epsilon, (a.sigma + b.sigma) / 2};
    const double sixth = (pow(a.sigma, 6) + pow(b.sigma, 6)) / 2;
    return (fc_lennard_jones){sixth > 0 ? epsilon * pow(a.sigma * b.sigma, 3) / sixth : 0,
                              pow(sixth, 1.0 / 6)};
}

double fc_dispersion_of(fc_lennard_jones particle)
{
    return 2 * sqrt(particle.epsilon) * pow(particle.sigma, 3);
}

double fc_repulsion_of(fc_lennard_jones particle)
{
    return 2 * sqrt(particle.epsilon) * pow(particle.sigma, 6);
}

static bool are_close(double a, double b)
{
    return fabs(a - b) <= WRITTEN_DIGITS * fmax(a, b);
}

/* A pair without epsilon or without sigma has no force, whatever the other is. */
static bool act_alike(fc_lennard_jones a, fc_lennard_jones b)
{
    return (fc_dispersion_of(a) == 0 && fc_dispersion_of(b) == 0) ||
           (are_close(a.epsilon, b.epsilon) && are_close(a.sigma, b.sigma));
}

static fc_status reject_cross_term(const fc_pair_coeffs *coeffs, const fc_pair_coeff *row,
                                   fc_lennard_jones a, fc_lennard_jones b, fc_error *err)
{
    int rule = FC_MIXING_ARITHMETIC;
    while (rule < FC_MIXING_RULES && !act_alike(row->value, fc_mix((fc_mixing)rule, a, b)))
        rule++;
    const fc_lennard_jones geometric = fc_mix(FC_MIXING_GEOMETRIC, a, b);
    return fc_fail(err, FC_ERR_INPUT,
                   "PairIJ Coeffs gives the types %.40s and %.40s epsilon %g and sigma %g, which "
                   "is %s%s; power 6 has only geometric mixing, which would give %g and %g",
                   coeffs->names.type_names[row->types[0]], coeffs->names.type_names[row->types[1]],
                   row->value.epsilon, row->value.sigma,
                   rule < FC_MIXING_RULES ? fc_mixing_title((fc_mixing)rule)
                                          : "an explicit cross term",
                   rule < FC_MIXING_RULES ? " mixing" : "", geometric.epsilon, geometric.sigma);
}

static fc_status check_charmm(const fc_pair_coeffs *coeffs, const fc_lennard_jones *const *own,
                              fc_error *err)
{
    for (int s = 0; s < coeffs->names.type_count; s++)
        for (int t = 0; own[s] && t < s; t++)
            if (own[t] && !act_alike(fc_mix(FC_MIXING_GEOMETRIC, *own[s], *own[t]),
                                     fc_mix(FC_MIXING_ARITHMETIC, *own[s], *own[t])))
                return fc_fail(err, FC_ERR_INPUT,
                               "pair style %s has %s mixing by default, and power 6 has only "
                               "geometric mixing; if the run had pair_modify mix geometric, add "
                               "--mixing geometric (in a case, mixing)",
                               coeffs->style, fc_mixing_title(FC_MIXING_ARITHMETIC));
    return FC_OK;
}

fc_status fc_check_mixing(const fc_pair_coeffs *coeffs, const fc_system *system, bool is_stated,
                          fc_error *err)
{
    const fc_lennard_jones *own[FC_MOST_TYPES] = {0}; /* of the types that have particles */
    for (int t = 0; t < coeffs->names.type_count; t++)
        for (int used = 0; used < system->type_count && !own[t]; used++)
            if (strcmp(system->type_names[used], coeffs->names.type_names[t]) == 0)
                own[t] = fc_pair_coeffs_of(coeffs, coeffs->names.type_names[t]);
    bool has_cross_terms = false;
    for (const fc_pair_coeff *row = coeffs->rows; row < coeffs->rows + coeffs->count; row++) {
        const fc_lennard_jones *a = own[row->types[0]], *b = own[row->types[1]];
        if (row->types[0] == row->types[1] || !a || !b)
            continue;
        has_cross_terms = true;
        if (!act_alike(row->value, fc_mix(FC_MIXING_GEOMETRIC, *a, *b)))
            return reject_cross_term(coeffs, row, *a, *b, err);
    }
    return is_stated || has_cross_terms || !strstr(coeffs->style, "charmm")
               ? FC_OK
               : check_charmm(coeffs, own, err);
}
