#include "tests/support/paths.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/memory.h"

static const char SCRATCH_ROOT[] = "FIELDCHECK_TEST_SCRATCH";

static char *own_folder(void)
{
    char *path = test_alloc(PATH_MAX, 1);
    cr_assert(readlink("/proc/self/exe", path, PATH_MAX - 1) > 0, "cannot find the test program");
    return dirname(path);
}

const char *test_root_path(const char *relative)
{
    return test_text("%s/%s", dirname(own_folder()), relative);
}

const char *test_program_path(void)
{
    return test_text("%s/fieldcheck", own_folder());
}

const char *test_external_path(const char *relative)
{
    const char *folder = getenv("FIELDCHECK_DATA");
    if (!folder || !*folder)
        cr_skip_test("set FIELDCHECK_DATA to a folder that holds %s", relative);
    return test_text("%s/%s", folder, relative);
}

const char *const *test_glob(const char *pattern)
{
    glob_t found;
    cr_assert(glob(pattern, 0, NULL, &found) == 0, "no file matches %s", pattern);
    const char **paths = (const char **)test_alloc(found.gl_pathc + 1, sizeof *paths);
    for (size_t i = 0; i < found.gl_pathc; i++)
        paths[i] = test_text("%s", found.gl_pathv[i]);
    globfree(&found);
    return paths;
}

const char *test_scratch_path(const char *name)
{
    static const char *folder;
    if (!folder)
        folder = mkdtemp(test_text("%s/XXXXXX", getenv(SCRATCH_ROOT)));
    cr_assert(folder, "cannot make a scratch folder");
    return test_text("%s/%s", folder, name);
}

const char *test_scratch_file(const char *name, const char *text)
{
    const char *path = test_scratch_path(name);
    FILE *file = fopen(path, "w");
    const bool written = file && fputs(text, file) >= 0;
    const bool closed = file && fclose(file) == 0;
    cr_assert(written && closed, "cannot write %s", path);
    return path;
}

char *test_read_file(const char *path)
{
    struct stat about;
    cr_assert(stat(path, &about) == 0, "%s is missing", path);
    const size_t size = (size_t)about.st_size;
    char *text = test_alloc(size + 1, 1);
    FILE *file = fopen(path, "r");
    const bool complete = file && fread(text, 1, size, file) == size;
    if (file)
        fclose(file);
    cr_assert(complete, "cannot read %s", path);
    return text;
}

bool test_scratch_begin(void)
{
    const char *temporary = getenv("TMPDIR");
    char *root = test_text("%s/fieldcheck-tests-XXXXXX", temporary ? temporary : "/tmp");
    unsetenv(SCRATCH_ROOT);
    if (mkdtemp(root))
        return setenv(SCRATCH_ROOT, root, 1) == 0;
    perror(root);
    return false;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *where)
{
    (void)about, (void)kind, (void)where;
    return remove(path);
}

void test_scratch_end(void)
{
    const char *root = getenv(SCRATCH_ROOT);
    if (root)
        nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
