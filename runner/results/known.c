#include "runner/results/known.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>

#include "core/status.h"
#include "formats/output.h"
#include "runner/results/text.h"

/* A failure may grow this much and stay known, as an error may in `compare`. */
static const double HEADROOM = 2;

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF", BOUND[] = " <= ", NOT_FINITE[] = " = nan";

typedef enum line_kind { REMARK, JOB, FAILURE } line_kind;

typedef struct fc_known_line {
    line_kind kind;
    char *text;    /* as it is written, without its end */
    char *pattern; /* for fnmatch */
    double most;   /* the largest value of a failure that is known; NaN if any is */
    bool only_if_not_finite;
} line;

/* ---- Lines ---- */

static void trim_end(char *text)
{
    for (size_t length = strlen(text); length > 0 && isspace((unsigned char)text[length - 1]);)
        text[--length] = '\0';
}

static void cut_comment(char *text)
{
    for (char *c = text; *c; c++)
        if (*c == '#' && (c == text || isspace((unsigned char)c[-1]))) {
            *c = '\0';
            break;
        }
    trim_end(text);
}

static fc_status cut_bound(line *failure, fc_error *err)
{
    char *last = strstr(failure->pattern, NOT_FINITE);
    failure->only_if_not_finite = last && strcmp(last, NOT_FINITE) == 0;
    if (failure->only_if_not_finite)
        *last = '\0';
    char *bound = strstr(failure->pattern, BOUND), *end = NULL;
    if (!bound)
        return FC_OK;
    const char *number = bound + strlen(BOUND);
    failure->most = strtod(number, &end);
    if (*end || !(failure->most >= 0))
        return fc_fail(err, FC_ERR_INPUT, "'%.80s' after <= is no size of a failure", number);
    *bound = '\0';
    trim_end(failure->pattern);
    return FC_OK;
}

static fc_status insert(fc_known_failures *known, size_t at, const char *text, fc_error *err)
{
    line *longer = realloc(known->list, (known->count + 1) * sizeof *longer);
    if (!longer)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for the known failures");
    known->list = longer;
    memmove(longer + at + 1, longer + at, (known->count++ - at) * sizeof *longer);
    const size_t indent = strspn(text, " \t");
    line *added = &longer[at];
    *added = (line){REMARK, strdup(text), strdup(text + indent), .most = (double)NAN};
    if (!added->text || !added->pattern)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for the known failures");
    cut_comment(added->pattern);
    if (*added->pattern)
        added->kind = indent ? FAILURE : JOB;
    return added->kind == FAILURE ? cut_bound(added, err) : FC_OK;
}

static void drop(fc_known_failures *known, size_t at)
{
    free(known->list[at].text);
    free(known->list[at].pattern);
    memmove(known->list + at, known->list + at + 1, (--known->count - at) * sizeof *known->list);
}

void fc_known_free(fc_known_failures *known)
{
    while (known->count > 0)
        drop(known, known->count - 1);
    free(known->list);
    *known = (fc_known_failures){0};
}

/* ---- The file ---- */

/* A job without failures would either hide every new one, or match none. */
static fc_status check_order(const char *path, const fc_known_failures *known, fc_error *err)
{
    const line *bare = NULL;
    bool has_job = false;
    FC_EACH (next, *known) {
        if (next->kind == FAILURE && !has_job)
            return fc_fail(err, FC_ERR_INPUT,
                           "%.200s:%td: an indented line is a failure, but no job stands above it",
                           path, next - known->list + 1);
        if (next->kind == JOB && bare)
            break;
        has_job |= next->kind == JOB;
        if (next->kind != REMARK)
            bare = next->kind == JOB ? next : NULL;
    }
    return bare ? fc_fail(err, FC_ERR_INPUT,
                          "%.200s:%td: '%.80s' needs the checks that fail on indented lines below "
                          "it, or * for any",
                          path, bare - known->list + 1, bare->pattern)
                : FC_OK;
}

