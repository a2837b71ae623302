#include "reference/coulomb/charges.h"

#include <math.h>

#include "core/box.h"
#include "core/params.h"
#include "core/status.h"
#include "core/vec3.h"
#include "reference/particles.h"

/* The least thickness assumed for a flat sheet of charges, in units of their spacing. */
static const double THINNEST = 0.1;

fc_heights fc_charge_heights(const fc_box *box, const fc_input *in)
{
    double normal[3];
    fc_box_normal(box, normal);
    fc_heights heights = {INFINITY, -INFINITY};
    for (size_t i = 0; i < in->count; i++) {
        const double z = fc_dot(fc_position(in, i), normal);
        if (fc_charge(in, i) != 0 && z < heights.bottom)
            heights.bottom = z;
        if (fc_charge(in, i) != 0 && z > heights.top)
            heights.top = z;
    }
    return heights.bottom <= heights.top ? heights : (fc_heights){0, 0};
}

double fc_slab_volume(const fc_box *box, const fc_input *in)
{
    const fc_lattice lattice = fc_lattice_of(box);
    const fc_heights heights = fc_charge_heights(box, in);
    const double area = lattice.volume / lattice.width[2];
    const double thinnest = THINNEST * sqrt(area / fmax((double)in->count, 1));
    return fmax(lattice.volume, area * fmax(heights.top - heights.bottom, thinnest));
}

fc_status fc_charges_check(const fc_input *in, int power, fc_error *err)
{
    for (size_t i = 0; power == 6 && i < in->count; i++)
        if (fc_charge(in, i) < 0)
            return fc_fail(err, FC_ERR_INPUT,
                           "particle %zu has C = %g, but with power 6 no C may be negative", i,
                           fc_charge(in, i));
    return fc_particles_check(in, err);
}

fc_status fc_charges_summarise(const fc_setup *setup, const fc_input *in,
                               fc_charge_summary *charges, fc_error *err)
{
    const fc_lattice lattice = fc_lattice_of(&setup->box);
    *charges = (fc_charge_summary){.count = (double)in->count,
                                   .volume = lattice.volume,
                                   .power = (int)fc_params_number(setup->params, "power", 1)};
    if (!setup->box.periodic[2] || fc_params_find(setup->params, "slab")) {
        charges->area = lattice.volume / lattice.width[2];
        charges->volume = fc_slab_volume(&setup->box, in);
    }
    for (size_t i = 0; i < in->count; i++) {
        const double q = fc_charge(in, i);
        charges->charged += q != 0;
        charges->net += q;
        charges->largest = fmax(charges->largest, fabs(q));
        charges->sum_abs += fabs(q);
        charges->sum_q2 += q * q;
        charges->sum_q4 += q * q * q * q;
    }
    return fc_charges_check(in, charges->power, err);
}

fc_charge_summary fc_charges_or_unit(fc_charge_summary charges)
{
    return charges.sum_q2 > 0
               ? charges
               : (fc_charge_summary){
                     1, 1, 1, 1, 1, 1, 1, charges.volume, charges.area, charges.power};
}

double fc_effective_count(const fc_charge_summary *charges)
{
    return charges->sum_q2 * charges->sum_q2 / charges->sum_q4;
}

double fc_charge_spacing(const fc_charge_summary *charges)
{
    return cbrt(charges->volume / charges->charged);
}

double fc_images_within(const fc_charge_summary *charges, double radius)
{
    const double in_sphere = 4 * M_PI / 3 * pow(radius, 3) / charges->volume;
    return charges->area > 0 ? fmin(in_sphere, M_PI * radius * radius / charges->area) : in_sphere;
}

double fc_force_scale(const fc_charge_summary *charges)
{
    return charges->power * charges->sum_q2 / sqrt(charges->charged * charges->count) /
           pow(fc_charge_spacing(charges), charges->power + 1);
}

/* Takes one particle from each equal interval of the running sum of q^2. The offset within it
 * follows the golden ratio, so that a replicated system does not give the same atom each time. */
void fc_charges_sample(const fc_input *in, const fc_charge_summary *charges, size_t count,
                       int32_t *sample)
{
    const double golden = (sqrt(5) - 1) / 2;
    size_t next = 0;
    double passed = 0;
    for (size_t s = 0; s < count; s++) {
        const double place = (double)s + fmod((double)(s + 1) * golden, 1);
        for (; next < in->count && passed <= charges->sum_q2 * place / (double)count; next++)
            passed += fc_charge(in, next) * fc_charge(in, next);
        sample[s] = (int32_t)next - 1;
    }
}

void fc_estimate_set(fc_estimate *estimate, fc_errors errors, double prefactor)
{
    estimate->force_error = fabs(prefactor) * errors.force;
    estimate->energy_error = fabs(prefactor) * errors.energy;
    estimate->virial_error = fabs(prefactor) * errors.virial;
}
