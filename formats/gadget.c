/* Snapshots in Gadget's HDF5 layout: a Header, and a group PartTypeK for each type. */
#include "formats/reader.h"

#ifdef FC_WITH_HDF5

#include <errno.h>
#include <float.h>
#include <hdf5.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "formats/columns.h"

enum { MOST_KINDS = 16, MOST_PIECES = 1 << 16, MOST_DEFLATION = 1032 };

/* The trial read's limit of CPU time. It grows with the first file's size, and allows for a
 * snapshot in a thousand such files. */
enum { SCOUT_SECONDS = 4, SCOUT_BYTES_PER_SECOND = 100000 };

/* Two passes over a snapshot's files: one counts, and the next reads. */
typedef struct snapshot {
    fc_frame *frame;
    bool reading;
    size_t count;
    bool lacks_ids, lacks_accelerations;
    /* The rest describe the file that is being read. */
    const char *path;
    hid_t file;
    double bytes, mass_table[MOST_KINDS], announced[MOST_KINDS];
} snapshot;

/* Leaves `values` alone if the header has no such attribute of up to `most` numbers. */
static void read_attribute(hid_t file, const char *name, double *values, hssize_t most)
{
    const hid_t attribute = H5Aopen_by_name(file, "Header", name, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t space = H5Aget_space(attribute);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    if (count >= 1 && count <= most)
        H5Aread(attribute, H5T_NATIVE_DOUBLE, values);
    H5Sclose(space);
    H5Aclose(attribute);
}

typedef struct dataset {
    char name[64];
    hid_t id; /* negative if there is none */
    hsize_t rows, columns;
    int bits;
    bool is_unsigned;
} dataset;

static dataset open_dataset(const snapshot *s, int kind, const char *name)
{
    dataset set = {.columns = 0};
    snprintf(set.name, sizeof set.name, "PartType%d/%s", kind, name);
    set.id = H5Dopen2(s->file, set.name, H5P_DEFAULT);
    const hid_t space = H5Dget_space(set.id), type = H5Dget_type(set.id);
    const int rank = H5Sget_simple_extent_ndims(space);
    hsize_t extent[2] = {0, 1};
    if ((rank == 1 || rank == 2) && H5Sget_simple_extent_dims(space, extent, NULL) == rank) {
        set.rows = extent[0];
        set.columns = extent[1];
    }
    set.bits = H5Tget_size(type) == sizeof(float) ? FLT_MANT_DIG : DBL_MANT_DIG;
    set.is_unsigned = H5Tget_sign(type) == H5T_SGN_NONE;
    H5Tclose(type);
    H5Sclose(space);
    return set;
}

/* Opens the dataset under the first of `names` (NULL-terminated) that the group has. */
static dataset open_any(const snapshot *s, int kind, const char *const *names)
{
    const dataset first = open_dataset(s, kind, names[0]);
    for (const char *const *name = names + 1; first.id < 0 && *name; name++) {
        const dataset other = open_dataset(s, kind, *name);
        if (other.id >= 0)
            return other;
    }
    return first;
}

/* SWIFT ties the pieces of a snapshot together with virtual datasets, and libhdf5 reads zeros for a
 * piece that is missing. */
static fc_status check_sources(snapshot *s, const dataset *set, fc_error *err)
{
    const hid_t settings = H5Dget_create_plist(set->id);
    size_t count = 0;
    if (H5Pget_layout(settings) == H5D_VIRTUAL)
        H5Pget_virtual_count(settings, &count);
    const char *slash = strrchr(s->path, '/');
    fc_status status = FC_OK;
    for (size_t n = 0; n < count && !status; n++) {
        char name[PATH_MAX / 2] = "", path[PATH_MAX];
        H5Pget_virtual_filename(settings, n, name, sizeof name);
        snprintf(path, sizeof path, "%.*s%s",
                 slash && *name != '/' ? (int)(slash + 1 - s->path) : 0, s->path, name);
        struct stat about;
        if (stat(path, &about) == 0)
            s->bytes += (double)about.st_size;
        else
            status =
                fc_fail(err, FC_ERR_INPUT, "%s lies in %.200s, which is missing", set->name, path);
    }
    H5Pclose(settings);
    return status;
}

static fc_status read_dataset(const dataset *set, size_t rows, size_t columns, hid_t type,
                              void *values, fc_error *err)
{
    if (set->rows != rows || set->columns != columns)
        return fc_fail(err, FC_ERR_INPUT, "%s is %.0f x %.0f, but must be %zu x %zu", set->name,
                       (double)set->rows, (double)set->columns, rows, columns);
    if (H5Dread(set->id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) < 0)
        return fc_fail(err, FC_ERR_INPUT, "cannot read %s: it is damaged, or needs a filter",
                       set->name);
    for (size_t i = 0; type == H5T_NATIVE_DOUBLE && i < rows * columns; i++)
        if (!isfinite(((const double *)values)[i]))
            return fc_fail(err, FC_ERR_INPUT, "%s is not finite in row %zu", set->name,
                           i / columns);
    return FC_OK;
}

enum { COORDINATES, MASSES, IDS, ACCELERATIONS, DATASETS };

/* SWIFT's black holes pull with their DynamicalMasses, and EAGLE writes Mass. */
static const char *const DATASET_NAMES[DATASETS][4] = {{"Coordinates"},
                                                       {"Masses", "DynamicalMasses", "Mass"},
                                                       {"ParticleIDs"},
                                                       {"Acceleration", "Accelerations"}};

static fc_status read_particles(snapshot *s, int kind, const dataset sets[DATASETS], fc_error *err)
{
    fc_frame *frame = s->frame;
    fc_system *system = &frame->system;
    const size_t first = s->count, rows = sets[COORDINATES].rows;
    if (rows > system->count - first)
        return fc_fail(err, FC_ERR_INPUT, "the file changed while it was read");
    const double mass = s->mass_table[kind];
    if (sets[MASSES].id < 0 && (mass == 0 || !isfinite(mass)))
        return fc_fail(err, FC_ERR_INPUT, "there is no %s, and MassTable[%d] is %g",
                       sets[MASSES].name, kind, mass);
    char name[16];
    snprintf(name, sizeof name, "PartType%d", kind);
    int32_t type = 0;
    fc_status status = fc_system_type(system, name, &type, err);
    for (size_t i = first; i < first + rows; i++) {
        system->types[i] = type;
        system->masses[i] = mass;
    }
    if (!status)
        status = read_dataset(&sets[COORDINATES], rows, 3, H5T_NATIVE_DOUBLE,
                              system->positions + first, err);
    if (!status && sets[MASSES].id >= 0)
        status =
            read_dataset(&sets[MASSES], rows, 1, H5T_NATIVE_DOUBLE, system->masses + first, err);
    if (!status && frame->ids)
        status = read_dataset(&sets[IDS], rows, 1,
                              sets[IDS].is_unsigned ? H5T_NATIVE_UINT64 : H5T_NATIVE_INT64,
                              frame->ids + first, err);
    frame->unsigned_ids |= sets[IDS].is_unsigned;
    if (!status && frame->forces)
        status = read_dataset(&sets[ACCELERATIONS], rows, 3, H5T_NATIVE_DOUBLE,
                              frame->forces + first, err);
    frame->position_digits.bits = sets[COORDINATES].bits;
    frame->force_digits.bits = sets[ACCELERATIONS].bits;
    return status;
}

/* The rows of the group's longest dataset. */
static hsize_t most_rows(const snapshot *s, int kind, const char *group)
{
    H5G_info_t about = {0};
    H5Gget_info_by_name(s->file, group, &about, H5P_DEFAULT);
    hsize_t most = 0;
    for (hsize_t n = 0; n < about.nlinks; n++) {
        char name[48] = "";
        H5Lget_name_by_idx(s->file, group, H5_INDEX_NAME, H5_ITER_NATIVE, n, name, sizeof name,
                           H5P_DEFAULT);
        const dataset set = open_dataset(s, kind, name);
        most = set.rows > most ? set.rows : most;
        H5Dclose(set.id);
    }
    return most;
}

/* Refuses particles without coordinates, which would be missing from every sum. The exception is
 * AREPO's Monte Carlo tracers, which have no position and exert no force. */
static fc_status check_unplaced(const snapshot *s, int kind, fc_error *err)
{
    char group[16];
    snprintf(group, sizeof group, "PartType%d", kind);
    const dataset tracers = open_dataset(s, kind, "TracerID");
    H5Dclose(tracers.id);
    const double count = fmax((double)most_rows(s, kind, group), s->announced[kind]);
    if (!(count > 0) || tracers.id >= 0)
        return FC_OK;
    return fc_fail(err, FC_ERR_INPUT,
                   "%s has %.0f particles%s, but there is no %s/Coordinates of that many rows",
                   group, count,
                   count == s->announced[kind] ? " by the header's NumPart_ThisFile" : "", group);
}

/* A group or dataset that cannot be opened would otherwise be taken as absent. */
static fc_status check_opens(const snapshot *s, const char *name, fc_error *err)
{
    if (H5Lexists(s->file, name, H5P_DEFAULT) <= 0)
        return FC_OK;
    const hid_t object = H5Oopen(s->file, name, H5P_DEFAULT);
    H5Oclose(object);
    if (object >= 0)
        return FC_OK;
    return fc_fail(
        err, FC_ERR_INPUT,
        "libhdf5 %d.%d cannot open %s: it is damaged, is a link to something missing, or "
        "needs a newer libhdf5, as after h5py's libver='latest'",
        H5_VERS_MAJOR, H5_VERS_MINOR, name);
}

static fc_status check_kind_opens(const snapshot *s, int kind, fc_error *err)
{
    char name[64];
    snprintf(name, sizeof name, "PartType%d", kind);
    fc_status status = check_opens(s, name, err);
    for (int d = 0; d < DATASETS; d++)
        for (const char *const *set = DATASET_NAMES[d]; *set && !status; set++) {
            snprintf(name, sizeof name, "PartType%d/%s", kind, *set);
            status = check_opens(s, name, err);
        }
    return status;
}

static fc_status visit_kind(snapshot *s, int kind, fc_error *err)
{
    if (check_kind_opens(s, kind, err))
        return FC_ERR_INPUT;
    dataset sets[DATASETS];
    for (int d = 0; d < DATASETS; d++)
        sets[d] = open_any(s, kind, DATASET_NAMES[d]);
    const size_t rows = sets[COORDINATES].rows;
    fc_status status =
        rows > 0 ? check_sources(s, &sets[COORDINATES], err) : check_unplaced(s, kind, err);
    if (!status && (double)rows * 3 * sizeof(float) > s->bytes * MOST_DEFLATION)
        status = fc_fail(err, FC_ERR_INPUT, "%s cannot have %zu rows in a file of this size",
                         sets[COORDINATES].name, rows);
    if (!status && rows > 0 && s->reading)
        status = read_particles(s, kind, sets, err);
    s->count += rows;
    s->lacks_ids |= rows > 0 && sets[IDS].id < 0;
    s->lacks_accelerations |= rows > 0 && sets[ACCELERATIONS].id < 0;
    for (int d = 0; d < DATASETS; d++)
        H5Dclose(sets[d].id);
    return status;
}

/* Gravity here has no images, so BoxSize plays no part. */
static fc_status visit_file(snapshot *s, const char *path, double *pieces, fc_error *err)
{
    struct stat about;
    s->file =
        stat(path, &about) == 0 ? H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT) : H5I_INVALID_HID;
    if (s->file < 0)
        return fc_fail(err, FC_ERR_INPUT, "%s is missing, truncated or not HDF5", path);
    s->path = path;
    s->bytes = (double)about.st_size;
    memset(s->announced, 0, sizeof s->announced);
    read_attribute(s->file, "NumPart_ThisFile", s->announced, MOST_KINDS);
    memset(s->mass_table, 0, sizeof s->mass_table);
    read_attribute(s->file, "MassTable", s->mass_table, MOST_KINDS);
    read_attribute(s->file, "NumFilesPerSnapshot", pieces, 1);
    fc_status status = FC_OK;
    for (int kind = 0; kind < MOST_KINDS && !status; kind++)
        status = visit_kind(s, kind, err);
    H5Fclose(s->file);
    return status ? fc_fail_in(err, status, "%s", path) : FC_OK;
}