static fc_status read_lines(FILE *file, fc_known_failures *known, fc_error *err)
{
    char *text = NULL;
    size_t room = 0;
    fc_status status = FC_OK;
    for (ssize_t length = 0; !status && (length = getline(&text, &room, file)) > 0;) {
        if (strlen(text) != (size_t)length) {
            status = fc_fail(err, FC_ERR_INPUT, "it is not text in UTF-8");
            break;
        }
        known->has_crlf |= strstr(text, "\r\n") != NULL;
        trim_end(text);
        const size_t mark = strlen(BYTE_ORDER_MARK);
        status = insert(known, known->count,
                        text + (strncmp(text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0), err);
    }
    free(text);
    return !status && ferror(file) ? fc_fail(err, FC_ERR_INPUT, "%s", strerror(errno)) : status;
}

fc_status fc_known_read(const char *path, bool may_be_absent, fc_known_failures *known,
                        fc_error *err)
{
    *known = (fc_known_failures){0};
    FILE *file = fopen(path, "re");
    if (!file && errno == ENOENT && may_be_absent)
        return insert(
            known, 0,
            "# Known failures for fieldcheck: each job, and below it the checks that fail.", err);
    if (!file)
        return fc_fail(err, FC_ERR_INPUT, "%.200s: %s%s", path, strerror(errno),
                       errno == ENOENT ? "; --update-known writes it from a run" : "");
    const fc_status status = read_lines(file, known, err);
    fclose(file);
    return status ? fc_fail_in(err, status, "%.200s:%zu", path, known->count ? known->count : 1)
                  : check_order(path, known, err);
}

fc_status fc_known_write(const char *path, const fc_known_failures *known, fc_error *err)
{
    FILE *file = NULL;
    const fc_status status = fc_file_create(path, &file, err);
    if (status)
        return status;
    FC_EACH (next, *known)
        fprintf(file, "%s%s", next->text, known->has_crlf ? "\r\n" : "\n");
    return fc_file_finish(path, file, err);
}

/* ---- What the list says of a result ---- */

/* The pattern for a text. With `any_numbers` it also matches after a line number has changed. */
static char *pattern_for(const char *text, bool any_numbers)
{
    char *pattern = fc_sprintf("%s", "");
    for (const char *c = text; *c; c++) {
        const bool is_inner_space = *c == ' ' && c > text && c[1];
        if (any_numbers && isdigit((unsigned char)*c)) {
            fc_append(&pattern, "", "*");
            c += strspn(c, "0123456789") - 1;
        } else if (iscntrl((unsigned char)*c) || (*c == ' ' && !is_inner_space)) {
            fc_append(&pattern, "", "?");
        } else {
            fc_append(&pattern, "", "%s%c", strchr("*?[\\#<", *c) ? "\\" : "", *c);
        }
    }
    return pattern;
}

/* The failed checks of a result. An error is one more, which is named by its message. */
static fc_checks failures_of(const fc_result *result)
{
    fc_checks failures = {0};
    FC_EACH (check, result->checks)
        if (check->verdict == FC_FAIL)
            fc_checks_add(&failures, check->kind, check->name, check->value, 0, "");
    if (result->status == FC_ERROR) {
        fc_auto_text *name = fc_sprintf("error: %s", fc_or_empty(result->message));
        fc_checks_add(&failures, FC_CHECK_OUTPUT, name, (double)NAN, 0, "");
    }
    return failures;
}

static bool covers(const line *listed, const fc_check *failure)
{
    return fnmatch(listed->pattern, failure->name, 0) == 0 &&
           !(listed->only_if_not_finite && isfinite(failure->value)) &&
           (isnan(listed->most) || failure->value <= listed->most);
}

/* `failure` may be NULL, for any. */
static bool is_listed(const fc_known_failures *known, const char *job, const fc_check *failure)
{
    bool is_for_job = false;
    FC_EACH (next, *known) {
        if (next->kind == JOB)
            is_for_job = fnmatch(next->pattern, job, 0) == 0;
        else if (next->kind == FAILURE && is_for_job && (!failure || covers(next, failure)))
            return true;
    }
    return false;
}

/* The line that names this job and no other; known->count if there is none. */
static size_t line_of(const fc_known_failures *known, const char *job)
{
    fc_auto_text *pattern = pattern_for(job, false);
    FC_EACH (next, *known)
        if (next->kind == JOB && strcmp(next->pattern, pattern) == 0)
            return (size_t)(next - known->list);
    return known->count;
}

/* The names of the result's failures that are not listed; NULL if there are none. */
static char *unlisted(const fc_known_failures *known, const char *job, const fc_result *result)
{
    fc_checks failures = failures_of(result);
    char *names = failures.spare.name ? fc_sprintf("%s", failures.spare.name) : NULL;
    FC_EACH (failure, failures)
        if (!is_listed(known, job, failure))
            fc_append(&names, "; ", "%s", failure->name);
    fc_checks_free(&failures);
    return names;
}

void fc_known_mark(const fc_known_failures *known, const char *job, json_t *stored)
{
    json_object_del(stored, "known"); /* a result that is resumed may have met another list */
    json_object_del(stored, "not_listed");
    if (!is_listed(known, job, NULL))
        return;
    fc_auto_result result = fc_result_from_json(stored);
    fc_auto_text *news = unlisted(known, job, &result);
    if (fc_is_failure(result.status)) {
        fc_set_text(stored, "known", fc_known_names[news ? FC_FAILS_ANEW : FC_FAILS_AS_LISTED]);
        fc_set_text(stored, "not_listed", news);
    } else if (result.status == FC_PASS && line_of(known, job) < known->count) {
        fc_set_text(stored, "known", fc_known_names[FC_PASSES_NOW]);
    }
}

/* ---- Updating ---- */

/* Comments stay, since they may also be about the jobs that follow. */
static void drop_failures(fc_known_failures *known, size_t job_line)
{
    for (size_t at = job_line + 1; at < known->count && known->list[at].kind != JOB;)
        if (known->list[at].kind == FAILURE)
            drop(known, at);
        else
            at++;
}

static fc_status list_failures(fc_known_failures *known, size_t job_line, const fc_result *result,
                               fc_error *err)
{
    fc_checks failures = failures_of(result);
    fc_status status = FC_OK;
    for (size_t f = 0; f < failures.count && !status; f++) {
        const fc_check *failure = &failures.list[f];
        fc_auto_text *pattern = pattern_for(failure->name, result->status == FC_ERROR);
        fc_auto_text *text = fc_sprintf("    %s", pattern);
        if (isfinite(HEADROOM * failure->value) && failure->value >= 0)
            fc_append(&text, BOUND, "%.2g", HEADROOM * failure->value);
        else if (!isfinite(failure->value) && result->status == FC_FAIL)
            fc_append(&text, "", "%s", NOT_FINITE);
        status = insert(known, job_line + 1 + f, text, err);
    }
    fc_checks_free(&failures);
    return status;
}

fc_status fc_known_update(fc_known_failures *known, const char *job, const json_t *stored,
                          fc_error *err)
{
    fc_auto_result result = fc_result_from_json(stored);
    const size_t at = line_of(known, job);
    if (result.status == FC_PASS && at < known->count) {
        drop_failures(known, at);
        drop(known, at);
    }
    fc_auto_text *news = unlisted(known, job, &result);
    if (!fc_is_failure(result.status) || !news)
        return FC_OK;
    fc_auto_text *pattern = pattern_for(job, false);
    const fc_status status = at < known->count ? FC_OK : insert(known, at, pattern, err);
    drop_failures(known, at);
    return status ? status : list_failures(known, at, &result, err);
}
