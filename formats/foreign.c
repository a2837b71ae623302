#include "formats/foreign.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

const char *fc_foreign_binary(const unsigned char *head, size_t bytes)
{
    static const struct {
        fc_magic magic;
        const char *kind;
    } KINDS[] = {
        {FC_MAGIC("BZh"), "compressed with bzip2; unpack it with bunzip2"},
        {FC_MAGIC("\xFD\x37zXZ"), "compressed with xz; unpack it with unxz"},
        {FC_MAGIC("\x28\xB5\x2F\xFD"), "compressed with zstd; unpack it with unzstd"},
        {FC_MAGIC("PK\3\4"), "a zip archive, as .xlsx and .npz files are"},
        {FC_MAGIC("\x89HDF"), "gzipped HDF5; unpack it with gunzip"},
        {FC_MAGIC("\xDF\x65\xDF\x65"), "gzipped GSD; unpack it with gunzip"},
        {FC_MAGIC_AT(8, "VERSION "), "a gzipped .tpr; unpack it with gunzip"},
        {FC_MAGIC("\0\0\x07\xC9"), "a gzipped .trr; unpack it with gunzip"},
        {FC_MAGIC("\0\0\x07\xCB"), "a gzipped .xtc; unpack it with gunzip"},
        {FC_MAGIC("\xFF\xFE"), "UTF-16 text; save it as UTF-8"},
        {FC_MAGIC("\xFE\xFF"), "UTF-16 text; save it as UTF-8"},
        {FC_MAGIC("\x93NUMPY"), "a binary NumPy array; save it with savetxt"},
        {FC_MAGIC("LammpS Restart"), "a binary LAMMPS restart file; convert it with write_data"},
    };
    for (size_t k = 0; k < sizeof KINDS / sizeof *KINDS; k++)
        if (fc_has_magic(head, bytes, KINDS[k].magic))
            return KINDS[k].kind;
    return memchr(head, 0, bytes) ? "a binary file of another format" : NULL;
}

/* %5d%-5s%5s%5d%8.3f%8.3f%8.3f, or with more decimals. */
bool fc_is_gro_atom(const char *line)
{
    return strlen(line) >= 44 && isdigit((unsigned char)line[4]) &&
           isdigit((unsigned char)line[19]) && strcspn(line, ".") == 24;
}

/* Such as "[ moleculetype ]". */
static bool is_top_directive(const char *text)
{
    int end = 0;
    return sscanf(text, "[ %*[a-z_] ]%n", &end) == 0 && end > 0;
}

const char *fc_foreign_text(const char *text)
{
    static const char *const STARTS[][2] = {
        {"%FLAG ", "an AMBER topology (.prmtop)"},
        {"#include \"", "a GROMACS topology (.top or .itp)"},
        {"ATOM  ", "a PDB or PQR file"},
        {"HETATM", "a PDB or PQR file"},
        {"@<TRIPOS>", "a MOL2 file"},
        {"_cell_length_a", "a CIF file"},
        {"_atom_site", "a CIF file"},
    };
    for (size_t s = 0; s < sizeof STARTS / sizeof *STARTS; s++)
        if (strncmp(text, STARTS[s][0], strlen(STARTS[s][0])) == 0)
            return STARTS[s][1];
    if (strstr(text, " !NTITLE") || strstr(text, " !NATOM"))
        return "a CHARMM or NAMD topology (.psf)";
    if (strcmp(text, "Coords") == 0 || strcmp(text, "Types") == 0)
        return "a LAMMPS molecule file, without a box";
    return is_top_directive(text) ? "a GROMACS topology (.top or .itp)" : NULL;
}
