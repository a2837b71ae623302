#include "formats/gromacs/molecules.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/gromacs/fields.h"

static const struct {
    const char *name;
    int atoms;
    const char *labels[3]; /* of its function's values */
} KINDS[FC_GMX_KINDS] = {
    [FC_GMX_LJ14] = {"LJ14", 2, {NULL}},
    [FC_GMX_LJC14_Q] = {"LJC14_Q", 2, {"fqq=", "qi=", "qj="}},
    [FC_GMX_LJC_NB] = {"LJC_NB", 2, {"qi=", "qj="}},
    [FC_GMX_VSITE1] = {"VSITE1", 2, {NULL}},
    [FC_GMX_VSITE2] = {"VSITE2", 3, {"a="}},
    [FC_GMX_VSITE2FD] = {"VSITE2FD", 3, {"a="}},
    [FC_GMX_VSITE3] = {"VSITE3", 4, {"a=", "b="}},
    [FC_GMX_VSITE3FD] = {"VSITE3FD", 4, {"a=", "b="}},
    [FC_GMX_VSITE3FAD] = {"VSITE3FAD", 4, {"a=", "b="}},
    [FC_GMX_VSITE3OUT] = {"VSITE3OUT", 4, {"a=", "b=", "c="}},
    [FC_GMX_VSITE4FD] = {"VSITE4FD", 5, {"a=", "b=", "c="}},
    [FC_GMX_VSITE4FDN] = {"VSITE4FDN", 5, {"a=", "b=", "c="}},
    [FC_GMX_VSITEN] = {"VSITEN", 2, {"n=", "a="}},
};

/* `items` is the address of a list's pointer. */
static fc_status append(void *items, size_t *count, size_t *room, const void *item, size_t size,
                        fc_error *err)
{
    char *array = NULL;
    memcpy((void *)&array, items, sizeof array);
    if (*count == *room) {
        if (!(array = reallocarray(array, 2 * *room + 4, size)))
            return fc_fail(err, FC_ERR_MEMORY, "no memory for the topology");
        *room = 2 * *room + 4;
        memcpy(items, (void *)&array, sizeof array);
    }
    memcpy(array + size * (*count)++, item, size);
    return FC_OK;
}

#define APPEND(list, item, err)                                                                    \
    append((void *)&(list).items, &(list).count, &(list).room, &(item), sizeof *(list).items, err)

typedef struct parser {
    fc_gmx_topology *topology;
    fc_gmx_molecule *molecule; /* whose lines these are */
    fc_system *named;
    int32_t excluding; /* the atom whose exclusions go on in the next line; -1 for none */
} parser;

/* The kind whose name starts the text, and ends at a comma or with it. */
static fc_gmx_kind kind_named(const char *text)
{
    const size_t length = strcspn(text, ",");
    for (fc_gmx_kind kind = FC_GMX_OTHER + 1; kind < FC_GMX_KINDS; kind++)
        if (strlen(KINDS[kind].name) == length && strncmp(text, KINDS[kind].name, length) == 0)
            return kind;
    return FC_GMX_OTHER;
}

/* Cuts out the text between the first two quotation marks. */
static const char *quoted_in(char *text)
{
    char *start = strchr(text, '"'), *end = start ? strchr(start + 1, '"') : NULL;
    if (!end)
        return "";
    *end = '\0';
    return start + 1;
}

/* Such as "functype[9]=VSITE2, a= 3.0e-01". One without values shares its line with the next. */
static fc_status read_functions(parser *p, const char *text, fc_error *err)
{
    fc_status status = FC_OK;
    for (; !status && (text = strstr(text, "]=")); text++) {
        if (!isupper((unsigned char)text[strlen("]=")]))
            continue; /* a value with an index, such as rbcA[0] */
        fc_gmx_function function = {.kind = kind_named(text + strlen("]="))};
        const char *const *labels = KINDS[function.kind].labels;
        for (int v = 0; v < 3 && labels[v] && !status; v++)
            status = fc_gmx_number(text, labels[v], &function.values[v], err);
        if (!status)
            status = APPEND(p->topology->functions, function, err);
    }
    return status;
}

