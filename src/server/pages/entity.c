/* An entity's statements, grouped by relation, with its classes first. */
#include "kb/vocabulary.h"
#include "rdf/iri.h"
#include "server/pages/page.h"
#include "server/pages/pages.h"

enum { MAX_STATEMENTS = 10000 };

static bool is_known(Txn *txn, Term entity)
{
    return txn_count(txn, &(Quad){.subject = entity}, MATCH_ONE_GRAPH) ||
           txn_count(txn, &(Quad){.object = entity}, MATCH_ONE_GRAPH);
}

/* Browsers and other crawlers escape names differently, so the name is tried as it came, as we would
 * spell its label, and with no escapes. Gives TERM_NONE if the KB knows none of them. */
static Term find_entity(Visit *visit, const Vocabulary *vocabulary, Text label)
{
    g_autoptr(GString) ours = g_string_new(NULL);
    iri_append_name(ours, label);
    g_autofree char *unescaped = g_uri_unescape_string(visit->rest, NULL);
    const char *names[] = {visit->rest, ours->str, unescaped};
    for (size_t i = 0; i < G_N_ELEMENTS(names) && names[i]; i++) {
        g_autofree char *iri = g_strdup_printf("%.*s%s", TEXT_ARGS(vocabulary->entities), names[i]);
        if (iri_is_valid(text_of(iri)) && is_known(visit->txn, term_iri(text_of(iri))))
            return term_iri(arena_copy(&visit->request->arena, text_of(iri)));
    }
    return (Term){0};
}

static Text find_label(Visit *visit, const Vocabulary *vocabulary, Term entity, Text otherwise)
{
    /* The second is how some published data spells rdfs:label. */
    const Term relations[] = {vocabulary->label,
                              term_iri(TEXT("https://www.w3.org/2000/01/rdf-schema#label"))};
    for (size_t i = 0; i < G_N_ELEMENTS(relations); i++) {
        g_autoptr(Matches) matches =
            txn_match(visit->txn, &(Quad){.subject = entity, .predicate = relations[i]}, MATCH_ONE_GRAPH);
        const Quad *quad = matches_next(matches);
        if (quad)
            return arena_copy(&visit->request->arena, quad->object.text);
    }
    return otherwise;
}

static void add_statements(Visit *visit, View *view, const Quad *pattern, const Term *left_out)
{
    g_autoptr(Matches) matches = txn_match(visit->txn, pattern, MATCH_ONE_GRAPH);
    Term relation = {0};
    View *group = NULL;
    const Quad *quad;
    for (size_t count = 0; count < MAX_STATEMENTS && (quad = matches_next(matches)); count++) {
        if (term_equal(&quad->predicate, left_out))
            continue;
        if (!term_equal(&quad->predicate, &relation)) {
            relation = term_copy(&visit->request->arena, &quad->predicate);
            group = view_append(view, "groups");
            page_set_term(visit, view_append(group, "relation"), &relation);
        }
        page_set_term(visit, view_append(group, "objects"), &quad->object);
    }
}

static Text label_of_name(Visit *visit)
{
    g_autofree char *name = g_utf8_make_valid(visit->rest, -1);
    g_autoptr(GString) label = g_string_new(NULL);
    iri_append_label(label, text_of(name));
    return arena_copy(&visit->request->arena, (Text){label->str, label->len});
}

bool handle_entity_page(Visit *visit, GError **error)
{
    g_autoptr(Vocabulary) vocabulary = vocabulary_new(visit->txn);
    Text label = label_of_name(visit);
    Term entity = find_entity(visit, vocabulary, label);
    if (entity.kind == TERM_NONE) {
        response_set_status(visit->response, STATUS_NOT_FOUND);
        return page_send(visit, "unknown", page_view_new(visit, label), error);
    }
    View *view = page_view_new(visit, find_label(visit, vocabulary, entity, label));
    view_set(view, "iri", entity.text);
    uint64_t count = txn_count(visit->txn, &(Quad){.subject = entity}, MATCH_ONE_GRAPH);
    view_set_count(view, "statement_count", count);
    if (count > MAX_STATEMENTS)
        view_set_count(view, "shown_count", MAX_STATEMENTS);
    add_statements(visit, view, &(Quad){.subject = entity, .predicate = vocabulary->instance_of}, &(Term){0});
    add_statements(visit, view, &(Quad){.subject = entity}, &vocabulary->instance_of);
    return page_send(visit, "entity", view, error);
}
