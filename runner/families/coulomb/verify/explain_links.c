/* Pairs that the file's program left out, or kept, without saying so: those that HOOMD-blue's
 * constraints, bodies and angles join. */

#include "core/vec3.h"
#include "formats/topology.h"
#include "reference/splittings/gaussian.h"
#include "runner/families/coulomb/verify/causes.h"

fc_status fc_exclude_links(const fc_audit *audit, unsigned kinds, fc_system *excluded,
                           fc_error *err)
{
    const fc_frame *frame = audit->frame;
    size_t count = fc_count_linked_pairs(frame, kinds);
    fc_bonded_pairs bonded = {0};
    *excluded = (fc_system){.count = frame->system.count};
    fc_status status = kinds & FC_SCALED_BONDS ? fc_list_bonded_pairs(frame, &bonded, err) : FC_OK;
    /* This list, and fc_system_exclude's copy in both orders, which it sorts and stores. */
    const double bytes = 6.0 * sizeof(fc_excluded_pair) * (double)(count + bonded.count);
    if (!status)
        status = fc_check_host_memory(bytes, "the list of linked pairs", err);
    fc_auto_free fc_excluded_pair *pairs =
        status ? NULL : fc_scratch(count + bonded.count, sizeof *pairs);
    if (pairs) {
        const double *scales = fc_bond_scales(&audit->point->system, frame);
        fc_list_linked_pairs(frame, kinds, pairs);
        for (size_t p = 0; p < bonded.count; p++)
            if (scales[bonded.list[p].bonds - 1] != 1)
                pairs[count++] = (fc_excluded_pair){bonded.list[p].i, bonded.list[p].j, 0};
        status = fc_system_exclude(excluded, pairs, count, err);
    } else if (!status) {
        status = fc_fail(err, FC_ERR_MEMORY, "no memory for the linked pairs");
    }
    free(bonded.list);
    return status;
}

/* What a file lacks if its program excluded one set of links. */
typedef struct lack {
    const fc_mismatch *mismatch;
    fc_lattice reduced;
    fc_system bonded; /* these pairs are scaled whatever the links */
    fc_system joined, in_bodies;
    fc_pattern seen; /* the file's own forces, less the exact ones with no link excluded */
} lack;

static fc_status choose_links(lack *l, unsigned kinds, fc_error *err)
{
    const fc_audit *audit = l->mismatch->audit;
    const unsigned body = kinds & 1U << FC_LINK_BODY;
    fc_system_free(&l->joined);
    fc_system_free(&l->in_bodies);
    const fc_status status = fc_exclude_links(audit, kinds & ~body, &l->joined, err);
    return status ? status : fc_exclude_links(audit, body, &l->in_bodies, err);
}

/* Takes off the forces of the joined pairs, and of the pairs in bodies only the real-space part for
 * this alpha (see rigid_bodies.c). */
static void leave_out(const lack *l, double alpha, fc_pattern *forces)
{
    const fc_mismatch *mismatch = l->mismatch;
    const fc_system *system = mismatch->audit->reference.system;
    const double prefactor = fc_setting(mismatch->audit->reference.standard, &fc_param_prefactor);
    for (size_t r = 0; r < mismatch->rows; r++)
        for (int in_body = 0; in_body < 2; in_body++) {
            const fc_system *list = in_body ? &l->in_bodies : &l->joined;
            const int32_t i = mismatch->particle[r], *start = list->exclusion_start;
            for (int32_t e = start ? start[i] : 0; start && e < start[i + 1]; e++) {
                const int32_t j = list->exclusion_partner[e];
                double d[3];
                fc_displacement(system, &l->reduced, (size_t)i, (size_t)j, d);
                const double r2 = fc_dot(d, d);
                if (r2 == 0 || fc_is_excluded(&l->bonded, i, j) ||
                    (in_body && fc_is_excluded(&l->joined, i, j)))
                    continue;
                const double strength = prefactor * system->charges[i] * system->charges[j] *
                                        fc_screened_pair(in_body * alpha, r2).force_over_r;
                fc_add_scaled(forces->at[r], -strength, d, forces->at[r]);
            }
        }
}

