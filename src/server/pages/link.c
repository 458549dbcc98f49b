#include "server/pages/link.h"

#include "rdf/iri.h"

enum { MAX_NAME_CHARACTERS = 160, MAX_VALUE_CHARACTERS = 4000, MAX_LANGUAGES = 512 };

Text web_address(Text text)
{
    bool is_web = text_has_prefix(text, TEXT("https://")) || text_has_prefix(text, TEXT("http://"));
    return is_web && iri_is_valid(text) ? text : TEXT("");
}

static bool is_english(const Term *term)
{
    Text language = term->qualifier;
    return term->kind == TERM_STRING || text_equal(language, TEXT("en")) ||
           text_has_prefix(language, TEXT("en-"));
}

static bool is_blank(Text text)
{
    while (text.length && g_ascii_isspace(*text.data))
        text = text_from(text, 1);
    return !text.length;
}

Text link_preferred_text(Page *page, TermId subject, TermId relation)
{
    Row rows[MAX_LANGUAGES];
    size_t count =
        reading_rows(&page->reading, select_two(ORDER_SPO, subject, relation), 0, MAX_LANGUAGES, rows);
    Text first = {0};
    for (size_t i = 0; i < count; i++) {
        Term term = page_term(page, rows[i].at[2]);
        if (!term_is_literal(&term) || is_blank(term.text))
            continue;
        if (is_english(&term))
            return term.text;
        if (!first.length)
            first = term.text;
    }
    return first;
}

static Text stored_label(Page *page, TermId id)
{
    Text label = {0};
    for (size_t i = 0; i < LABEL_RELATION_COUNT && !label.length; i++)
        if (page->reading.name_relations[i])
            label = link_preferred_text(page, id, page->reading.name_relations[i]);
    return label;
}

static bool has_facts(Page *page, TermId id)
{
    for (Scan scan = reading_scan(&page->reading, select_one(ORDER_SPO, id)); scan_next(&scan);)
        for (size_t i = 0; i < scan.window.count; i++)
            if (page_is_fact(page, scan.window.column[1][i]))
                return true;
    return false;
}

/* Our own names read as words; the standard vocabularies keep their prefixes. */
static Text name_in_iri(Page *page, Text iri)
{
    const Prefix *prefixes = page->visit->prefixes->items;
    Text name = iri_local_name(iri);
    for (int i = 0; i < PREFIX_COUNT; i++) {
        if (!text_has_prefix(iri, prefixes[i].iri))
            continue;
        name = text_from(iri, prefixes[i].iri.length);
        if (i == PREFIX_GPTKBP && name.length && !memchr(name.data, '%', name.length))
            return name;
        if (i != PREFIX_GPTKB && i != PREFIX_GPTKBP)
            return page_format(page, "%s:%.*s", prefixes[i].name.data, TEXT_ARGS(name));
        break;
    }
    g_autoptr(GString) label = g_string_new(NULL);
    iri_append_label(label, name);
    return label->len ? arena_copy(page->arena, (Text){label->str, label->len}) : iri;
}

static bool is_own_relation(const Page *page, const Term *term)
{
    return term->kind == TERM_IRI &&
           text_has_prefix(term->text, page->visit->prefixes->items[PREFIX_GPTKBP].iri);
}

static Link link_to_literal(Page *page, const Term *term)
{
    return (Link){
        .text = page_shorten(page, term->text, MAX_VALUE_CHARACTERS),
        .address = web_address(term->text),
        .note = term->kind == TERM_TYPED ? name_in_iri(page, term->qualifier) : term->qualifier,
    };
}

Link link_to_known(Page *page, TermId id, const Term *term, PageKind kind)
{
    if (term->kind == TERM_NONE || (term_is_literal(term) && kind != AS_CLASS))
        return link_to_literal(page, term);
    Link link = {.address = address_of(page, term, kind), .is_node = !term_is_literal(term)};
    link.unexplored = kind == AS_ENTITY && !has_facts(page, id);
    if (link.is_node && !is_own_relation(page, term))
        link.text = stored_label(page, id);
    if (!link.text.length)
        link.text = term->kind == TERM_IRI     ? name_in_iri(page, term->text)
                    : term->kind == TERM_BLANK ? page_format(page, "_:%.*s", TEXT_ARGS(term->text))
                                               : term->text;
    link.text = page_shorten(page, link.text, MAX_NAME_CHARACTERS);
    return link;
}

Link link_to(Page *page, TermId id, PageKind kind)
{
    Term term = page_term(page, id);
    return link_to_known(page, id, &term, kind);
}

Link link_to_term(Page *page, const Term *term)
{
    TermId id = term_is_literal(term) || term->kind == TERM_NONE ? NO_ID : txn_id(page->visit->txn, term);
    if (!id && term->kind == TERM_IRI)
        return (Link){.text = term->text, .address = web_address(term->text)};
    bool is_relation = is_own_relation(page, term) || id_in(id, FIRST_PREDICATE_ID, FIRST_LITERAL_ID);
    return id ? link_to_known(page, id, term, is_relation ? AS_RELATION : AS_ENTITY)
              : link_to_literal(page, term);
}

PageKind link_object_kind(const Page *page, TermId relation)
{
    bool is_class = relation == page->class_relation || relation == page->relations[ROLE_TYPE] ||
                    relation == page->relations[ROLE_SUBCLASS_OF];
    return is_class ? AS_CLASS : AS_ENTITY;
}

Link link_to_object(Page *page, TermId relation, TermId object)
{
    return link_to(page, object, link_object_kind(page, relation));
}

/* Each field is set, so that none is taken from an outer item. */
void view_set_link(View *view, const Link *link)
{
    view_set(view, "text", link->text);
    view_set(view, "note", link->note);
    view_set(view, "unexplored", link->unexplored ? TEXT("yes") : TEXT(""));
    view_set(view, "href", link->address);
}

View *view_append_link(View *view, const char *name, Link link)
{
    View *item = view_append(view, name);
    view_set_link(item, &link);
    return item;
}
