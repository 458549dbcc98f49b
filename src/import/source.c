#include "import/source.h"

#include "base/compress.h"
#include "import/object_table.h"
#include "import/scratch.h"
#include "rdf/iri.h"

#include <unistd.h>

enum { ITEMS_PER_REPORT = 4096 };

struct TableFormat {
    const char *name; /* for --format, and as an extension */
    bool (*read)(Lines *lines, RowSink sink, void *context, GError **error); /* NULL for SQLite */
};

static const TableFormat table_formats[] = {
    {"csv", csv_read},           {"tsv", csv_read}, {"tab", csv_read}, {"jsonl", json_lines_read},
    {"ndjson", json_lines_read}, {"db", NULL},      {"sqlite", NULL},  {"sqlite3", NULL},
};

static bool is_standard_input(const Source *source)
{
    return strcmp(source->path, "-") == 0;
}

static const char *name_of(const Source *source)
{
    return is_standard_input(source) ? "standard input" : source->path;
}

static bool is_plain_file(const Source *source)
{
    return !is_standard_input(source) && g_file_test(source->path, G_FILE_TEST_IS_REGULAR);
}

static bool find_format(Source *source, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(table_formats); i++)
        if (g_ascii_strcasecmp(name, table_formats[i].name) == 0)
            source->format = &table_formats[i];
    source->syntax = source->format ? NULL : rdf_syntax_named(name);
    return source->format || source->syntax;
}

bool source_init(Source *source, Importer *importer, const char *path, GError **error)
{
    *source = (Source){.importer = importer, .path = path, .copy = -1};
    if (!is_standard_input(source) && access(path, R_OK) != 0)
        return fail_errno(error, "cannot open %s", path);
    const char *format = importer->options->format;
    g_autofree char *extension = path_content_extension(path);
    if (format && !find_format(source, format))
        return fail(error, ERROR_USAGE, "there is no format '%s' to load; use " LOAD_FORMATS, format);
    if (!format && g_strv_contains((const char *[]){"xlsx", "xls", "ods", NULL}, extension))
        return fail(error, ERROR_USAGE, "%s is a workbook; save its sheet as \"CSV UTF-8\", and load that",
                    path);
    if (g_strv_contains((const char *[]){"bz2", "xz", "zip", "7z", "tar", "tgz", NULL}, extension))
        return fail(error, ERROR_USAGE, "gptkb unpacks only .gz and .zst; unpack %s first, or pipe it to '-'",
                    path);
    /* A pipe has no extension, and TriG includes Turtle and N-Triples. */
    if (!format && !find_format(source, *extension ? extension : "trig"))
        return fail(error, ERROR_USAGE,
                    "the name of %s does not tell its format; give --format " LOAD_FORMATS, name_of(source));
    if (source->format && !source->format->read && (!is_plain_file(source) || compression_of_path(path)))
        return fail(error, ERROR_USAGE, "SQLite reads only a plain file; unpack or save %s first",
                    name_of(source));
    return true;
}

void source_clear(Source *source)
{
    crawl_file_close(source->crawl);
    table_free(source->table);
    if (source->copy >= 0)
        close(source->copy);
}

/* Stands between a reader and its sink, to show the progress. */
typedef struct {
    const Source *source;
    const char *verb; /* "read" or "surveyed" */
    uint64_t *count;
    const Input *input; /* or NULL */
    union {
        RowSink rows;
        QuadSink quads;
    } sink;
    void *context;
} Meter;

static bool tick(const Meter *meter, GError **error)
{
    const Importer *importer = meter->source->importer;
    if (++*meter->count % ITEMS_PER_REPORT == 0)
        progress_update(importer->options->progress,
                        meter->input ? input_fraction(meter->input) : PROGRESS_UNKNOWN, "%s triples %s; %s",
                        progress_count(*meter->count).text, meter->verb, name_of(meter->source));
    return importer_may_go_on(importer, error);
}

