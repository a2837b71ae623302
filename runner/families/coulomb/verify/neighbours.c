/* The pairs of a failed frame: their nearest images, and which are excluded. */
#include "core/vec3.h"
#include "reference/coulomb/charges.h"
#include "runner/families/coulomb/verify/causes.h"

/* A slab's c becomes so long that no image across it is the nearest. */
fc_lattice fc_image_lattice(const fc_audit *audit)
{
    const fc_system *system = audit->reference.system;
    fc_box box = system->box;
    if (fc_is_slab(audit)) {
        const fc_input in = fc_system_input(system);
        const fc_heights ends = fc_charge_heights(&box, &in);
        const double height = 2 * (ends.top - ends.bottom + fc_lattice_of(&box).width[2]);
        fc_box_normal(&system->box, box.cell[2]);
        fc_add_scaled((const double[3]){0}, height, box.cell[2], box.cell[2]);
    }
    return fc_lattice_reduced(&box);
}

int32_t fc_exclusion_entry(const fc_system *system, int32_t i, int32_t j)
{
    const int32_t *start = system->exclusion_start;
    int32_t low = start ? start[i] : 0, high = start ? start[i + 1] : 0;
    while (low < high) { /* fc_system_exclude has sorted the partners */
        const int32_t middle = low + (high - low) / 2;
        if (system->exclusion_partner[middle] == j)
            return middle;
        if (system->exclusion_partner[middle] < j)
            low = middle + 1;
        else
            high = middle;
    }
    return -1;
}

void fc_displacement(const fc_system *system, const fc_lattice *reduced, size_t i, size_t j,
                     double d[3])
{
    fc_add_scaled(system->positions[i], -1, system->positions[j], d);
    fc_lattice_nearest_image(reduced, d);
}

/* Wrapping the fractions finds the nearest image of any pair that is close. */
int fc_nearest_neighbours(const fc_audit *audit, size_t i, size_t neighbour[FC_NEIGHBOURS],
                          double d[FC_NEIGHBOURS][3])
{
    const fc_system *system = audit->reference.system;
    const fc_lattice reduced = fc_image_lattice(audit);
    int count = 0;
    for (size_t j = 0; j < system->count; j++) {
        double apart[3], fraction[3];
        fc_add_scaled(system->positions[i], -1, system->positions[j], apart);
        for (int a = 0; a < 3; a++)
            fraction[a] = remainder(fc_dot(reduced.dual[a], apart), 1);
        fc_combine(fraction, reduced.cell, apart);
        int place = count;
        while (j != i && place > 0 && fc_dot(apart, apart) < fc_dot(d[place - 1], d[place - 1]))
            place--;
        if (j == i || place == FC_NEIGHBOURS)
            continue;
        count += count < FC_NEIGHBOURS;
        memmove(d + place + 1, d + place, (size_t)(count - 1 - place) * sizeof *d);
        memmove(neighbour + place + 1, neighbour + place,
                (size_t)(count - 1 - place) * sizeof *neighbour);
        memcpy(d[place], apart, sizeof apart);
        neighbour[place] = j;
    }
    return count;
}
