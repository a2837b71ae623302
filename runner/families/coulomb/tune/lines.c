/* The lines that tell each code its settings. They replace the user's own lines, and change nothing
 * but the force that was tuned. */
#include "runner/families/coulomb/run.h"
#include "runner/families/coulomb/tune/codes.h"
#include "runner/results/text.h"

typedef struct numbers {
    int mesh[3], order;
    double alpha, cutoff, slab;
} numbers;

/* Lengths are multiplied by `unit`. */
static numbers numbers_of(fc_settings method, double unit)
{
    numbers n = {.order = (int)fc_setting(method, &fc_param_order),
                 .alpha = fc_setting(method, &fc_param_alpha) / unit,
                 .cutoff = fc_setting(method, &fc_param_cutoff) * unit,
                 .slab = fc_setting(method, &fc_param_slab)};
    for (int a = 0; a < 3; a++)
        n.mesh[a] = (int)fc_setting_along(method, &fc_param_mesh, a);
    return n;
}

/* Lengths in no physical units are taken as nanometres, and the settings say so. */
static double nanometres(const fc_tuner *tuner)
{
    const fc_units *units = fc_p3m_tuning_of(tuner)->units;
    return units && units->is_physical ? 0.1 / units->angstrom : 1;
}

static const char *length_note(const fc_tuner *tuner)
{
    const fc_units *units = fc_p3m_tuning_of(tuner)->units;
    return units && units->is_physical ? "nm"
                                       : "the file's unit of length; --units converts it to nm";
}

/* Forces that come without a log were computed by a pair style that has the Coulomb force alone,
 * unless they are TIP4P's. Any other line that is not known must stay the user's. */
static void add_lammps_pair_style(const fc_tuner *tuner, double cutoff, char **text)
{
    const fc_run_settings *run = fc_p3m_tuning_of(tuner)->run;
    if (fc_tunes_own_run(tuner) && run->before_cutoff[0])
        fc_append(text, "", "%s%.10g%s\n", run->before_cutoff, cutoff, run->after_cutoff);
    else if (tuner->point->system.log || tuner->system->sites.count > 0)
        fc_append(text, "", "# give your pair_style a Coulomb cutoff of %.10g\n", cutoff);
    else
        fc_append(text, "",
                  "pair_style coul/long %.10g  # or the Coulomb cutoff of your own style\n",
                  cutoff);
}

/* With the mesh and alpha given, its accuracy plays no part. A log that does not settle the run's
 * settings may have a style, such as pppm/disp, that also sums another force. */
static void add_lammps_kspace_style(const fc_tuner *tuner, char **text)
{
    const fc_run_settings *run = fc_p3m_tuning_of(tuner)->run;
    const bool has_own = fc_tunes_own_mesh(tuner) && run->kspace_style[0];
    const char *plain = tuner->system->sites.count > 0 ? "pppm/tip4p" : "pppm";
    if (tuner->point->system.log && !fc_tunes_own_run(tuner))
        fc_append(text, "", "# keep your kspace_style, which must be a kind of pppm\n");
    else
        fc_append(text, "", "kspace_style %s %.3g\n", has_own ? run->kspace_style : plain,
                  tuner->accuracy);
}

/* kspace_style resets every earlier kspace_modify, so a slab is stated again. */
json_t *fc_lammps_lines(const fc_tuner *tuner, fc_settings method)
{
    const fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    const numbers n = numbers_of(method, 1);
    const fc_slab_heights h = fc_slab_heights_of(tuner->system);
    fc_auto_text *text = NULL;
    add_lammps_pair_style(tuner, n.cutoff, &text);
    add_lammps_kspace_style(tuner, &text);
    fc_append(&text, "", "kspace_modify mesh %d %d %d order %d gewald %g diff %s", n.mesh[0],
              n.mesh[1], n.mesh[2], n.order, n.alpha,
              json_string_value(fc_setting_json(method, &fc_param_diff)));
    if (n.slab > 0)
        fc_append(&text, " ", "slab %g  # with boundary p p f, in a box %g high",
                  n.slab * h.cell / h.box, h.box);
    fc_append(&text, "", "\n");
    if (own->needs_precision && own->run->table_bits > 0 &&
        own->run->table_bits < FC_USUAL_TABLE_BITS)
        fc_append(&text, "", "pair_modify table %d  # in place of your coarser one\n",
                  FC_USUAL_TABLE_BITS);
    if (own->needs_precision && !own->run->is_double)
        fc_append(&text, "", "# run in double precision\n");
    return fc_json_text(text);
}