static bool meter_row(void *context, const Row *row, GError **error)
{
    Meter *meter = context;
    return tick(meter, error) && meter->sink.rows(meter->context, row, error);
}

static bool meter_quad(void *context, const Quad *quad, GError **error)
{
    Meter *meter = context;
    return tick(meter, error) && meter->sink.quads(meter->context, quad, error);
}

static Lines *open_lines(const Source *source, GError **error)
{
    g_autofree char *copy = source->copy < 0 ? NULL : g_strdup_printf("/dev/fd/%d", source->copy);
    return lines_open(copy ? copy : source->path, name_of(source), error);
}

static bool read_rows(Source *source, const char *verb, uint64_t *count, RowSink sink, GError **error)
{
    Meter meter = {source, verb, count, .sink.rows = sink, .context = source->table};
    if (source->crawl)
        return crawl_file_read(source->crawl, meter_row, &meter, error);
    g_autoptr(Lines) lines = open_lines(source, error);
    if (!lines)
        return false;
    meter.input = lines->input;
    return source->format->read(lines, meter_row, &meter, error);
}

static bool copy_pipe(Source *source, GError **error)
{
    g_autoptr(Input) input = input_open(source->path, error);
    if (!input || (source->copy = scratch_open(source->importer->folder, error)) < 0)
        return false;
    g_autoptr(Output) output = output_new_descriptor(source->copy);
    size_t count;
    do {
        if (!input_read(input, output->next, OUTPUT_BUFFER_BYTES, &count, error))
            return false;
        output->next += count;
    } while (output_flush(output, error) && count == OUTPUT_BUFFER_BYTES);
    return !output->error;
}

static bool holds_objects(const Source *source)
{
    g_autoptr(Lines) lines = source->format->read == csv_read ? open_lines(source, NULL) : NULL;
    return lines && is_object_table(lines);
}

bool source_survey(Source *source, GError **error)
{
    if (!source->format)
        return true;
    uint64_t count = 0;
    source->table = table_new(source->importer, name_of(source));
    if (source->format->read) {
        if (!is_plain_file(source) && !copy_pipe(source, error))
            return false;
        source->has_objects = holds_objects(source);
        return source->has_objects || read_rows(source, "surveyed", &count, table_survey_row, error);
    }
    /* Nobody can be asked to mend a row in a database. */
    source->table->skips_any_gap = true;
    source->crawl = crawl_file_open(source->path, source->table, error);
    return source->crawl && read_rows(source, "surveyed", &count, table_survey_row, error) &&
           crawl_file_survey_nodes(source->crawl, error);
}

bool source_add_rows(Source *source, GError **error)
{
    if (source->has_objects) {
        g_autoptr(Lines) lines = open_lines(source, error);
        return lines && object_table_load(lines, source->importer, error);
    }
    const Table *table = source->table;
    if (!read_rows(source, "read", &source->importer->counts.read, table_add_row, error))
        return false;
    if (table->skipped_count)
        progress_note(source->importer->options->progress,
                      "%s:%" G_GUINT64_FORMAT ": skipped a row with an empty cell (%s in all)", table->name,
                      table->first_skipped, progress_count(table->skipped_count).text);
    return !source->crawl || !crawl_file_has_frontier(source->crawl) ||
           crawl_file_add_positions(source->crawl, error);
}

static char *base_of(const Source *source)
{
    const Term *base = &source->importer->options->base;
    if (base->kind != TERM_NONE)
        return g_strndup(base->text.data, base->text.length);
    return is_standard_input(source) ? NULL : iri_of_path(source->path);
}

bool source_read_quads(Source *source, QuadSink sink, void *context, GError **error)
{
    g_autoptr(Input) input = input_open(source->path, error);
    g_autofree char *base = base_of(source);
    const RdfReadOptions options = {.syntax = source->syntax, .base = base};
    Meter meter = {
        source, "read", &source->importer->counts.read, input, .sink.quads = sink, .context = context};
    return input && rdf_read(input, &options, meter_quad, &meter, error);
}
