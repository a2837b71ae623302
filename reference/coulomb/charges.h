/* What error estimates need to know about the charges. */
#pragma once

#include "core/coulomb_params.h"

typedef struct fc_charge_summary {
    double count;   /* the number of particles */
    double charged; /* the number of particles with a charge */
    double net, largest, sum_abs, sum_q2, sum_q4;
    double volume; /* that the charges fill: a slab's is without the padding */
    double area;   /* of a slab, and otherwise 0 */
    int power;     /* of the pair law */
} fc_charge_summary;

/* The heights of the lowest and highest charge along the normal of a x b; 0 without charges. */
typedef struct fc_heights {
    double bottom, top;
} fc_heights;

fc_heights fc_charge_heights(const fc_box *box, const fc_input *in);

/* The volume that a slab's charges fill, which an open cell's own height need not show. */
double fc_slab_volume(const fc_box *box, const fc_input *in);

/* Fails if fc_particles_check does, or on a negative C with power 6. */
fc_status fc_charges_check(const fc_input *in, int power, fc_error *err);

/* Fails if that does. */
fc_status fc_charges_summarise(const fc_setup *setup, const fc_input *in,
                               fc_charge_summary *charges, fc_error *err);

/* With no charges any parameters are exact, so they are chosen as for one unit charge. */
fc_charge_summary fc_charges_or_unit(fc_charge_summary charges);

/* (sum q^2)^2 / sum q^4: how many equal charges would fluctuate as much as these. */
double fc_effective_count(const fc_charge_summary *charges);

/* (V / N)^(1/3), for the charged particles. */
double fc_charge_spacing(const fc_charge_summary *charges);

/* How many images of a charge lie within `radius` of another, on average. */
double fc_images_within(const fc_charge_summary *charges, double radius);

/* The force between two charges one spacing apart, as an rms over all particles: the size of the
 * forces before they are known. */
double fc_force_scale(const fc_charge_summary *charges);

/* Forces that vanish by symmetry are compared with this share of fc_force_scale. */
#define FC_WEAK_FORCES 0.1

/* Draws `count` particles, each with probability proportional to q^2, the same ones every time. */
void fc_charges_sample(const fc_input *in, const fc_charge_summary *charges, size_t count,
                       int32_t *sample);

/* Errors of one particle, before the prefactor. */
typedef struct fc_errors {
    double force, energy, virial;
} fc_errors;

void fc_estimate_set(fc_estimate *estimate, fc_errors errors, double prefactor);