/* grompp warns of 3dc without walls, so that line is left to the user who has chosen it. */
static void add_gromacs_slab(const fc_tuner *tuner, double factor, char **text)
{
    const fc_slab_heights h = fc_slab_heights_of(tuner->system);
    if (fc_code_pads_mesh(tuner, factor))
        fc_append(text, "",
                  "ewald-geometry = 3dc\nwall-ewald-zfac = %g  ; with pbc = xy and nwall = 2, in a "
                  "box %g high\n",
                  factor * h.cell / h.box, h.box * nanometres(tuner));
    else
        fc_append(text, "", "; with ewald-geometry = 3dc, in a box %g high\n",
                  factor * h.cell * nanometres(tuner));
}

/* rcoulomb may exceed rvdw, unless both forces share the mesh, but it may not fall short of it. */
json_t *fc_gromacs_lines(const fc_tuner *tuner, fc_settings method)
{
    const fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    const numbers n = numbers_of(method, nanometres(tuner));
    const double rvdw = own->run->lj_cutoff * nanometres(tuner);
    fc_auto_text *more = NULL;
    if (tuner->frees_cutoff &&
        (rvdw == 0 || n.cutoff < rvdw || (own->run->has_lj_mesh && n.cutoff != rvdw)))
        fc_append(&more, "", "rvdw = %.7g  ; this changes the Lennard-Jones force\n", n.cutoff);
    const double longer = fc_setting(method, &fc_param_cutoff) - own->run->cutoff;
    if (own->run->list_cutoff > 0 && longer != 0)
        fc_append(&more, "", "rlist = %.7g  ; with your buffer\n",
                  (own->run->list_cutoff + longer) * nanometres(tuner));
    if (n.slab > 0)
        add_gromacs_slab(tuner, n.slab, &more);
    if (own->needs_precision)
        fc_append(&more, "", "; run in double precision, with gmx_d\n");
    return json_sprintf(
        "coulombtype = %s  ; run with -notunepme, or mdrun changes these\n"
        "rcoulomb = %.7g  ; %s\newald-rtol = %.4g\npme-order = %d%s\n"
        "fourier-nx = %d\nfourier-ny = %d\nfourier-nz = %d\n%s",
        fc_setting_is(method, &fc_param_influence, FC_INFLUENCE_SPME) ? "PME" : "P3M-AD", n.cutoff,
        length_note(tuner), erfc(n.alpha * n.cutoff), n.order,
        n.order == own->code->gpu_order ? "" : "  ; PME then runs on the CPU, not on a GPU",
        n.mesh[0], n.mesh[1], n.mesh[2], fc_or_empty(more));
}

json_t *fc_hoomd_lines(const fc_tuner *tuner, fc_settings method)
{
    (void)tuner;
    const numbers n = numbers_of(method, 1);
    return json_sprintf(
        "real, reciprocal = hoomd.md.long_range.pppm.make_pppm_coulomb_forces(\n"
        "    nlist, resolution=(%d, %d, %d), order=%d, r_cut=%.10g)  # one rank: MPI "
        "needs powers of 2\n",
        n.mesh[0], n.mesh[1], n.mesh[2], n.order, n.cutoff);
}

json_t *fc_espresso_lines(const fc_tuner *tuner, fc_settings method)
{
    const numbers n = numbers_of(method, 1);
    return json_sprintf(
        "p3m = espressomd.electrostatics.P3M(prefactor=%.10g, accuracy=%.3g, tune=False,\n"
        "    mesh=[%d, %d, %d], cao=%d, alpha=%g, r_cut=%.10g)\n",
        fc_setting(method, &fc_param_prefactor), tuner->accuracy * tuner->frames.scale, n.mesh[0],
        n.mesh[1], n.mesh[2], n.order, n.alpha, n.cutoff);
}

