/* What the families with a mesh method share. */
#pragma once

#include "core/mesh_params.h"
#include "runner/judge/judging.h"
#include "runner/random/draw.h"

/* The shape of the transforms; all zero if the settings have no mesh. */
fc_mesh_shape fc_mesh_shape_of(fc_settings method, int dimensions, int channels);

/* These two serve the hooks of fc_judging. */
bool fc_mesh_force_jumps(fc_settings method);
const char *fc_mesh_exemption(fc_property property, fc_settings method);

/* For fc_varying. */
bool fc_mesh_is_unusual(fc_settings method);

/* Draws a mesh of about that spacing for the drawn cell. */
void fc_draw_mesh(fc_drawn *drawn, double spacing, int dimensions);

/* Tells the placement where the nodes are, if there is a mesh. */
void fc_place_on_mesh(fc_settings method, fc_placement *placement);

/* Draws how the GPU's mesh engine runs, which the CPU ignores. */
void fc_draw_mesh_engine(fc_drawn *drawn);