static fc_status read_atom(parser *p, const char *text, fc_error *err)
{
    fc_gmx_atom atom = {.type = -1};
    double charge_b = 0, type = 0, type_b = 0;
    fc_status status = FC_OK;
    if ((status = fc_gmx_number(text, " q=", &atom.charge, err)) ||
        (status = fc_gmx_number(text, " qB=", &charge_b, err)) ||
        (status = fc_gmx_number(text, " m=", &atom.mass, err)) ||
        (status = fc_gmx_number(text, "{type=", &type, err)) ||
        (status = fc_gmx_number(text, " typeB=", &type_b, err)))
        return status;
    /* A soft core, which comes with a change of type, may soften the Coulomb force too. */
    atom.is_perturbed = atom.charge != charge_b || (type != type_b && atom.charge != 0);
    return APPEND(p->molecule->atoms, atom, err);
}

/* Such as type[0]={name="OW",nameB="OW"}. */
static fc_status read_type_name(parser *p, char *text, fc_error *err)
{
    int32_t atom = 0;
    const fc_status status = fc_gmx_index(text, "[", p->molecule->atoms.count, &atom, err);
    return status ? status
                  : fc_system_type(p->named, quoted_in(text), &p->molecule->atoms.items[atom].type,
                                   err);
}

/* Each pair is listed from both ends, and each atom with itself. */
static fc_status read_partners(parser *p, char *text, fc_error *err)
{
    fc_excluded_pair pair = {.i = p->excluding};
    fc_status status = FC_OK;
    while (!status &&
           !(status = fc_gmx_next_index(&text, p->molecule->atoms.count, &pair.j, err)) &&
           pair.j >= 0)
        if (pair.j > pair.i)
            status = APPEND(p->molecule->exclusions, pair, err);
    if (*text == '}')
        p->excluding = -1;
    return status;
}

/* Such as "excls[1][num=3]={0, 1, 2}", which may go on for some lines. */
static fc_status read_exclusions(parser *p, char *text, fc_error *err)
{
    char *list = strchr(text, '{');
    if (!list)
        return fc_fail(err, FC_ERR_INPUT, "'%.100s' lacks its list of atoms", text);
    const fc_status status = fc_gmx_index(text, "[", p->molecule->atoms.count, &p->excluding, err);
    return status ? status : read_partners(p, list + 1, err);
}

/* Such as "0 type=348 (LJ14)   0   7". */
static fc_status read_interaction(parser *p, char *text, fc_error *err)
{
    char *name = strchr(text, '('), *atoms = name ? strchr(name, ')') : NULL;
    if (!atoms)
        return fc_fail(err, FC_ERR_INPUT, "'%.100s' does not name its interaction", text);
    *atoms++ = '\0';
    const fc_gmx_kind kind = kind_named(++name);
    if (kind == FC_GMX_OTHER)
        return fc_after_words(name, "VSITE") ? fc_sites_refuse(name, err) : FC_OK;
    const bool is_between = p->molecule == &p->topology->between;
    const size_t limit = is_between ? (size_t)p->topology->atom_count : p->molecule->atoms.count;
    fc_gmx_interaction interaction = {.atom_count = KINDS[kind].atoms, .kind = kind};
    fc_status status = fc_gmx_index(text, "type=", INT32_MAX, &interaction.function, err);
    for (int a = 0; a < interaction.atom_count && !status; a++)
        if (!(status = fc_gmx_next_index(&atoms, limit, &interaction.atoms[a], err)) &&
            interaction.atoms[a] < 0)
            return fc_fail(err, FC_ERR_INPUT, "this %s lacks an atom", name);
    return status ? status : APPEND(p->molecule->interactions, interaction, err);
}

static fc_status start_molecule(parser *p, fc_error *err)
{
    const fc_gmx_molecule empty = {0};
    const fc_status status = APPEND(p->topology->molecules, empty, err);
    if (!status)
        p->molecule = &p->topology->molecules.items[p->topology->molecules.count - 1];
    return status;
}

static fc_status start_block(parser *p, const char *text, fc_error *err)
{
    fc_gmx_block block = {0};
    const fc_status status = fc_gmx_index(text, "=", INT32_MAX, &block.molecule, err);
    return status ? status : APPEND(p->topology->blocks, block, err);
}

