#include "import/load.h"

#include "import/renamer.h"
#include "import/source.h"
#include "kb/new_folder.h"

typedef struct {
    Importer importer;
    GArray *sources;
    Handover *handover; /* NULL unless a file has a frontier */
} Load;

static Source *source_at(const Load *load, size_t index)
{
    return &g_array_index(load->sources, Source, index);
}

static void load_clear(Load *load)
{
    handover_free(load->handover);
    for (size_t i = 0; i < load->sources->len; i++)
        source_clear(source_at(load, i));
    g_array_unref(load->sources);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Load, load_clear)

/* A mistyped last name should not show only after the other files have been read. */
static bool list_sources(Load *load, GError **error)
{
    for (char *const *path = load->importer.options->paths; *path; path++) {
        Source source;
        if (!source_init(&source, &load->importer, *path, error))
            return false;
        g_array_append_val(load->sources, source);
    }
    return true;
}

static bool add_source(Source *source, Renamer *renamer, GError **error)
{
    const LoadOptions *options = source->importer->options;
    if (source->table)
        return source_add_rows(source, error);
    if (options->namespaces || options->class_relation)
        return source_read_quads(source, renamer_add, renamer, error);
    return source_read_quads(source, importer_add, source->importer, error);
}

static void warn_of_idle_options(const Importer *importer, const Renamer *renamer)
{
    const LoadOptions *options = importer->options;
    if (options->namespaces && !renamer_met_namespace(renamer))
        progress_note(options->progress, "--namespace changed nothing: no IRI starts with %s",
                      options->namespaces[0]);
    if (options->class_relation && !importer->met_class_relation)
        progress_note(options->progress, "--class-relation changed nothing: no relation is called '%s'",
                      options->class_relation);
}

static bool send_quads(void *context, QuadSink sink, void *sink_context, GError **error)
{
    Load *load = context;
    Importer *importer = &load->importer;
    importer->sink = sink;
    importer->context = sink_context;
    for (size_t i = 0; i < load->sources->len; i++)
        if (!source_survey(source_at(load, i), error))
            return false;
    g_autoptr(Renamer) renamer = renamer_new(importer);
    for (size_t i = 0; i < load->sources->len; i++)
        if (!add_source(source_at(load, i), renamer, error))
            return false;
    warn_of_idle_options(importer, renamer);
    progress_stage(importer->options->progress, "%s triples read; sorting and writing them",
                   progress_count(importer->counts.read).text);
    return importer_add_labels(importer, error);
}

static bool hand_over(Load *load, GError **error)
{
    /* A crawl knows only the default graph. */
    if (load->importer.options->graph.kind != TERM_NONE)
        return true;
    for (NodeState state = 0; state < NODE_STATE_COUNT; state++) {
        for (size_t i = 0; i < load->sources->len; i++) {
            CrawlFile *crawl = source_at(load, i)->crawl;
            if (!crawl || !crawl_file_has_frontier(crawl))
                continue;
            if (!load->handover)
                load->handover = handover_begin(load->importer.folder, error);
            if (!load->handover || !crawl_file_hand_over(crawl, state, load->handover, error))
                return false;
        }
    }
    return true;
}

static bool load_into(Load *load, Store *store, Txn *txn, GError **error)
{
    Importer *importer = &load->importer;
    g_autoptr(Txn) before = txn_begin_read(store, error);
    g_autoptr(Names) names = before ? names_new(importer->folder, error) : NULL;
    g_autoptr(Vocabulary) vocabulary = vocabulary_new(txn);
    importer->before = before;
    importer->names = names;
    importer->vocabulary = vocabulary;
    return names && txn_load(txn, send_quads, load, &importer->counts.added, error) &&
           hand_over(load, error) && importer_may_go_on(importer, error);
}

bool kb_load(const char *path, const LoadOptions *options, LoadCounts *counts, GError **error)
{
    g_auto(Load) load = {{.folder = path, .options = options},
                         .sources = g_array_new(false, false, sizeof(Source))};
    if (!list_sources(&load, error))
        return false;
    g_autoptr(NewFolder) folder = new_folder_note(path);
    g_autoptr(Store) store = store_open(path, STORE_CREATE, error);
    g_autoptr(Txn) txn = store ? txn_begin_write(store, error) : NULL;
    if (!txn)
        return false;
    bool is_unused = txn_version(txn) == 0;
    if (!load_into(&load, store, txn, error)) {
        if (is_unused)
            new_folder_remove(folder);
        return false;
    }
    *counts = load.importer.counts;
    /* If the process dies between the two commits, loading again completes the second. */
    return txn_commit(txn, error) && (!load.handover || handover_commit(load.handover, error));
}
