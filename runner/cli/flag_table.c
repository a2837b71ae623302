/* Every command and every flag. */
#include "core/params.h"
#include "core/solver.h"
#include "formats/lammps_styles.h"
#include "formats/topology.h"
#include "runner/cli/flags.h"
#include "runner/systems/mixing.h"
#include "runner/tune/tuner.h"

const fc_command_usage fc_commands[] = {
    {"run", "[CASE or DIR]...", "every check on every back end; by default the bundled cases"},
    {"bench", "[CASE or DIR]...", "times by stage, each beside its measured error"},
    {"eval", "CASE or FILE", "one evaluation and its error; by default on the cpu, in double"},
    {"verify", "FILE", "another program's forces against the exact sum"},
    {"tune", "FILE [--accuracy X]", "the fastest settings whose measured error meets X"},
    {"compare", "OLD.json NEW.json", "regressions in verdicts, errors and times"},
    {"plot", "RESULTS.json...", "figures, report.html and results.csv; needs --out"},
    {"list", "[CASE or DIR]...", "methods, their parameters, and cases"},
    {"info", "", "this build and this machine"},
    {0},
};

static void print_methods(const fc_registry *registry)
{
    for (const char *const *name = registry->names; *name; name++)
        puts(*name);
}

static void print_families(const fc_registry *registry)
{
    for (const fc_family *const *family = registry->families; *family; family++)
        puts((*family)->name);
}

static void print_codes(const fc_registry *registry)
{
    for (const fc_family *const *family = registry->families; *family; family++)
        for (const char *const *code = (*family)->tunable ? (*family)->tunable->codes : NULL;
             code && *code; code++)
            puts(*code);
}

static void print_atom_styles(const fc_registry *registry)
{
    (void)registry;
    for (const fc_atom_style *style = fc_atom_styles; style->name; style++)
        puts(style->name);
}

enum {
    RUN = 1 << FC_RUN,
    EVAL = 1 << FC_EVAL,
    VERIFY = 1 << FC_VERIFY,
    TUNE = 1 << FC_TUNE,
    COMPARE = 1 << FC_COMPARE,
    PLOT = 1 << FC_PLOT,
    LIST = 1 << FC_LIST,
    INFO = 1 << FC_INFO,
    SUITES = RUN | 1 << FC_BENCH,
    FILES = EVAL | VERIFY | TUNE,
    JOBS = SUITES | FILES
};

#define IN(type, field) .kind = FC_FLAG_##type, .place = offsetof(fc_options, field)
#define OF_FILE(type, field) FILES, IN(type, subject.field), .describes_file = true

