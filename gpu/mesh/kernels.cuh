/* The engine's stages, each in a file of its own. Only engine.cu calls them. */
#pragma once

#include "gpu/mesh/engine.cuh"

namespace FC_PRECISION
{

void bins_init(Mesh *mesh);
int chunk_blocks(const Mesh &mesh, int count); /* of a kernel that calls for_own_chunks */
/* Also clears the density. */
void bin_tiled(const Mesh &mesh, const Particles &particles, const Results &results);

/* This and gather_init return the dynamic shared memory that their kernels may have. */
int spread_init(const Mesh &mesh);
void spread_tiled(const Mesh &mesh, int count);

/* Interpolates d_nodes: three or two fields, the slope of a potential, or its value. */
enum class Reading { FIELD, SLOPE, POTENTIAL };

struct Fields {
    const real *d_nodes;
    int count; /* for each channel */
    const Frame *d_frame;
    const real *d_self_energy;
};

inline Fields fields_of(const Mesh &mesh, Reading reading)
{
    return {mesh.d_nodes, reading == Reading::FIELD ? dimensions_of(mesh.grid) : 1, mesh.d_frame,
            mesh.d_self_energy};
}

struct Sample {
    real value;
    real slope[3];
};

int gather_init(const Mesh &mesh);
/* Whether forces are first written in sorted order. Binning must then note where each site goes. */
bool parks_forces(const Mesh &mesh, int count, const Results &results);
void gather_tiled(const Mesh &mesh, Reading reading, int count, const Results &results);

/* Requires: the transforms are planned. */
bool strips_suit(const Mesh &mesh);
void strips_init(Mesh *mesh, int fields);
void spread_strips(const Mesh &mesh, const Particles &particles);
void gather_strips(const Mesh &mesh, Reading reading, const Particles &particles,
                   const Results &results);

bool baseline_suits(const Mesh &mesh);
void spread_atomic(const Mesh &mesh, const Particles &particles);
void gather_direct(const Mesh &mesh, Reading reading, const Particles &particles,
                   const Results &results);

/* For Extent.largest_term. */
inline real term_per_charge(const Mesh &mesh)
{
    return (real)fmax(mesh.peak_weight, 1);
}

/* The memory that spreading adds to. It must be cleared first. */
inline void *density_memory(const Mesh &mesh)
{
    return mesh.d_fixed ? (void *)mesh.d_fixed : (void *)mesh.d_nodes;
}

inline size_t density_bytes(const Mesh &mesh)
{
    return (size_t)mesh.grid.channels * mesh.grid.nodes *
           (mesh.d_fixed ? sizeof *mesh.d_fixed : sizeof *mesh.d_nodes);
}

/* Picks a kernel's instance for an order known only at run time. mesh_init refuses other orders. */
static_assert(FC_MAX_ORDER == 8, "FC_BY_ORDER must list every order that the parameters admit");
/* NOLINTBEGIN(bugprone-macro-parentheses): a template name cannot be in parentheses. */
#define FC_BY_ORDER(kernel, order)                                                                 \
    ((order) == 1   ? kernel<1>                                                                    \
     : (order) == 2 ? kernel<2>                                                                    \
     : (order) == 3 ? kernel<3>                                                                    \
     : (order) == 4 ? kernel<4>                                                                    \
     : (order) == 5 ? kernel<5>                                                                    \
     : (order) == 6 ? kernel<6>                                                                    \
     : (order) == 7 ? kernel<7>                                                                    \
     : (order) == 8 ? kernel<8>                                                                    \
                    : nullptr)
/* NOLINTEND(bugprone-macro-parentheses) */

} // namespace FC_PRECISION
