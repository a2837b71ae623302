/* A cell list whose cells are folded onto as many chains as there are particles, so that fine
 * cells for a dense blob cost no memory in the empty rest of the box. */
#include "runner/generate_spacing.h"

#include <math.h>
#include <stdlib.h>

#include "core/status.h"

static const double MOST_CELLS = 1 << 20; /* per axis */

typedef struct entry {
    double position[3];
    size_t next;
} entry;

struct fc_spacing {
    double distance, edges[3];
    long cells[3];
    size_t chain_count, *chains; /* the first entry of each; 0 ends a chain */
    size_t count;
    entry *entries; /* from 1 */
};

fc_status fc_spacing_create(const fc_recipe *recipe, double density, fc_spacing **spacing,
                            fc_error *err)
{
    fc_spacing *made = calloc(1, sizeof *made);
    *spacing = NULL;
    if (!made || !(made->chains = calloc(recipe->count + 1, sizeof *made->chains)) ||
        !(made->entries = calloc(recipe->count + 1, sizeof *made->entries))) {
        fc_spacing_destroy(made);
        return fc_fail(err, FC_ERR_MEMORY, "no memory to space %zu particles", recipe->count);
    }
    made->distance = recipe->min_distance;
    made->chain_count = recipe->count + 1;
    const double side = fmax(2 * recipe->min_distance, pow(density, -1.0 / recipe->dimensions));
    for (int a = 0; a < 3; a++) {
        made->edges[a] = a < recipe->dimensions ? recipe->edges[a] : side;
        made->cells[a] = (long)fmin(fmax(made->edges[a] / side, 1), MOST_CELLS);
    }
    *spacing = made;
    return FC_OK;
}

static long cell_of(const fc_spacing *spacing, int axis, double coordinate)
{
    return (long)floor(coordinate / spacing->edges[axis] * (double)spacing->cells[axis]);
}

static size_t *chain_of(const fc_spacing *spacing, const long cell[3])
{
    size_t index = 0;
    for (int a = 0; a < 3; a++) {
        const long cells = spacing->cells[a];
        index = index * (size_t)cells + (size_t)((cell[a] % cells + cells) % cells);
    }
    return &spacing->chains[index % spacing->chain_count];
}

static bool is_clear(const fc_spacing *spacing, const long cell[3], const double position[3])
{
    for (size_t e = *chain_of(spacing, cell); e; e = spacing->entries[e].next) {
        double squared = 0;
        for (int a = 0; a < 3; a++) {
            const double direct = fabs(spacing->entries[e].position[a] - position[a]);
            const double nearest =
                2 * direct < spacing->edges[a] ? direct : spacing->edges[a] - direct;
            squared += nearest * nearest;
        }
        if (squared < spacing->distance * spacing->distance)
            return false;
    }
    return true;
}

bool fc_spacing_admit(fc_spacing *spacing, const double position[3])
{
    long first[3], last[3], home[3], cell[3];
    for (int a = 0; a < 3; a++) {
        const bool divided = spacing->cells[a] > 1;
        first[a] = divided ? cell_of(spacing, a, position[a] - spacing->distance) : 0;
        last[a] = divided ? cell_of(spacing, a, position[a] + spacing->distance) : 0;
        home[a] = cell_of(spacing, a, position[a]);
    }
    for (cell[0] = first[0]; cell[0] <= last[0]; cell[0]++)
        for (cell[1] = first[1]; cell[1] <= last[1]; cell[1]++)
            for (cell[2] = first[2]; cell[2] <= last[2]; cell[2]++)
                if (!is_clear(spacing, cell, position))
                    return false;
    size_t *chain = chain_of(spacing, home);
    spacing->entries[++spacing->count] = (entry){{position[0], position[1], position[2]}, *chain};
    *chain = spacing->count;
    return true;
}

void fc_spacing_destroy(fc_spacing *spacing)
{
    if (!spacing)
        return;
    free(spacing->chains);
    free(spacing->entries);
    free(spacing);
}