// clang-format off
const fc_flag fc_flags[] = {
    {"backend", "cpu|gpu|FILE.so|FILE.py", "only this back end; verify takes no plugin",
     JOBS | LIST, IN(TEXT, backend), .choices = fc_backend_names},
    {"precision", "NAME", "only this one of double, single and mixed",
     JOBS, IN(CHOICE, precision), .choices = fc_precision_names},
    {"set", "KEY=VALUE", "override a parameter, skipping points it makes invalid; may be repeated",
     JOBS | LIST, IN(REPEATED, overrides)},
    {"out", "PATH, -o PATH", "a folder for results and their page; for eval, an XYZ file",
     JOBS | COMPARE | PLOT, IN(TEXT, out)},
    {"json", "", "print only JSON", JOBS | COMPARE | PLOT | LIST | INFO, IN(SWITCH, json)},
    {"require-gpu", "", "fail, rather than skip, without a GPU",
     JOBS | INFO, IN(SWITCH, require_gpu)},
    {"device", "N", "the CUDA device (0)", JOBS | INFO, IN(WHOLE, device), .most = 1023},
    {"timeout", "SECONDS", "the time limit of one job (600), or of verify or tune",
     JOBS, IN(POSITIVE, timeout_s), .most = INFINITY},
    {"name", "LIST", "only the cases of these names; wildcards match",
     SUITES | LIST, IN(LIST, filter.names)},
    {"family", "LIST", "only the cases of these families",
     SUITES | LIST, IN(LIST, filter.families), .print_choices = print_families},
    {"tag", "LIST", "only the cases with one of these tags", SUITES | LIST, IN(LIST, filter.tags)},
    {"point", "N", "only this point of each sweep, counted from 0",
     SUITES | EVAL, IN(WHOLE, filter.index), .most = 1e6},
    {"junit", "FILE", "also save the results as JUnit XML", SUITES, IN(TEXT, junit)},
    {"resume", "", "keep the results in --out, and run only what is missing",
     SUITES, IN(SWITCH, resume)},
    {"known-failures", "FILE", "the failures that are known, and do not fail the run",
     SUITES, IN(TEXT, known_failures)},
    {"update-known", "", "write this run's failures to that file, and drop what now passes",
     SUITES, IN(SWITCH, update_known)},
    {"random", "N", "N drawn cases; a failure is shrunk and saved",
     RUN, IN(WHOLE, random), .most = 1e5},
    {"seed", "S", "the seed of the drawn cases", RUN, IN(WHOLE, seed), .most = 1e11},
    {"export", "NAME=FILE", "save an intermediate, such as density or coefficients",
     EVAL, IN(REPEATED, exports)},
    {"tolerance", "X", "the largest rms error that passes: relative (1e-3), or as lammps:1e-4",
     VERIFY, IN(ACCURACY, tolerance)},
    {"accuracy", "X", "the rms error to reach: relative, or as lammps:1e-5; by default the run's",
     TUNE, IN(ACCURACY, accuracy)},
    {"for", "CODE", "lammps, gromacs, openmm, hoomd, espresso or fieldcheck; by default the run's",
     TUNE, IN(TEXT, code), .print_choices = print_codes},
    {"free-cutoff", "", "also search a cutoff that Lennard-Jones shares, as in GROMACS and OpenMM",
     TUNE, IN(SWITCH, free_cutoff)},
    {"lammps-include", "", "print only the path of the file to include in a LAMMPS input",
     INFO, IN(SWITCH, lammps_include)},
    {"error-factor", "X", "how far a force error may grow (2)",
     COMPARE, IN(POSITIVE, error_factor)},
    {"slowdown-percent", "X", "how far a time may grow, if beyond its noise (10)",
     COMPARE, IN(POSITIVE, slowdown_percent)},
    {"markdown", "", "a table for a pull request", COMPARE, IN(SWITCH, markdown)},
    {"format", "svg,png,pdf", "the figures' formats",
     PLOT, IN(TEXT, figure_formats), .choices = FC_WORDS("svg", "png", "pdf")},

    {"units", "NAME", "real, metal, lj, si, gromacs, amber, reduced and LAMMPS's others",
     OF_FILE(TEXT, system), .key = "units", .choices = fc_unit_names},
    {"topology", "FILE", "bonds, charges and more, from a LAMMPS data, GSD or .tpr file",
     OF_FILE(TEXT, topology)},
    {"minus", "FILE", "subtract the forces of the same frames, computed without charges",
     OF_FILE(TEXT, minus)},
    {"log", "FILE", "LAMMPS's log: the run's settings, units, special_bonds and TIP4P",
     OF_FILE(TEXT, log)},
    {"tip4p", "O,H,QDIST,R0,THETA0", "LAMMPS's four-site water: two types and the geometry",
     OF_FILE(TEXT, system), .key = "tip4p"},
    {"special-bonds", "A,B,C", "the share of their force that 1-2, 1-3 and 1-4 pairs keep",
     OF_FILE(TEXT, bond_scales)},
    {"exclude", "LIST", "GSD: also exclude constraint, body, angle, dihedral, special_pair",
     OF_FILE(LIST, system), .key = "exclude", .choices = fc_link_names},
    {"lennard-jones", "LIST", "with power 6: TYPE:EPSILON:SIGMA for each type, or EPSILON:SIGMA",
     OF_FILE(LIST, system), .key = "lennard_jones"},
    {"mixing", "RULE", "with power 6: the mixing rule, which must be geometric",
     OF_FILE(TEXT, system), .key = "mixing", .choices = fc_mixing_names},
    {"repulsion", "CUTOFF", "with power 6: subtract the r^-12 force, which was cut here",
     OF_FILE(TEXT, system), .key = "repulsion"},
    {"slab", "auto|FACTOR", "a slab's padding along z; auto is the least that is accurate",
     OF_FILE(TEXT, method), .key = "slab", .choices = FC_WORDS("auto")},
    {"method", "NAME", "the force, if it is not Coulomb",
     OF_FILE(TEXT, method), .key = "name", .print_choices = print_methods},
    {"case", "CASE", "a case whose method is that force", OF_FILE(TEXT, force_case)},
    {"frame", "N", "only this frame, counted from 0", OF_FILE(TEXT, system), .key = "frame"},
    {"all", "", "take the exact sum on all particles, not on a sample",
     VERIFY | TUNE, IN(SWITCH, all), .describes_file = true},
    {"format", "NAME", "the file's format, if that is ambiguous",
     OF_FILE(TEXT, system), .key = "format", .choices = fc_format_names},
    {"atom-style", "NAME", "of a LAMMPS data file, as in full or \"hybrid bond charge\"",
     OF_FILE(TEXT, system), .key = "atom_style", .print_choices = print_atom_styles},
    {"columns", "LIST", "what the columns of a table hold",
     OF_FILE(TEXT, system), .key = "columns"},
    {"forces", "NAME", "which of the file's arrays holds the forces",
     OF_FILE(TEXT, system), .key = "forces"},
    {"charges", "NAME", "which of the file's columns holds the charges, or with power 6 the C",
     OF_FILE(TEXT, system), .key = "charges"},
    {0},
};
// clang-format on
