/* Verdicts as RDF, in the graph gptkbp:verdicts. ontology/analysis.ttl describes the terms. */
#include "analyze/check.h"

#include "analyze/notes.h"
#include "analyze/subjects.h"
#include "rdf/iri.h"
#include "sparql/parse.h"
#include "sparql/update.h"

#define CLOSE_MATCH "http://www.w3.org/2004/02/skos/core#closeMatch"

static bool gather(void *changes, const Quad *quad, G_GNUC_UNUSED GError **error)
{
    changes_add(changes, quad);
    return true;
}

static void note_evidence(Notes *notes, const Term *node, json_object *snippets)
{
    for (size_t i = 0; i < json_length(snippets); i++) {
        json_object *snippet = json_item(snippets, i);
        g_autofree char *name = g_strdup_printf("%.*s_%zu", TEXT_ARGS(node->text), i + 1);
        Term evidence = term_blank(text_of(name));
        notes_add(notes, node, "evidence", evidence);
        notes_add_text(notes, &evidence, "snippetTitle", json_field_string(snippet, "title"));
        notes_add_text(notes, &evidence, "snippetText", json_field_string(snippet, "text"));
        notes_add_text(notes, &evidence, "snippetSource", json_field_string(snippet, "url"));
    }
}

static void note_link(Notes *notes, const Check *check)
{
    Text item = json_as_text(json_field(json_item(json_field(check->question, "snippets"), 0), "url"));
    if (item.data && iri_is_valid(item))
        notes_add(notes, &check->about.subject, CLOSE_MATCH, term_iri(item));
}

static void note_check(Notes *notes, const Term *node, const Check *check, const char *judge)
{
    notes_add_triple(notes, node, &check->about);
    notes_add_text(notes, node, "verdict", check->verdict ? check->verdict : NOT_CHECKED);
    notes_add_integer(notes, node, "drawnFrom", check->population);
    notes_add(notes, node, "drawnInClass", check->class);
    if (check->layer != NO_LAYER)
        notes_add_integer(notes, node, "drawnInLayer", (uint64_t)check->layer);
    if (!judge || !check->verdict)
        return;
    g_autoptr(GString) buffer = g_string_new(NULL);
    notes_add(notes, node, RDF_NS "type",
              vocabulary_relation(notes->vocabulary, TEXT("ModelJudgement"), buffer));
    notes_add_text(notes, node, "judgedBy", judge);
    note_evidence(notes, node, json_field(check->question, "snippets"));
}

static bool remove_earlier(Txn *txn, const Vocabulary *vocabulary, Study study, GError **error)
{
    g_autofree char *text =
        g_strdup_printf("PREFIX gptkbp: <%.*s> WITH gptkbp:" VERDICTS_GRAPH " DELETE { ?node ?p ?o }"
                        "WHERE { ?check gptkbp:study '%s' ; gptkbp:evidence? ?node . ?node ?p ?o }",
                        TEXT_ARGS(vocabulary->relations), study_kinds[study].name);
    g_autoptr(Update) update = update_parse(text_of(text), NULL, error);
    return update && update_run(update, txn, &(UpdateOptions){0}, &(UpdateCounts){0}, error);
}

bool checks_store(Store *store, Study study, const GArray *checks, const char *judge, bool links,
                  GError **error)
{
    g_autoptr(Txn) txn = txn_begin_write(store, error);
    if (!txn)
        return false;
    g_autoptr(Vocabulary) vocabulary = vocabulary_new(txn);
    g_autoptr(Changes) changes = changes_new(NULL);
    Notes notes = {vocabulary, VERDICTS_GRAPH, gather, changes, NULL};
    for (guint i = 0; i < checks->len; i++) {
        const Check *check = &g_array_index(checks, Check, i);
        g_autofree char *name = g_strdup_printf("checked_%s_%u", study_kinds[study].name, i + 1);
        Term node = term_blank(text_of(name));
        notes_add_text(&notes, &node, "study", study_kinds[study].name);
        note_check(&notes, &node, check, judge);
        if (links && study == STUDY_WIKIDATA)
            note_link(&notes, check);
    }
    return remove_earlier(txn, vocabulary, study, error) && txn_insert(txn, changes, NULL, error) &&
           txn_commit(txn, error);
}
