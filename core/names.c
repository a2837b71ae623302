#include "core/names.h"

#include <ctype.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "core/status.h"

int fc_names_count(const char *const *names)
{
    int count = 0;
    while (names && names[count])
        count++;
    return count;
}

int fc_names_find(const char *const *names, const char *name)
{
    for (int i = 0; names && names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}

void fc_names_join(const char *const *names, char *text, size_t size)
{
    text[0] = '\0';
    for (int i = 0; names && names[i]; i++) {
        const size_t used = strlen(text);
        snprintf(text + used, size - used, "%s%s", i ? ", " : "", names[i]);
    }
}

/* Edits that turn the typed word into the name, ignoring case; swapping neighbours is one edit. */
static int edit_distance(const char *typed, const char *name)
{
    enum { LONGEST = 40 };
    const int rows = (int)strnlen(typed, LONGEST), columns = (int)strnlen(name, LONGEST);
    int cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int best = cost[i - 1][j - 1] + (tolower((unsigned char)typed[i - 1]) != name[j - 1]);
            best = cost[i - 1][j] < best ? cost[i - 1][j] + 1 : best;
            best = cost[i][j - 1] < best ? cost[i][j - 1] + 1 : best;
            if (i > 1 && j > 1 && typed[i - 1] == name[j - 2] && typed[i - 2] == name[j - 1] &&
                cost[i - 2][j - 2] < best)
                best = cost[i - 2][j - 2] + 1;
            cost[i][j] = best;
        }
    return cost[rows][columns];
}

fc_status fc_names_reject(const char *const *names, const char *kind, const char *name,
                          fc_error *err)
{
    const char *nearest = "";
    int least = INT_MAX;
    for (int i = 0; names && names[i]; i++) {
        const size_t length = strlen(name);
        const bool is_within = strncmp(names[i], name, length) == 0 && names[i][length] == '.';
        const int distance = is_within ? 0 : edit_distance(name, names[i]);
        if (distance < least) {
            least = distance;
            nearest = names[i];
        }
    }
    char all[384];
    fc_names_join(names, all, sizeof all);
    return fc_fail(err, FC_ERR_INPUT, "unknown %s '%.80s'; did you mean '%s'? (valid: %s)", kind,
                   name, nearest, all);
}
