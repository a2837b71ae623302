/* `verify` and `tune` on Lennard-Jones forces. The truth is a plain sum over images, made here. */
#include <gsl/gsl_sf_gamma.h>
#include <stdlib.h>

#include "core/random.h"
#include "core/vec3.h"
#include "tests/runner/frames.h"

enum { EDGE = 6, COUNT = EDGE * EDGE * EDGE };
static const double SPACING = 1.1, SIDE = EDGE * 1.1, CUTOFF = 2.5;

#define TYPES "--set=power=6", "--lennard-jones=A:1:1,B:0.5:0.88"
#define WHOLE TYPES, "--repulsion=2.5"

typedef struct pair_parameters {
    double epsilon, sigma;
} pair_parameters;

/* What some program computes. */
typedef struct model {
    pair_parameters pairs[3]; /* A with A, A with B, and B with B */
    double dispersion_cutoff; /* 0 for none */
    double repulsion_cutoff;
    bool has_dimers; /* particles 2 n and 2 n + 1 lie close, and do not interact */
} model;

static model geometric(void)
{
    return (model){{{1, 1}, {sqrt(0.5), sqrt(0.88)}, {0.5, 0.88}}, .repulsion_cutoff = CUTOFF};
}

static int type_of(int i)
{
    return i / 2 % 3 == 0;
}

static void place(const model *m, int i, double r[3])
{
    const int site[3] = {i / (EDGE * EDGE), i / EDGE % EDGE, i % EDGE};
    const int drawn = m->has_dimers ? i / 2 : i;
    for (int a = 0; a < 3; a++)
        r[a] = SPACING * (site[a] + 0.2 * fc_random_at(3 * (uint64_t)drawn + (uint64_t)a));
    if (m->has_dimers && i % 2)
        r[2] -= SPACING - 0.4;
}

static double force_over_r(const model *m, int i, int j, double r2)
{
    const pair_parameters p = m->pairs[type_of(i) + type_of(j)];
    const double ratio2 = p.sigma * p.sigma / r2, ratio6 = ratio2 * ratio2 * ratio2;
    const bool attracts = m->dispersion_cutoff == 0 || r2 < pow(m->dispersion_cutoff, 2);
    const bool repels = r2 < pow(m->repulsion_cutoff, 2);
    return 24 * p.epsilon * (2 * repels * ratio6 * ratio6 - attracts * ratio6) / r2;
}

/* The images lie in a cube about the particle. The pull from beyond it, 16 away, is below 1e-7 of
 * the rms force. */
static void add_images(const model *m, int i, int j, const double apart[3], double force[3])
{
    for (int image = 0; image < 125; image++) {
        const int shift[3] = {image / 25 - 2, image / 5 % 5 - 2, image % 5 - 2};
        double d[3];
        for (int a = 0; a < 3; a++)
            d[a] = remainder(apart[a], SIDE) + SIDE * shift[a];
        const bool is_nearest = !shift[0] && !shift[1] && !shift[2];
        if (!is_nearest || (m->has_dimers ? i / 2 != j / 2 : i != j))
            fc_add_scaled(force, force_over_r(m, i, j, fc_dot(d, d)), d, force);
    }
}

typedef struct liquid {
    double positions[COUNT][3], forces[COUNT][3];
} liquid;

static liquid *liquid_of(model m)
{
    liquid *l = test_alloc(1, sizeof *l);
    for (int i = 0; i < COUNT; i++)
        place(&m, i, l->positions[i]);
    for (int i = 0; i < COUNT; i++)
        for (int j = 0; j < COUNT; j++) {
            double apart[3];
            fc_add_scaled(l->positions[i], -1, l->positions[j], apart);
            add_images(&m, i, j, apart, l->forces[i]);
        }
    return l;
}

/* Its column c holds the C of the geometric model, and its charges are 1 and -1 in turn. */
static const char *file_of(const liquid *l)
{
    const char *text = test_text("%d\nLattice=\"%.17g 0 0 0 %.17g 0 0 0 %.17g\" "
                                 "Properties=species:S:1:pos:R:3:forces:R:3:q:R:1:c:R:1\n",
                                 COUNT, SIDE, SIDE, SIDE);
    for (int i = 0; i < COUNT; i++) {
        const double *r = l->positions[i], *f = l->forces[i];
        text = test_text("%s%c %.17g %.17g %.17g %.17g %.17g %.17g %d %.17g\n", text,
                         'A' + type_of(i), r[0], r[1], r[2], f[0], f[1], f[2], i % 2 ? -1 : 1,
                         type_of(i) ? 2 * sqrt(0.5) * pow(0.88, 3) : 2);
    }
    return test_scratch_file("liquid.xyz", text);
}

static const char *forces_from(model m)
{
    return file_of(liquid_of(m));
}

static double distance(const liquid *a, const liquid *b)
{
    double sum = 0;
    for (int i = 0; i < COUNT; i++)
        for (int axis = 0; axis < 3; axis++)
            sum += pow(a->forces[i][axis] - (b ? b->forces[i][axis] : 0), 2);
    return sqrt(sum);
}

