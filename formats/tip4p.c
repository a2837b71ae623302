#include "formats/tip4p.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/box.h"
#include "core/vec3.h"
#include "formats/text.h"

/* The share of the way from the oxygen to the middle of its hydrogens at which the charge lies. */
static double share_of(const fc_tip4p *model)
{
    return model->qdist / (model->r0 * cos(model->theta0 * M_PI / 360));
}

static fc_status check_model(const fc_tip4p *model, fc_error *err)
{
    if (strcmp(model->oxygen, model->hydrogen) == 0)
        return fc_fail(err, FC_ERR_INPUT, "oxygen and hydrogen both have the type %s",
                       model->oxygen);
    if (!(model->theta0 > M_PI && model->theta0 < 180))
        return fc_fail(err, FC_ERR_INPUT, "THETA0 is %g, but must be the H-O-H angle in degrees",
                       model->theta0);
    if (!(model->r0 > 0 && model->qdist >= 0 && share_of(model) < 1))
        return fc_fail(err, FC_ERR_INPUT,
                       "QDIST %g and R0 %g put the charge outside the molecule: they are the "
                       "distances from the oxygen to its charge and to a hydrogen",
                       model->qdist, model->r0);
    return FC_OK;
}

fc_status fc_tip4p_parse(const char *text, fc_tip4p *model, fc_error *err)
{
    *model = (fc_tip4p){0};
    int used = 0;
    double numbers[3];
    if (sscanf(text, " %63[^, ]%*[, ]%63[^, ]%*[, ]%n", model->oxygen, model->hydrogen, &used) !=
            2 ||
        fc_parse_numbers(text + used, 3, numbers, NULL))
        return fc_fail(err, FC_ERR_INPUT,
                       "tip4p is '%.80s', but needs O,H,QDIST,R0,THETA0: two atom types, two "
                       "distances and an angle, as in 1,2,0.15,0.9572,104.52",
                       text);
    model->qdist = numbers[0];
    model->r0 = numbers[1];
    model->theta0 = numbers[2];
    return check_model(model, err) ? fc_fail_in(err, FC_ERR_INPUT, "tip4p") : FC_OK;
}

int32_t fc_find_type(const fc_system *system, const char *name)
{
    for (int32_t t = 0; system->types && t < system->type_count; t++)
        if (strcmp(system->type_names[t], name) == 0)
            return t;
    return -1;
}

static bool has_hydrogens(const fc_frame *frame, const int32_t *types, int32_t hydrogen, size_t i)
{
    return i + 2 < frame->system.count && types[i + 1] == hydrogen && types[i + 2] == hydrogen &&
           (!frame->ids || frame->ids[i + 2] - 2 == frame->ids[i]);
}

static fc_status add_sites(const fc_tip4p *model, const fc_system *typed, fc_frame *frame,
                           fc_error *err)
{
    const int32_t oxygen = fc_find_type(typed, model->oxygen),
                  hydrogen = fc_find_type(typed, model->hydrogen);
    if (oxygen < 0 || hydrogen < 0)
        return fc_fail(err, FC_ERR_INPUT, "no atom has the type %s",
                       oxygen < 0 ? model->oxygen : model->hydrogen);
    if (frame->system.sites.count > 0)
        return fc_fail(err, FC_ERR_INPUT, "the topology has virtual sites of its own");
    const double share = share_of(model);
    fc_status status = check_model(model, err);
    for (int32_t i = 0; (size_t)i < typed->count && !status; i++) {
        if (typed->types[i] != oxygen)
            continue;
        if (!has_hydrogens(frame, typed->types, hydrogen, (size_t)i))
            return fc_fail(err, FC_ERR_INPUT,
                           "atom %s is an oxygen, of type %s, but the next two ids are not "
                           "hydrogens, of type %s",
                           fc_frame_id(frame, (size_t)i).text, model->oxygen, model->hydrogen);
        const fc_site_parent parents[] = {
            {i, {1 - share}}, {i + 1, {share / 2}}, {i + 2, {share / 2}}};
        status = fc_sites_add(
            &frame->system, (fc_virtual_site){i, FC_SITE_AVERAGE, .parent_count = 3}, parents, err);
    }
    return status ? status : fc_sites_settle(&frame->system, err);
}

fc_status fc_tip4p_add_sites(const fc_tip4p *model, const fc_system *typed, fc_frame *frame,
                             fc_error *err)
{
    const fc_status status = add_sites(model, typed, frame, err);
    return status ? fc_fail_in(err, status, "tip4p") : FC_OK;
}

/* Some two atoms of any molecule have consecutive ids. A bond is shorter than two of water's, and
 * ions keep further apart. */
static fc_status refuse_other_molecules(const fc_tip4p *model, const fc_frame *frame, fc_error *err)
{
    const fc_system *system = &frame->system;
    const fc_lattice reduced = fc_lattice_reduced(&system->box);
    const int32_t oxygen = fc_find_type(system, model->oxygen);
    for (size_t i = 0; i + 1 < system->count; i += system->types[i] == oxygen ? 3 : 1) {
        if (system->types[i] == oxygen || system->types[i + 1] == oxygen)
            continue;
        double d[3];
        fc_add_scaled(system->positions[i], -1, system->positions[i + 1], d);
        fc_lattice_nearest_image(&reduced, d);
        if (fc_norm(d) < 2 * model->r0)
            return fc_fail(err, FC_ERR_INPUT,
                           "tip4p gives only water's bonds, but atoms %s and %s seem to be bonded "
                           "too: name the data file with --topology (in a case, topology)",
                           fc_frame_id(frame, i).text, fc_frame_id(frame, i + 1).text);
    }
    return FC_OK;
}

fc_status fc_tip4p_add_bonds(const fc_tip4p *model, fc_frame *frame, fc_error *err)
{
    const fc_sites *sites = &frame->system.sites;
    const fc_status status = refuse_other_molecules(model, frame, err);
    if (status)
        return status;
    if (!(frame->bonds = calloc(2 * sites->count, sizeof *frame->bonds)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for the bonds of %zu waters", sites->count);
    for (size_t s = 0; s < sites->count; s++)
        for (int32_t hydrogen = 1; hydrogen <= 2; hydrogen++) {
            int32_t *ends = frame->bonds[frame->bond_count++];
            ends[0] = sites->list[s].particle;
            ends[1] = ends[0] + hydrogen;
        }
    return FC_OK;
}
