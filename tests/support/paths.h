/* Where tests find and put files. The strings last as long as the test. */
#pragma once

#include <stdbool.h>

/* A file of the repository or bundle, such as "cases/data/coulomb/ewald_cubic.xyz". */
const char *test_root_path(const char *relative);

/* The fieldcheck program, which lies beside the test program. */
const char *test_program_path(void);

/* A file under $FIELDCHECK_DATA, such as "published/nist_spce_cubic1.xyz". Skips the test if that
 * is not set. */
const char *test_external_path(const char *relative);

/* The files that match a wildcard path, sorted and NULL-terminated. None is a failure. */
const char *const *test_glob(const char *pattern);

/* A path in this test's own folder, which starts empty and is removed after the run. */
const char *test_scratch_path(const char *name);

/* Writes a scratch file and returns its path. */
const char *test_scratch_file(const char *name, const char *text);

/* The whole of a text file. */
char *test_read_file(const char *path);

/* For main: these make and remove the folder that holds every test's own. */
bool test_scratch_begin(void);
void test_scratch_end(void);