static double misfit(double alpha, void *context)
{
    const lack *l = context;
    fc_pattern model = {0};
    leave_out(l, alpha, &model);
    return fc_pattern_distance(l->mismatch, &l->seen, &model);
}

static fc_status find_what_is_seen(lack *l, unsigned given, fc_error *err)
{
    const fc_mismatch *mismatch = l->mismatch;
    fc_status status = fc_exclude_links(mismatch->audit, FC_SCALED_BONDS, &l->bonded, err);
    if (status || (status = choose_links(l, given, err)))
        return status;
    for (size_t r = 0; r < mismatch->rows; r++)
        fc_add_scaled(mismatch->audit->frame->forces[mismatch->particle[r]], -1,
                      mismatch->exact.at[r], l->seen.at[r]);
    leave_out(l, 0, &l->seen);
    return FC_OK;
}

static double least_misfit(lack *l, unsigned kinds)
{
    /* The search starts at the alpha that suits a cutoff as long as the box. */
    const double lowest = 1 / cbrt(fc_lattice_of(&l->mismatch->audit->frame->system.box).volume);
    return kinds & 1U << FC_LINK_BODY ? fc_minimize(misfit, l, (fc_bracket){lowest, 400 * lowest},
                                                    FC_ALPHA_SCAN, FC_ALPHA_TOLERANCE)
                                            .value
                                      : misfit(0, l);
}

static void advise(fc_mismatch *mismatch, unsigned kinds, unsigned given)
{
    char flag[128] = "once --exclude is left out";
    json_t *list = json_array();
    for (int kind = 0; kind < FC_LINK_KINDS; kind++)
        if (kinds >> kind & 1) {
            const size_t used = json_array_size(list) > 0 ? strlen(flag) : 0;
            snprintf(flag + used, sizeof flag - used, "%s%s", used ? "," : "--exclude ",
                     fc_link_names[kind]);
            json_array_append_new(list, json_string(fc_link_names[kind]));
        }
    const unsigned kept = given & ~kinds;
    fc_explain(mismatch, "exclusions", "%s: the forces fit %s%s",
               kept ? "The run did not exclude all that --exclude names"
                    : "HOOMD-blue's neighbour list excluded more than bonded pairs, which its file "
                      "does not record",
               flag,
               kept & 1U << FC_LINK_BODY
                   ? ". A run that does exclude bodies gives such forces too, if their members lie "
                     "beyond its cutoff."
                   : "");
    json_object_set_new(mismatch->explanation, "exclude", list);
}

/* Tries each other set of the kinds that the file has. A larger set must fit clearly better. */
fc_status fc_cause_linked_pairs(fc_mismatch *mismatch, fc_error *err)
{
    (void)err; /* links that cannot be listed are no cause, and the verdict stands without one */
    const fc_audit *audit = mismatch->audit;
    const unsigned given = audit->point->system.links;
    unsigned present = 0, best = 0;
    for (int kind = 0; kind < FC_LINK_KINDS; kind++)
        present |= audit->frame->links[kind].count > 0 ? 1U << kind : 0;
    if (!present)
        return FC_OK;
    lack l = {.mismatch = mismatch, .reduced = fc_image_lattice(audit)};
    double least = INFINITY;
    fc_status status = find_what_is_seen(&l, given, NULL);
    for (unsigned kinds = 0; kinds <= present && !status; kinds++) {
        if (kinds & ~present || kinds == given || (status = choose_links(&l, kinds, NULL)))
            continue;
        const double left = least_misfit(&l, kinds);
        if (left < 0.9 * least) {
            least = left;
            best = kinds;
        }
    }
    if (!status && fc_accounts_for(mismatch, least))
        advise(mismatch, best, given);
    fc_system_free(&l.bonded);
    fc_system_free(&l.joined);
    fc_system_free(&l.in_bodies);
    return FC_OK;
}
