/* Recognises common kinds of file that no reader takes, so that a message can name the kind. */
#pragma once

#include <stdbool.h>

#include "core/status.h"

/* The bytes that every file of some kind starts with. They may include zeros. */
typedef struct fc_magic {
    const char *bytes;
    size_t length;
    size_t offset; /* how many bytes that vary come first */
} fc_magic;

#define FC_MAGIC_AT(offset, literal) {literal, sizeof(literal) - 1, offset}
#define FC_MAGIC(literal) FC_MAGIC_AT(0, literal)

static inline bool fc_has_magic(const void *head, size_t bytes, fc_magic magic)
{
    return magic.length > 0 && bytes >= magic.offset + magic.length &&
           memcmp((const char *)head + magic.offset, magic.bytes, magic.length) == 0;
}

/* The kind of file that starts with these bytes, after any gunzip; NULL if they could be text. */
const char *fc_foreign_binary(const unsigned char *head, size_t bytes);

/* The kind of file that has this among its first lines; NULL if the line is no sign of any. */
const char *fc_foreign_text(const char *text);

/* Whether the line is an atom in the fixed columns of a .gro file. */
bool fc_is_gro_atom(const char *line);
