#include "import/crawl_file.h"

#include "llm/sql.h"

#define SELECT_TRIPLES "SELECT subject, predicate, object FROM triple"
#define SELECT_NODES "SELECT name, type FROM node"
/* The crawler lost the subjects of batches that failed or could not be parsed. They count as not asked. */
#define SELECT_CRAWLED_NODES                                                                                 \
    "SELECT name, type, bfs_level, first_parent,"                                                            \
    " batch_id IN (SELECT id FROM batch WHERE status = 'completed')"                                         \
    " AND name NOT IN (SELECT name FROM failedsubject) FROM node"

#define SELECT_UNCLASSIFIED_NODES                                                                            \
    SELECT_CRAWLED_NODES " WHERE type NOT IN ('instance', 'literal') ORDER BY bfs_level"

enum { FIELD_NAME, FIELD_TYPE, FIELD_LAYER, FIELD_PARENT, FIELD_WAS_ASKED };

struct CrawlFile {
    sqlite3 *database;
    sqlite3_stmt *triples;
    sqlite3_stmt *nodes;         /* NULL if the file has only triples */
    sqlite3_stmt *crawled_nodes; /* NULL unless it has the crawler's layout */
    Table *table;
    GString *label, *parent, *iri;
};

static bool prepare(CrawlFile *file, const char *path, GError **error)
{
    /* An absolute path is never taken for a URI or for ":memory:". */
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (sqlite3_open_v2(absolute, &file->database, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL) !=
        SQLITE_OK)
        return fail(error, ERROR_IO, "cannot open %s: %s", path,
                    g_strerror(sqlite3_system_errno(file->database)));
    if (!sql_execute(file->database, "BEGIN", NULL) ||
        !(file->triples = sql_prepare(file->database, SELECT_TRIPLES, NULL)))
        return fail(error, ERROR_SYNTAX,
                    "%s is not a crawl in SQLite, with a table triple(subject, predicate, object): %s", path,
                    sqlite3_errmsg(file->database));
    file->nodes = sql_prepare(file->database, SELECT_NODES, NULL);
    file->crawled_nodes = sql_prepare(file->database, SELECT_CRAWLED_NODES, NULL);
    return true;
}

CrawlFile *crawl_file_open(const char *path, Table *table, GError **error)
{
    CrawlFile *file = g_new(CrawlFile, 1);
    *file = (CrawlFile){
        .table = table, .label = g_string_new(NULL), .parent = g_string_new(NULL), .iri = g_string_new(NULL)};
    if (!prepare(file, path, error))
        g_clear_pointer(&file, crawl_file_close);
    return file;
}

void crawl_file_close(CrawlFile *file)
{
    if (!file)
        return;
    sqlite3_finalize(file->triples);
    sqlite3_finalize(file->nodes);
    sqlite3_finalize(file->crawled_nodes);
    sqlite3_close(file->database);
    g_string_free(file->label, true);
    g_string_free(file->parent, true);
    g_string_free(file->iri, true);
    g_free(file);
}

bool crawl_file_has_frontier(const CrawlFile *file)
{
    return file->crawled_nodes;
}

typedef struct {
    RowSink sink;
    void *context;
    Row row;
} Reading;

static bool read_triple(void *context, sqlite3_stmt *triple, GError **error)
{
    Reading *reading = context;
    reading->row.number++;
    for (int column = 0; column < FACT_COLUMN_COUNT; column++)
        reading->row.cells[column] = sql_text(triple, column);
    return reading->sink(reading->context, &reading->row, error);
}

bool crawl_file_read(CrawlFile *file, RowSink sink, void *context, GError **error)
{
    return sql_each(file->triples, read_triple, &(Reading){.sink = sink, .context = context}, error);
}

static Text label_of(CrawlFile *file, sqlite3_stmt *node)
{
    return label_clean(file->label, sql_text(node, FIELD_NAME));
}

