#include "runner/families/coulomb/judge/exact.h"

#include "core/box.h"

/* Pairs, or particles times wave vectors, that take well under a second. */
static const double CHEAP_WORK = 1e8;
enum { FEW_PARTICLES = 1000 };

/* The converged Ewald sum of the same physical problem. A part has the method's splitting. The
 * total has a Gaussian one, with this alpha or, if that is 0, with the cheapest. The caller frees
 * *chosen, also after a failure. */
static fc_status choose_ewald(fc_cache *cache, const fc_question *question, fc_part part,
                              double alpha, fc_settings *chosen, fc_error *err)
{
    fc_auto_settings ewald = fc_settings_new(&fc_ewald_algorithm);
    fc_set(ewald, &fc_param_part, part);
    fc_settings_take(
        ewald, question->method,
        FC_SPECS(&fc_param_accuracy, &fc_param_slab, &fc_param_prefactor, &fc_param_power));
    if (part != FC_PART_TOTAL && fc_has_prolate_splitting(question->method))
        fc_settings_take(ewald, question->method,
                         FC_SPECS(&fc_param_splitting, &fc_param_bandwidth, &fc_param_cutoff));
    else if (alpha > 0)
        fc_set(ewald, &fc_param_alpha, alpha);
    fc_question open = *question;
    open.method = ewald;
    return fc_oracle_choose(cache, &open, chosen, err);
}

/* sum += sign * that Ewald sum; `sum` may be empty. */
static fc_status add_ewald(fc_cache *cache, const fc_question *question, fc_part part, double alpha,
                           double sign, fc_values *sum, fc_error *err)
{
    fc_auto_settings chosen = {0};
    const fc_status status = choose_ewald(cache, question, part, alpha, &chosen, err);
    return status ? status : fc_oracle_add(cache, question, chosen, sign, sum, err);
}

/* About how many terms a converged part has: both decay as exp(-reach^2), in r at reach / alpha and
 * in k at 2 alpha reach. */
static double work(const fc_system *system, const fc_question *question, double padding, bool real)
{
    const double alpha = fc_setting(question->method, &fc_param_alpha);
    const double reach = sqrt(-log(fc_setting(question->method, &fc_param_accuracy)));
    const double volume = fc_lattice_of(&system->box).volume;
    const double n = fmax((double)system->count, 100); /* listing the terms has its cost too */
    if (real)
        return (question->sampled ? (double)fc_target_count(question) : n) * n / volume * 4 * M_PI /
               3 * pow(reach / alpha, 3);
    return n * padding * volume * pow(2 * alpha * reach, 3) / (12 * M_PI * M_PI);
}

/* Whether a part is best summed itself, and not as the total less the other part. A prolate's real
 * part is short. Its reciprocal part costs more than the total, and `ewald` would meet itself. */
static bool is_summed_itself(const fc_system *system, const fc_question *question, double padding,
                             bool real)
{
    if (fc_has_prolate_splitting(question->method))
        return real || (question->method.algorithm != &fc_ewald_algorithm &&
                        system->count <= FEW_PARTICLES);
    return work(system, question, padding, real) <=
           fmax(CHEAP_WORK, 10 * work(system, question, padding, !real));
}

static fc_status exact_part(fc_cache *cache, const fc_question *question, fc_values *exact,
                            fc_error *err)
{
    const fc_system *system = NULL;
    fc_auto_settings total = {0};
    fc_status status = fc_question_system(cache, question, &system, err);
    if (!status)
        status = choose_ewald(cache, question, FC_PART_TOTAL, 0, &total, err);
    if (status)
        return status;
    const bool real = fc_is_part(question->method, FC_PART_REAL);
    const fc_part part = real ? FC_PART_REAL : FC_PART_RECIPROCAL,
                  other = real ? FC_PART_RECIPROCAL : FC_PART_REAL;
    const double alpha = fc_setting(question->method, &fc_param_alpha);
    const double padding = fmax(fc_setting(total, &fc_param_slab), 1);
    if (is_summed_itself(system, question, padding, real))
        return add_ewald(cache, question, part, alpha, 1, exact, err);

    /* The total does not depend on alpha, so it can be had where it is cheapest. */
    status = add_ewald(cache, question, FC_PART_TOTAL, 0, 1, exact, err);
    return status ? status : add_ewald(cache, question, other, alpha, -1, exact, err);
}

/* Ewald is judged against itself at another alpha, where every term is different. */
static fc_status exact_total(fc_cache *cache, const fc_question *question, fc_values *exact,
                             fc_error *err)
{
    fc_auto_settings cheapest = {0};
    const fc_status status = choose_ewald(cache, question, FC_PART_TOTAL, 0, &cheapest, err);
    const double alpha = fc_setting(question->method, &fc_param_alpha);
    const bool too_close = question->method.algorithm == &fc_ewald_algorithm &&
                           fabs(fc_setting(cheapest, &fc_param_alpha) / alpha - 1) < 0.1;
    return status ? status
                  : add_ewald(cache, question, FC_PART_TOTAL, too_close ? 1.2 * alpha : 0, 1, exact,
                              err);
}

fc_status fc_coulomb_padded(fc_cache *cache, const fc_question *question, fc_values *padded,
                            fc_error *err)
{
    fc_auto_settings method = fc_settings_copy(question->method);
    fc_set(method, &fc_param_accuracy, fmax(question->accuracy, FC_EXACT_ACCURACY));
    fc_question converged = *question;
    converged.method = method;
    return (fc_is_part(method, FC_PART_TOTAL) ? exact_total : exact_part)(cache, &converged, padded,
                                                                          err);
}

fc_status fc_coulomb_exact(fc_cache *cache, const fc_question *question, fc_values *exact,
                           fc_error *err)
{
    fc_auto_settings method = fc_settings_copy(question->method);
    if (fc_is_padded(method))
        fc_set_json(method, &fc_param_slab, json_string("auto"));
    fc_question enough = *question;
    enough.method = method;
    return fc_coulomb_padded(cache, &enough, exact, err);
}
