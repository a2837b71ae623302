#include "reference/gravity/projection.h"

#include <stdlib.h>
#include <string.h>

#include "core/cancel.h"
#include "reference/gravity/bodies.h"
#include "reference/parallel.h"

/* Each share clears and adds a whole set of coefficients, so it needs this many sources. */
enum { SOURCES_PER_SHARE = 256 };

static int share_count(size_t sources)
{
    const size_t shares = 1 + sources / SOURCES_PER_SHARE;
    return shares < FC_SHARES ? (int)shares : FC_SHARES;
}

double complex *fc_projection_alloc(const fc_basis *basis, size_t capacity)
{
    return calloc((size_t)share_count(capacity) * fc_basis_size(basis), sizeof(double complex));
}

fc_status fc_project(const fc_basis *basis, size_t count, double source_ns, fc_add_source *add,
                     const void *context, double complex *sums, fc_error *err)
{
    const int shares = share_count(count);
    const size_t size = fc_basis_size(basis);
    int statuses[FC_SHARES] = {0};
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for schedule(dynamic) if (shares > 1 && fc_worth_threads(count, source_ns))
    for (int share = 0; share < shares; share++) {
        double complex *own = memset(sums + (size_t)share * size, 0, size * sizeof *sums);
        const fc_range range = fc_share(count, share, shares);
        int status = 0;
        for (size_t source = range.begin; source < range.end && !status && !fc_is_cancelled(cancel);
             source++)
            status = add(context, source, own);
        statuses[share] = status;
    }
    for (int share = 0; share < shares; share++) {
        if (statuses[share])
            return fc_basis_status(statuses[share], err);
        for (size_t i = 0; share > 0 && i < size; i++)
            sums[i] += sums[(size_t)share * size + i];
    }
    fc_basis_normalise(basis, sums);
    return fc_check_cancelled(err);
}

typedef struct sources {
    const fc_basis *basis;
    const fc_input *in;
} sources;

static int add_particle(const void *context, size_t i, double complex *sums)
{
    const sources *from = context;
    const fc_basis *basis = from->basis;
    fc_polar place;
    if (!fc_basis_locate(basis, fc_position(from->in, i), &place))
        return 0;
    fc_harmonics harmonics;
    int status = fc_basis_harmonics(basis, place.direction, &harmonics);
    for (int l = 0; l <= basis->params.lmax && !status; l++) {
        if (!fc_scf_keeps(&basis->params, l, 0))
            continue;
        double radial[FC_RADIAL_ORDERS];
        status = fc_basis_radial(basis, l, &place, radial);
        fc_basis_add(basis, l, fc_mass(from->in, i), radial, &harmonics, sums);
    }
    return status;
}

fc_status fc_project_particles(const fc_basis *basis, const fc_input *in, double complex *sums,
                               fc_error *err)
{
    return fc_project(basis, in->count, fc_basis_point_ns(basis), add_particle,
                      &(sources){basis, in}, sums, err);
}