/* A snapshot in pieces is NAME.0.hdf5, NAME.1.hdf5 and so on. */
static fc_status visit_snapshot(snapshot *s, const char *path, fc_error *err)
{
    double pieces = 1, unused = 1;
    s->count = 0;
    fc_status status = visit_file(s, path, &pieces, err);
    if (status || !(pieces > 1))
        return status;
    const char *extension = strrchr(path, '.');
    if (!extension || extension - path < 2 || strncmp(extension - 2, ".0", 2) != 0 ||
        pieces > MOST_PIECES)
        return fc_fail(err, FC_ERR_INPUT, "%s is one of %g files: name the first, NAME.0.hdf5",
                       path, pieces);
    for (int piece = 1; piece < (int)pieces && !status; piece++) {
        char other[PATH_MAX];
        snprintf(other, sizeof other, "%.*s%d%s", (int)(extension - path) - 1, path, piece,
                 extension);
        status = visit_file(s, other, &unused, err);
    }
    return status;
}

static fc_status read_snapshot(const char *path, fc_frame *frame, fc_error *err)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL); /* or each name that is absent prints a trace */
    snapshot s = {.frame = frame};
    fc_status status = visit_snapshot(&s, path, err);
    if (!status && s.count == 0)
        return fc_fail(err, FC_ERR_INPUT, "%s has no dataset such as PartType1/Coordinates", path);
    const bool has[FC_SLOTS] = {[FC_SLOT_MASS] = true,
                                [FC_SLOT_TYPE] = true,
                                [FC_SLOT_ID] = !s.lacks_ids,
                                [FC_SLOT_FORCE] = !s.lacks_accelerations};
    if (!status)
        status = fc_frame_alloc(frame, s.count, has, err);
    s.reading = true;
    frame->shared_ids = true; /* in GIZMO, the parts of a split particle keep its id */
    if (!status)
        status = visit_snapshot(&s, path, err);
    return status || !frame->forces ? status : fc_frame_weigh_accelerations(frame, err);
}