static model without_repulsion(model m)
{
    m.repulsion_cutoff = 0;
    return m;
}

Test(verify_dispersion, the_sum_over_images_passes_with_the_c_from_either_source)
{
    verify(0, forces_from(geometric()), WHOLE, "--tolerance=1e-6");
    const char *alone = forces_from(without_repulsion(geometric()));
    verify(0, alone, TYPES, "--tolerance=1e-6");
    verify(0, alone, "--set=power=6", "--charges=c", "--tolerance=1e-6");
}

Test(verify_dispersion, the_error_of_a_plain_cutoff_is_relative_to_the_dispersion_alone)
{
    model cut = geometric();
    cut.dispersion_cutoff = CUTOFF;
    const liquid *theirs = liquid_of(cut);
    const double error = distance(theirs, liquid_of(geometric())) /
                         distance(liquid_of(without_repulsion(geometric())), NULL);
    const json_t *result = verify(1, file_of(theirs), WHOLE, "--tolerance=1e-4");
    expect_near(number_at(result, "force_error.relative"), error, 1e-7, "the images left out");
    expect_cause(result, "plain cutoff", "near 2.5,");
}

Test(verify_dispersion, a_repulsion_that_is_not_as_stated_is_named)
{
    const char *whole = forces_from(geometric());
    expect_cause(verify(1, whole, TYPES), "repulsion", "Add --repulsion");
    expect_cause(verify(1, whole, "--set=power=6", "--charges=c"), "repulsion", "--lennard-jones");
    expect_cause(verify(1, whole, TYPES, "--repulsion=1.3"), "repulsion", "beyond 1.3");
    model shorter = geometric();
    shorter.repulsion_cutoff = 1.3;
    expect_cause(verify(1, forces_from(shorter), WHOLE), "repulsion", "short of 2.5");
    expect_cause(verify(1, forces_from(without_repulsion(geometric())), WHOLE), "no repulsion",
                 "leave --repulsion out");
}

static double number_in(const char *text, const char *after)
{
    const char *found = strstr(text, after);
    cr_assert(found, "no '%s' in %s", after, text);
    return strtod(found + strlen(after), NULL);
}

static void expect_fit(const json_t *result, const char *cause, const char *words,
                       pair_parameters right)
{
    expect_cause(result, cause, words);
    const char *text = fc_get_text(json_object_get(result, "explanation"), "text");
    const char *reason = "the fit leaves out the pairs beyond the cutoff";
    expect_near(number_in(text, "epsilon ") / right.epsilon, 1, 1e-2, reason);
    expect_near(number_in(text, "sigma ") / right.sigma, 1, 1e-3, reason);
}

Test(verify_dispersion, other_mixing_is_named)
{
    model m = geometric();
    m.pairs[1].sigma = 0.94;
    expect_cause(verify(1, forces_from(m), WHOLE), "mixing", "Lorentz-Berthelot");
    m.pairs[1] = (pair_parameters){1.5, 0.8};
    expect_fit(verify(1, forces_from(m), WHOLE), "mixing", "explicit cross term", m.pairs[1]);
}

Test(verify_dispersion, other_parameters_are_fitted)
{
    const char *file = forces_from(geometric());
#define WITH(types) verify(1, file, "--set=power=6", "--repulsion=2.5", "--lennard-jones", types)
    expect_fit(WITH("A:1:1,B:0.5:0.9"), "parameters", "the type B", geometric().pairs[2]);
    expect_cause(WITH("A:1:1.25,B:0.5:1.1"), "parameters", "0.8 times each sigma");
    expect_cause(WITH("A:4:1,B:2:0.88"), "factor", "0.25:");
    file = forces_from(without_repulsion(geometric()));
    expect_cause(verify(1, file, "--set=power=6", "--lennard-jones=A:4:1,B:2:0.88"), "factor",
                 "0.25:");
}

Test(verify_dispersion, bonds_of_one_length_are_not_taken_for_a_factor)
{
    model m = geometric();
    m.has_dimers = true;
    expect_cause(verify(1, forces_from(m), WHOLE), "exclusions", "--topology");
}

Test(verify_dispersion, charges_that_were_left_on_are_named)
{
    liquid *l = liquid_of(geometric());
    const fc_frame *coulomb = forces_of(
        test_text("system: {file: '%s'}\nmethod: {name: ewald, prefactor: 3}", file_of(l)));
    for (int i = 0; i < COUNT; i++)
        fc_add_scaled(l->forces[i], 1, coulomb->forces[i], l->forces[i]);
    expect_cause(verify(1, file_of(l), WHOLE), "other forces", "constant near 3.");
}