static bool has_type(sqlite3_stmt *node, const char *type)
{
    return g_strcmp0(sql_string(node, FIELD_TYPE), type) == 0;
}

static bool survey_node(void *context, sqlite3_stmt *node, GError **error)
{
    CrawlFile *file = context;
    Names *names = file->table->importer->names;
    Text label = label_of(file, node);
    if (has_type(node, "instance"))
        return names_mark(names, label, NAME_ENTITY, error);
    /* Most phrases are literals, and are taken for that anyway unless they are subjects. */
    return !has_type(node, "literal") || !names_get(names, label) ||
           names_mark(names, label, NAME_LITERAL, error);
}

bool crawl_file_survey_nodes(CrawlFile *file, GError **error)
{
    return !file->nodes || sql_each(file->nodes, survey_node, file, error);
}

/* Negative if the file gives none. */
static int layer_of(sqlite3_stmt *node)
{
    return sqlite3_column_type(node, FIELD_LAYER) == SQLITE_NULL ? -1 : sqlite3_column_int(node, FIELD_LAYER);
}

static Text parent_of(CrawlFile *file, sqlite3_stmt *node)
{
    return label_clean(file->parent, sql_text(node, FIELD_PARENT));
}

static NodeState state_of(const CrawlFile *file, sqlite3_stmt *node, Text label)
{
    bool has_facts = names_get(file->table->importer->names, label) & NAME_SUBJECT;
    if (table_is_entity(file->table, label))
        return has_facts || sqlite3_column_int(node, FIELD_WAS_ASKED) ? NODE_EXPLORED : NODE_WAITING;
    return has_type(node, "literal") ? NODE_LITERAL : NODE_UNCLASSIFIED;
}

/* An entity has one position: the one that the KB had, or else that of the first file to give one. */
static bool add_position(void *context, sqlite3_stmt *node, GError **error)
{
    CrawlFile *file = context;
    const Importer *importer = file->table->importer;
    Text label = label_of(file, node);
    unsigned flags = names_get(importer->names, label);
    if (!label.length || (flags & NAME_PLACED) || !((flags & NAME_SUBJECT) || has_type(node, "instance")) ||
        importer_had(importer, vocabulary_entity(importer->vocabulary, label, file->iri),
                     importer->vocabulary->bfs_layer))
        return true;
    return names_mark(importer->names, label, NAME_PLACED | NAME_LABELLED, error) &&
           statements_add_entity(file->table->statements, label, layer_of(node), parent_of(file, node),
                                 error);
}

bool crawl_file_add_positions(CrawlFile *file, GError **error)
{
    return sql_each(file->crawled_nodes, add_position, file, error);
}

typedef struct {
    CrawlFile *file;
    NodeState state;
    Handover *handover;
} HandingOver;

static bool hand_over_node(void *context, sqlite3_stmt *node, GError **error)
{
    const HandingOver *handing = context;
    Text label = label_of(handing->file, node);
    if (!label.length || state_of(handing->file, node, label) != handing->state)
        return true;
    int layer = MAX(layer_of(node), 0);
    switch (handing->state) {
    case NODE_LITERAL: return handover_add_literal(handing->handover, label, error);
    case NODE_UNCLASSIFIED:
        return handover_add_unclassified(handing->handover, label, parent_of(handing->file, node), error);
    default:
        return handover_add_entity(handing->handover, label, layer, handing->state == NODE_EXPLORED, error);
    }
}

bool crawl_file_hand_over(CrawlFile *file, NodeState state, Handover *handover, GError **error)
{
    g_autoptr(sqlite3_stmt) nodes = sql_prepare(
        file->database, state == NODE_UNCLASSIFIED ? SELECT_UNCLASSIFIED_NODES : SELECT_CRAWLED_NODES, error);
    return nodes && sql_each(nodes, hand_over_node, &(HandingOver){file, state, handover}, error);
}