/* libhdf5 can crash or hang on a damaged file, so a child process tries to read it first. */
static bool survives_reading(const char *path)
{
    struct stat about = {0};
    stat(path, &about);
    const pid_t scout = fork();
    if (scout == 0) {
        const rlim_t seconds = SCOUT_SECONDS + (rlim_t)about.st_size / SCOUT_BYTES_PER_SECOND;
        setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        close(STDERR_FILENO);
        read_snapshot(path, &(fc_frame){0}, NULL);
        _exit(0);
    }
    int outcome = 0;
    return scout < 0 || TEMP_FAILURE_RETRY(waitpid(scout, &outcome, 0)) != scout || outcome == 0;
}

static fc_status next_frame(fc_reader *reader, fc_frame *frame, fc_error *err)
{
    /* A child that is forked while another thread is within libhdf5 inherits that library's lock,
     * and waits for it for ever. Some builds of it have no lock, and cannot be shared at all. */
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    const fc_status status =
        survives_reading(reader->path)
            ? read_snapshot(reader->path, frame, err)
            : fc_fail(err, FC_ERR_INPUT, "%s is damaged: libhdf5 cannot get through it",
                      reader->path);
    pthread_mutex_unlock(&turn);
    return status;
}

#else

static fc_status next_frame(fc_reader *reader, fc_frame *frame, fc_error *err)
{
    (void)frame;
    return fc_fail(err, FC_ERR_NO_DEVICE, "%s is HDF5, and this build has HDF5=0", reader->path);
}

#endif

const fc_format fc_gadget_format = {.holds_masses = true,
                                    .magic = FC_MAGIC("\x89HDF\r\n\x1A\n"),
                                    .has_one_frame = true,
                                    .next = next_frame};