Test(verify_dispersion, epsilon_or_sigma_of_six_digits_gets_a_note)
{
    const char *dump = test_scratch_file(
        "two.dump", "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n"
                    "0 99\n0 99\n0 99\nITEM: ATOMS id type x y z fx fy fz\n"
                    "1 1 1 1 1 24 0 0\n2 1 2 1 1 -24 0 0\n");
    for (int rounded = 0; rounded < 2; rounded++) {
        const char *data = test_scratch_file(
            "two.data", test_text("\n2 atoms\n1 atom types\n0 99 xlo xhi\n0 99 ylo yhi\n"
                                  "0 99 zlo zhi\n\nPair Coeffs # lj/cut\n\n1 %s 1\n\n"
                                  "Atoms # atomic\n\n1 1 1 1 1\n2 1 2 1 1\n",
                                  rounded ? "1.00001" : "1"));
        const json_t *result = verify(0, dump, "--set=power=6", "--topology", data);
        const char *note = fc_get_text(result, "note");
        cr_expect_eq(note && strstr(note, "six digits"), rounded);
    }
}

static void expect_refused(test_outcome outcome, const char *words)
{
    cr_expect(outcome.exit_status == 2 && strstr(outcome.err, words), "not '%s': exit %d, %s",
              words, outcome.exit_status, outcome.err);
}

Test(verify_dispersion, what_cannot_be_judged_is_refused)
{
    const char *file = forces_from(geometric());
    expect_refused(test_program("verify", file, "--set=power=6", "--charges=c", "--repulsion=2.5"),
                   "the C alone");
    expect_refused(test_program("verify", file, WHOLE, "--set=part=reciprocal", "--set=alpha=1"),
                   "holds no repulsion");
    expect_refused(test_program("verify", file, TYPES, "--repulsion=1000"), "--repulsion 1000");
    expect_refused(test_program("verify", file, TYPES, "--slab=auto"), "no slab");
    const char *uncharged = test_scratch_file(
        "one.xyz", "1\nLattice=\"9 0 0 0 9 0 0 0 9\" Properties=pos:R:3:forces:R:3\n1 1 1 0 0 0\n");
    expect_refused(test_program("verify", uncharged, "--set=power=4"), "power 4 is unknown");
}

static const json_t *tuned_for(const char *file, const char *code, const char *types)
{
    return test_result_at(
        test_json_of(test_program("tune", file, "--json", "--backend=cpu", "--set=power=6",
                                  "--accuracy=1e-3", "--for", code, "--lennard-jones", types),
                     0),
        0);
}

static double number_after(const json_t *choice, const char *words)
{
    return number_in(fc_get_text(choice, "settings"), words);
}

Test(tune_dispersion, each_code_is_told_the_splitting_in_its_own_terms)
{
    const char *file = forces_from(geometric());
    const json_t *lammps = tuned_for(file, "lammps", "A:1:1,B:0.5:0.88");
    cr_expect_eq(number_after(lammps, "gewald/disp "), number_at(lammps, "method.alpha"));
    cr_expect_eq(number_after(lammps, "long off "), number_at(lammps, "method.cutoff"));
    cr_expect_null(json_object_get(lammps, "note"), "contacts were taken for bonds");

    const json_t *openmm = tuned_for(file, "openmm", "A:1:1,B:0.5:1");
    cr_expect_eq(number_after(openmm, "setLJPMEParameters("), number_at(openmm, "method.alpha"));

    /* The real part's share at the cutoff is the regularised incomplete gamma function. */
    const json_t *gromacs = tuned_for(file, "gromacs", "A:1:1,B:0.5:0.88");
    const double x = number_at(gromacs, "method.alpha") * number_after(gromacs, "rvdw = ");
    expect_near(number_after(gromacs, "ewald-rtol-lj = ") / gsl_sf_gamma_inc_Q(3, x * x), 1, 5e-4,
                "four digits");
}

Test(tune_dispersion, the_cutoff_holds_the_repulsion_too)
{
    const json_t *choice = tuned_for(forces_from(geometric()), "lammps", "A:1:1,B:0.5:0.88");
    model cut = geometric(), whole = geometric();
    cut.repulsion_cutoff = number_at(choice, "method.cutoff");
    whole.repulsion_cutoff = 2 * SIDE;
    cr_expect_leq(distance(liquid_of(cut), liquid_of(whole)),
                  0.5e-3 * distance(liquid_of(without_repulsion(whole)), NULL));
}

Test(tune_dispersion, a_cutoff_that_is_too_short_for_the_repulsion_is_pointed_out)
{
    const test_outcome outcome = test_program("tune", forces_from(geometric()), TYPES,
                                              "--accuracy=1e-5", "--for=lammps", "--set=cutoff=2");
    cr_expect(strstr(outcome.out, "cuts the r^-12 repulsion at 2,"), "%s", outcome.out);
}

Test(tune_dispersion, a_code_that_cannot_compute_this_sum_is_refused)
{
    const char *file = forces_from(geometric());
    expect_refused(test_program("tune", file, TYPES, "--accuracy=1e-3", "--for=openmm"),
                   "OpenMM has only arithmetic (Lorentz-Berthelot) mixing");
    expect_refused(test_program("tune", file, TYPES, "--accuracy=1e-3", "--for=hoomd"),
                   "no lines for power 6");
    expect_refused(test_program("tune", sample_path("triclinic.dump"), "--set=power=6",
                                "--lennard-jones=1:1", "--accuracy=1e-3", "--for=lammps"),
                   "no triclinic cells with power 6");
    tuned_for(file, "openmm", "A:1:1,B:0:0.88");
}
