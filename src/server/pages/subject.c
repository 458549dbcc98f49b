#include "server/pages/subject.h"

#include "server/pages/linked_data.h"
#include "server/pages/results.h"

enum { MAX_DESCRIPTION_CHARACTERS = 600, MAX_IRI_CHARACTERS = 300, MAX_ALIASES = 200 };

bool subject_is_named(Page *page)
{
    return *page->visit->rest || page_parameter(page, "term").length;
}

void subject_add_merged_names(Page *page, TermId id, MergedKind kind)
{
    g_autoptr(MergedNames) names = merged_names_new(page->visit->txn, page->visit->prefixes);
    Term term = page_term(page, id);
    g_autoptr(GArray) olds = merged_from(names, kind, &term, page->arena);
    for (guint i = 0; i < MIN(olds->len, MAX_ALIASES); i++)
        view_set(view_append(page->view, "aliases"), "text",
                 link_to_term(page, &g_array_index(olds, Term, i)).text);
    view_set_count(page->view, "alias_count", olds->len);
    view_set(page->view, "has_aliases", olds->len ? TEXT("yes") : TEXT(""));
}

static void add_heading(Page *page, const Term *term, const Link *link, TermId id)
{
    View *view = page->view;
    view_set(view, "title", link->text);
    view_set(view, "address", link->address);
    view_set(view, "joint", *page->visit->rest ? TEXT("?") : TEXT("&"));
    view_set(view, "description",
             page_shorten(page, link_preferred_text(page, id, page->relations[ROLE_COMMENT]),
                          MAX_DESCRIPTION_CHARACTERS));
    if (term->kind != TERM_IRI)
        return;
    view_set(view, "iri", page_shorten(page, term->text, MAX_IRI_CHARACTERS));
    if (!*page->visit->rest)
        view_set(view, "elsewhere", web_address(term->text));
}

static bool answer(Page *page, const SubjectPage *subject, TermId id, GError **error)
{
    bool wants_rdf;
    if (!linked_data_wanted(page->visit, &wants_rdf, error))
        return false;
    Term term = page_term(page, id);
    Link link = link_to(page, id, subject->kind);
    /* One address for each thing, where its name allows that. */
    bool has_path = link.address.length && !memchr(link.address.data, '?', link.address.length);
    if (has_path != (*page->visit->rest != '\0') && link.address.length)
        return page_redirect(page, link.address, error);
    if (wants_rdf)
        return linked_data_send(page, id, subject->kind, error);
    add_heading(page, &term, &link, id);
    return subject->fill(page, id, error) && page_send(page, subject->template, error);
}

static Text find_successor(Page *page, const SubjectPage *subject, const TermId *ids)
{
    g_autoptr(MergedNames) names = merged_names_new(page->visit->txn, page->visit->prefixes);
    for (; *ids; ids++) {
        Term old = page_term(page, *ids);
        Term new = merged_into(names, subject->merged_kind, &old, page->arena);
        if (new.kind != TERM_NONE)
            return address_of(page, &new, subject->kind);
        new = subject->kind == AS_ENTITY ? merged_into(names, MERGED_CLASS, &old, page->arena) : new;
        if (new.kind != TERM_NONE && !reading_mentions(&page->reading, *ids))
            return address_of(page, &new, AS_CLASS);
        if (subject->kind == AS_ENTITY && reading_first(&page->reading, select_one(ORDER_PSO, *ids)))
            return address_of(page, &old, AS_RELATION);
    }
    return TEXT("");
}

static TermId find_existing(Page *page, const SubjectPage *subject, const TermId *ids)
{
    while (*ids && !subject->exists(page, *ids))
        ids++;
    return *ids;
}

bool subject_page_answer(Page *page, const SubjectPage *subject, GError **error)
{
    TermId ids[MAX_READINGS + 1];
    address_read(page, subject->kind, ids);
    TermId id = find_existing(page, subject, ids);
    if (id)
        return answer(page, subject, id, error);
    Text successor = find_successor(page, subject, ids);
    if (successor.length)
        return page_redirect(page, successor, error);
    if (subject->kind == AS_ENTITY) {
        page_read_all_graphs(page);
        id = find_existing(page, subject, ids);
    }
    if (id)
        return answer(page, subject, id, error);
    if (subject->kind == AS_RELATION && ontology_defines(page->visit->rest))
        return page_redirect(page, page_format(page, "%sontology", page->root.data), error);
    return results_send_unknown(page, subject->kind, error);
}
