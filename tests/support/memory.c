#include "tests/support/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct block {
    struct block *next;
    max_align_t data[];
} block;

/* What is reachable from here is no leak. Volatile, or the unread list would be optimised away. */
static block *volatile blocks;

void *test_alloc(size_t count, size_t size)
{
    block *fresh = calloc(1, sizeof *fresh + count * size);
    if (!fresh)
        abort();
    fresh->next = blocks;
    blocks = fresh;
    return fresh->data;
}

char *test_text(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    va_end(args);
    char *text = test_alloc(size, 1);
    va_start(args, format);
    vsnprintf(text, size, format, args);
    va_end(args);
    return text;
}