/* A run that has a mesh keeps its method, which may be LJPME. */
json_t *fc_openmm_lines(const fc_tuner *tuner, fc_settings method)
{
    const fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    const numbers n = numbers_of(method, nanometres(tuner));
    fc_auto_text *text = fc_sprintf("# nonbonded is the system's NonbondedForce\n");
    if (!fc_tunes_own_mesh(tuner))
        fc_append(&text, "",
                  "if nonbonded.getNonbondedMethod() != nonbonded.LJPME:\n"
                  "    nonbonded.setNonbondedMethod(nonbonded.PME)\n");
    if (tuner->frees_cutoff)
        fc_append(&text, "",
                  "# Lennard-Jones changes too: give any other nonbonded force this cutoff\n");
    fc_append(&text, "", "nonbonded.setCutoffDistance(%.15g)  # %s\n", n.cutoff,
              length_note(tuner));
    fc_append(&text, "", "nonbonded.setPMEParameters(%g, %d, %d, %d)\n", n.alpha, n.mesh[0],
              n.mesh[1], n.mesh[2]);
    if (own->needs_precision)
        fc_append(&text, "",
                  "properties = {'Precision': 'double'}  # the platform CPU has only single\n");
    return json_string(text);
}

/* ---- Dispersion ---- */

/* pppm/disp wants its two accuracies even if nothing is left for them to decide. */
json_t *fc_lammps_dispersion_lines(const fc_tuner *tuner, fc_settings method)
{
    const numbers n = numbers_of(method, 1);
    const double allowed = tuner->accuracy * tuner->frames.scale;
    return json_sprintf(
        "pair_style lj/long/coul/long long off %g  # the repulsion is cut there too\n"
        "pair_modify mix geometric table/disp 0\n"
        "kspace_style pppm/disp %g\n"
        "kspace_modify force/disp/real %.3g force/disp/kspace %.3g\n"
        "kspace_modify mesh/disp %d %d %d order/disp %d gewald/disp %g diff ik\n",
        n.cutoff, tuner->accuracy, allowed, allowed, n.mesh[0], n.mesh[1], n.mesh[2], n.order,
        n.alpha);
}

/* ewald-rtol-lj is the share of the dispersion that the real part has at the cutoff. Single
 * precision alone errs by 1.5e-6 on 2048 particles, and rounds positions more in a larger box. */
json_t *fc_gromacs_dispersion_lines(const fc_tuner *tuner, fc_settings method)
{
    const numbers n = numbers_of(method, nanometres(tuner));
    const double x2 = pow(n.alpha * n.cutoff, 2);
    return json_sprintf("vdwtype = PME  ; run with -notunepme, or mdrun changes these\n"
                        "lj-pme-comb-rule = Geometric\n"
                        "rvdw = %g  ; %s\n"
                        "rcoulomb = %g  ; Coulomb shares this cutoff and the mesh\n"
                        "ewald-rtol-lj = %.4g\npme-order = %d\n"
                        "fourier-nx = %d\nfourier-ny = %d\nfourier-nz = %d\n%s",
                        n.cutoff, length_note(tuner), n.cutoff, exp(-x2) * (1 + x2 + x2 * x2 / 2),
                        n.order, n.mesh[0], n.mesh[1], n.mesh[2],
                        tuner->accuracy < 1e-4 ? "; run in double precision, with gmx_d\n" : "");
}

json_t *fc_openmm_dispersion_lines(const fc_tuner *tuner, fc_settings method)
{
    const numbers n = numbers_of(method, nanometres(tuner));
    return json_sprintf(
        "nonbonded.setNonbondedMethod(openmm.NonbondedForce.LJPME)  # if all sigma are alike\n"
        "nonbonded.setCutoffDistance(%g)  # %s\nnonbonded.setLJPMEParameters(%g, %d, %d, %d)\n%s",
        n.cutoff, length_note(tuner), n.alpha, n.mesh[0], n.mesh[1], n.mesh[2],
        tuner->accuracy < 1e-4
            ? "properties = {'Precision': 'double'}  # the platform CPU has only single\n"
            : "");
}
