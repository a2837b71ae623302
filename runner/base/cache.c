#include "runner/base/cache.h"

#include <stdlib.h>

#include "core/cancel.h"
#include "core/status.h"

/* Each entry counts as this much more, which keeps the list short enough to search in order. */
enum { ENTRY_BYTES = 1 << 20 };

typedef struct fc_cache_entry {
    struct fc_cache_entry *older;
    const fc_cached_type *type;
    json_t *key;
    size_t bytes;
    max_align_t item[];
} entry;

static void free_entry(entry *e)
{
    if (e->type->release)
        e->type->release(e->item);
    json_decref(e->key);
    free(e);
}

static entry *take(fc_cache *cache, const fc_cached_type *type, const json_t *key)
{
    for (entry **link = &cache->newest; *link; link = &(*link)->older) {
        entry *e = *link;
        if (e->type == type && json_equal(e->key, key)) {
            *link = e->older;
            return e;
        }
    }
    return NULL;
}

fc_status fc_cache_get(fc_cache *cache, const fc_cached_type *type, json_t *key,
                       const void *request, const void **item, fc_error *err)
{
    entry *e = take(cache, type, key);
    if (e) {
        json_decref(key);
    } else {
        e = calloc(1, sizeof *e + type->size);
        if (!e) {
            json_decref(key);
            return fc_fail(err, FC_ERR_MEMORY, "no memory for a cache entry");
        }
        e->type = type;
        e->key = key;
        fc_status status = type->make(cache, request, e->item, &e->bytes, err);
        if (status || (status = fc_check_cancelled(err))) {
            free_entry(e);
            return status;
        }
    }
    e->older = cache->newest;
    cache->newest = e;
    *item = e->item;
    return FC_OK;
}

void fc_cache_trim(fc_cache *cache, size_t bytes)
{
    for (entry **link = &cache->newest; *link;) {
        entry *e = *link;
        if (e->bytes + ENTRY_BYTES <= bytes) {
            bytes -= e->bytes + ENTRY_BYTES;
            link = &e->older;
        } else {
            *link = e->older;
            free_entry(e);
        }
    }
}

void fc_cache_free(fc_cache *cache)
{
    fc_cache_trim(cache, 0);
}
