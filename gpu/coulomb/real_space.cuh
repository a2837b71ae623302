/* The real-space part: sums in its own memory, which a last kernel adds to the caller's rows. */
#pragma once

#include "gpu/coulomb/kept_list.cuh"

namespace FC_PRECISION
{

/* What a unit charge feels: in the columns' frame, with lengths in cutoffs. */
struct alignas(16) Field {
    real v[3], potential;
};

/* What the pair kernel needs to know of a particle's excluded partners. */
struct alignas(16) Partners {
    static constexpr int FEW = 3, NONE = -1, MANY = -2;
    int site[FEW]; /* if they do not fit: MANY, and the first and the end of their entries */
    float reach;   /* in cutoffs: no image of a partner lies between it and the cutoff */
};

struct RealSpace {
    CellList cells;
    KeptList list;  /* all zero without a skin */
    fc_basis basis; /* of that list */
    /* These two go by site or, with a list of targets, by row. */
    Field *d_fields;
    Partners *d_partners;
    Tally *d_by_block;
    int full_blocks; /* of the pair kernel, that fill the device */
    FittedLaw fitted;
    real fitted_screening; /* as in LawChoice */
    bool fit_holds;
};

RealSpace real_space_alloc(Context *context, const fc_coulomb_params &params, bool deterministic,
                           bool takes_targets);
void real_space_set(RealSpace *space, const fc_coulomb_params &params, const Splitting &splitting,
                    const Context &context);

/* Sorts the particles, unless the kept list still serves. */
void real_space_prepare(const RealSpace &space, const Evaluation &evaluation);

/* Follows that, and touches only the totals' real and excluded terms. */
void real_space_sum(const RealSpace &space, const Evaluation &evaluation);

/* Writes the sums to the rows, or adds them if the rows are already `written`. */
void real_space_hand_out(const RealSpace &space, const Evaluation &evaluation, bool written);

/* The first step of the sum. It sets the fields to those of all images of excluded partners: the
 * nearest by the law for exclusions, the others as usual. Since one kernel sees them all, no two
 * kernels need agree on which image is the nearest. Lists that break the header's rules raise a
 * fault. */
void exclusions_set(const RealSpace &space, const Evaluation &evaluation);

/* The second step: every image within the cutoff, leaving out all images of excluded partners. */
void pairs_add(const RealSpace &space, const Evaluation &evaluation);
int pairs_full_blocks(const Context &context);
int pairs_most_blocks(const RealSpace &space, int capacity, bool takes_targets);

struct Exclusions {
    const int *d_start; /* NULL: there are none */
    const int *d_partner;
    const caller_real *d_scale;
};

inline Exclusions exclusions_of(const fc_input *in)
{
    return {in->exclusion_start, in->exclusion_partner, (const caller_real *)in->exclusion_scale};
}

__device__ __forceinline__ bool is_partner(const Particles &particles, int i, int j)
{
    return (unsigned)j < (unsigned)particles.count && j != i;
}

__device__ __forceinline__ int site_count(const CellList &cells)
{
    return __ldg(&cells.d_first[cells.most_cells]);
}

/* The particle whose sums are at place n, or -1. */
__device__ __forceinline__ int summed_particle(const CellList &cells, const Particles &particles,
                                               int n)
{
    if (!particles.d_targets)
        return n < site_count(cells) ? cells.d_index[n] : -1;
    const int i = target_particle(particles, n);
    return i >= 0 && cells.d_rank[i] >= 0 ? i : -1;
}

} // namespace FC_PRECISION