static fc_status read_line(parser *p, char *text, fc_error *err)
{
    fc_gmx_topology *topology = p->topology;
    if (p->excluding >= 0)
        return read_partners(p, text, err);
    if (fc_after_words(text + strspn(text, "0123456789"), " type="))
        return read_interaction(p, text, err);
    if (fc_after_words(text, "functype["))
        return read_functions(p, text, err);
    if (fc_after_words(text, "atom[") && strstr(text, "]={type="))
        return read_atom(p, text, err);
    if (fc_after_words(text, "type["))
        return read_type_name(p, text, err);
    if (fc_after_words(text, "excls["))
        return read_exclusions(p, text, err);
    if (fc_after_words(text, "moltype ("))
        return start_molecule(p, err);
    if (fc_after_words(text, "moltype ="))
        return start_block(p, text, err);
    if (fc_after_words(text, "#molecules =") && topology->blocks.count > 0)
        return fc_gmx_index(text, "=", INT32_MAX,
                            &topology->blocks.items[topology->blocks.count - 1].copies, err);
    if (fc_after_words(text, "#atoms =") && topology->blocks.count == 0 &&
        topology->between.interactions.count == 0)
        return fc_gmx_index(text, "=", INT32_MAX, &topology->atom_count, err);
    if (fc_after_words(text, "fudgeQQ ="))
        return fc_gmx_number(text, "=", &topology->fudge_qq, err);
    if (fc_after_words(text, "name=\""))
        snprintf(p->molecule->name, sizeof p->molecule->name, "%s", quoted_in(text));
    return FC_OK;
}

static fc_status check_molecule(const fc_gmx_topology *topology, const fc_gmx_molecule *molecule,
                                fc_error *err)
{
    for (size_t a = 0; a < molecule->atoms.count; a++)
        if (molecule->atoms.items[a].type < 0)
            return fc_fail(err, FC_ERR_INPUT, "atom %zu of '%s' has no type", a + 1,
                           molecule->name);
    for (size_t n = 0; n < molecule->interactions.count; n++) {
        const fc_gmx_interaction *interaction = &molecule->interactions.items[n];
        if ((size_t)interaction->function >= topology->functions.count ||
            topology->functions.items[interaction->function].kind != interaction->kind)
            return fc_fail(err, FC_ERR_INPUT, "'%s' needs functype[%d] to be %s", molecule->name,
                           interaction->function, KINDS[interaction->kind].name);
    }
    return FC_OK;
}

static fc_status check_topology(const fc_gmx_topology *topology, fc_error *err)
{
    double atoms = 0;
    for (size_t b = 0; b < topology->blocks.count; b++) {
        const fc_gmx_block *block = &topology->blocks.items[b];
        if ((size_t)block->molecule >= topology->molecules.count ||
            topology->molecules.items[block->molecule].atoms.count == 0)
            return fc_fail(err, FC_ERR_INPUT, "molblock %zu has a moltype without atoms", b);
        atoms += block->copies * (double)topology->molecules.items[block->molecule].atoms.count;
    }
    if (atoms != topology->atom_count || atoms == 0)
        return fc_fail(err, FC_ERR_INPUT,
                       "the molecule blocks hold %.0f atoms, and #atoms is %d: save the text "
                       "without gmx dump's -sys and -nonr",
                       atoms, topology->atom_count);
    fc_status status = check_molecule(topology, &topology->between, err);
    for (size_t m = 0; m < topology->molecules.count && !status; m++)
        status = check_molecule(topology, &topology->molecules.items[m], err);
    return status;
}

fc_status fc_gmx_read_topology(fc_lines *lines, fc_gmx_topology *topology, fc_system *named,
                               fc_error *err)
{
    parser p = {
        .topology = topology, .molecule = &topology->between, .named = named, .excluding = -1};
    topology->fudge_qq = NAN;
    fc_status status = FC_OK;
    while (!(status = fc_gmx_next_line(lines, err)) && !fc_gmx_heads_table(lines->text, "box"))
        if ((status = read_line(&p, lines->text, err)))
            return fc_lines_blame(lines, err, status);
    if (status)
        return status;
    if (isnan(topology->fudge_qq))
        return fc_lines_fail(lines, err, "the topology before this line lacks fudgeQQ");
    if ((status = check_topology(topology, err)))
        return fc_lines_blame(lines, err, status);
    return fc_lines_expect(lines, topology->atom_count, "atoms", err);
}

static void free_molecule(fc_gmx_molecule *molecule)
{
    free(molecule->atoms.items);
    free(molecule->exclusions.items);
    free(molecule->interactions.items);
}

void fc_gmx_topology_free(fc_gmx_topology *topology)
{
    for (size_t m = 0; m < topology->molecules.count; m++)
        free_molecule(&topology->molecules.items[m]);
    free_molecule(&topology->between);
    free(topology->molecules.items);
    free(topology->functions.items);
    free(topology->blocks.items);
    *topology = (fc_gmx_topology){0};
}
