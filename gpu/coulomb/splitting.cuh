/* The splitting as one object, and the table of its kinds. splittings/form.cuh says what each
 * provides. Kernels are compiled for each Form, and read it from device memory. */
#pragma once

#include <type_traits>

#include "gpu/coulomb/splittings/dispersion.cuh"
#include "gpu/coulomb/splittings/gaussian.cuh"
#include "gpu/coulomb/splittings/prolate.cuh"

namespace FC_PRECISION
{

/* Calls `use` with the splitting's form, and returns what that returns. */
template <typename AnySplitting, typename Use>
auto with_form(AnySplitting &splitting, Use use)
{
    static_assert(FC_SPLITTINGS == 3);
    switch (splitting.kind) {
    case FC_SPLITTING_PROLATE:
        return use(splitting.forms.prolate);
    case FC_SPLITTING_DISPERSION:
        return use(splitting.forms.dispersion);
    default:
        return use(splitting.forms.gaussian);
    }
}

struct Splitting {
    union {
        Gaussian gaussian;
        Prolate prolate;
        Dispersion dispersion;
    } forms;
    fc_splitting_kind kind;
    Scales scales;
};

#define FC_FORM_OF(form) std::decay_t<decltype(form)>

inline Splitting splitting_of(const fc_coulomb_params &params)
{
    Splitting splitting = {};
    splitting.kind = params.splitting;
    splitting.scales = with_form(splitting, [&](auto &form) { return form_set(&form, params); });
    return splitting;
}

/* Of 1 / r in the pair law. */
inline int power_of(const Splitting &splitting)
{
    return with_form(splitting, [](const auto &form) { return FC_FORM_OF(form)::Bare::POWER; });
}

inline bool fits_energy(const Splitting &splitting)
{
    return with_form(splitting, [](const auto &form) { return FC_FORM_OF(form)::FITS_ENERGY; });
}

/* A small form is copied, so that it stays in registers. */
template <typename Form>
using Held = std::conditional_t<sizeof(Form) <= 16, const Form, const Form &>;

template <typename Form>
__device__ __forceinline__ const Form &form_at(const Splitting *d_splitting)
{
    return *(const Form *)&d_splitting->forms;
}

} // namespace FC_PRECISION
