#include "server/pages/address.h"

#include "rdf/iri.h"

/* Longer addresses do not get through every proxy. */
enum { MAX_PARAMETER_BYTES = 2000 };

#define PATH_PUNCTUATION "%!$&'()*+,;=:@"

static const struct {
    Text path;
    int prefix;
} kinds[] = {
    [AS_ENTITY] = {TEXT_INIT(ENTITY_PATH), PREFIX_GPTKB},
    [AS_CLASS] = {TEXT_INIT("class/"), PREFIX_GPTKB},
    [AS_RELATION] = {TEXT_INIT(PROPERTY_PATH), PREFIX_GPTKBP},
};

static Text namespace_of(const Page *page, PageKind kind)
{
    return page->visit->prefixes->items[kinds[kind].prefix].iri;
}

static Text join(Page *page, Text first, Text second, Text third)
{
    size_t length = first.length + second.length + third.length;
    char *joined = arena_bytes(page->arena, length + 1);
    char *end = mempcpy(mempcpy(joined, first.data, first.length), second.data, second.length);
    *(char *)mempcpy(end, third.data, third.length) = '\0';
    return (Text){joined, length};
}

static Text escape(Page *page, Text text, const char *kept)
{
    g_autofree char *escaped = g_uri_escape_bytes((const guint8 *)text.data, text.length, kept);
    return arena_copy(page->arena, text_of(escaped));
}

static Text spell(Page *page, const Term *term)
{
    static const char *const closings[] = {
        [TERM_STRING] = "\"", [TERM_LANG_STRING] = "\"@", [TERM_TYPED] = "\"^^"};
    if (term->kind == TERM_NONE)
        return TEXT("");
    if (!term_is_literal(term))
        return join(page, term->kind == TERM_BLANK ? TEXT("_:") : TEXT(""), escape(page, term->text, ":/"),
                    TEXT(""));
    /* Given any characters to keep, GLib would keep a NUL too. */
    Text end = page_format(page, "%s%.*s", closings[term->kind], TEXT_ARGS(term->qualifier));
    return escape(page, join(page, TEXT("\""), term->text, end), NULL);
}

Term address_parameter(Page *page, const char *name)
{
    /* Not made valid, which would replace a literal's NUL. */
    Text spelled = request_parameter(page->visit->request, name);
    if (!spelled.length)
        return (Term){0};
    const char *closing = memrchr(spelled.data, '"', spelled.length);
    if (text_has_prefix(spelled, TEXT("_:")))
        return term_blank(text_from(spelled, 2));
    if (*spelled.data != '"' || closing == spelled.data)
        return term_iri(spelled);
    Text text = {spelled.data + 1, (size_t)(closing - spelled.data - 1)}, rest = text_of(closing + 1);
    if (text_has_prefix(rest, TEXT("^^")))
        return term_typed(text, text_from(rest, 2));
    return text_has_prefix(rest, TEXT("@")) ? term_lang_string(text, text_from(rest, 1)) : term_string(text);
}

static bool needs_no_escapes(Text name)
{
    for (size_t i = 0; i < name.length; i++)
        if (!g_ascii_isalnum(name.data[i]) && !strchr("_-.~" PATH_PUNCTUATION, name.data[i]))
            return false;
    return true;
}

/* Browsers drop "." and "..", even when escaped, and proxies refuse a stray percent sign. */
static bool survives_in_path(Text name)
{
    if (name.length && *name.data != '.' && !memchr(name.data, '%', name.length))
        return true;
    g_autofree char *plain = g_uri_unescape_segment(name.data, name.data + name.length, NULL);
    return plain && plain[strspn(plain, ".")] && !strstr(plain, "./") && !strstr(plain, "/.");
}

/* Empty if no path would lead back to the IRI. */
static Text path_name(Page *page, Text iri, Text namespace)
{
    Text name = text_has_prefix(iri, namespace) ? text_from(iri, namespace.length) : TEXT("");
    if (!survives_in_path(name))
        return TEXT("");
    if (needs_no_escapes(name))
        return name;
    Text escaped = escape(page, name, PATH_PUNCTUATION);
    Term twin = term_iri(join(page, namespace, escaped, TEXT("")));
    return memchr(name.data, '%', name.length) || txn_id(page->visit->txn, &twin) ? TEXT("") : escaped;
}

Text address_of(Page *page, const Term *term, PageKind kind)
{
    Text name = term->kind == TERM_IRI ? path_name(page, term->text, namespace_of(page, kind)) : TEXT("");
    if (!name.length)
        name = join(page, TEXT("?term="), spell(page, term), TEXT(""));
    return join(page, page->root, kinds[kind].path, name);
}

Text address_of_statements(Page *page, TermId subject, TermId relation, TermId object)
{
    static const char *const names[] = {"subject", "relation", "object"};
    const TermId ids[] = {subject, relation, object};
    Text address = page_format(page, "%sstatements", page->root.data);
    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(ids); i++) {
        if (!ids[i])
            continue;
        Term term = page_term(page, ids[i]);
        Text value = spell(page, &term);
        if (term_is_literal(&term) && value.length > MAX_PARAMETER_BYTES)
            return TEXT("");
        address = page_format(page, "%s%c%s=%s", address.data, count++ ? '&' : '?', names[i], value.data);
    }
    return address;
}

Text address_of_query(Page *page, Text query)
{
    return join(page, page->root, TEXT("query?query="), escape(page, query, ":/"));
}

Text address_label(Page *page)
{
    Term term = address_parameter(page, "term");
    Text name = term.kind == TERM_IRI ? iri_local_name(term.text) : term.text;
    name = *page->visit->rest || !name.data ? text_of(page->visit->rest) : name;
    g_autofree char *valid = g_utf8_make_valid(name.data, (gssize)name.length);
    g_autoptr(GString) label = g_string_new(NULL);
    iri_append_label(label, text_of(valid));
    return arena_copy(page->arena, (Text){label->str, label->len});
}

static size_t list_readings(Page *page, PageKind kind, Term terms[MAX_READINGS])
{
    const char *rest = page->visit->rest;
    if (!*rest) {
        terms[0] = address_parameter(page, "term");
        return terms[0].kind != TERM_NONE;
    }
    Text label = address_label(page);
    g_autofree char *unescaped = g_uri_unescape_string(rest, NULL);
    g_autoptr(GString) ours = g_string_new(NULL);
    iri_append_name(ours, label);
    const char *names[] = {rest, unescaped ? unescaped : rest, ours->str};
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (!i || !g_str_equal(names[i], rest))
            terms[count++] = term_iri(join(page, namespace_of(page, kind), text_of(names[i]), TEXT("")));
    if (kind == AS_CLASS)
        terms[count++] = term_string(label);
    return count;
}

void address_read(Page *page, PageKind kind, TermId ids[MAX_READINGS + 1])
{
    Term terms[MAX_READINGS];
    size_t count = list_readings(page, kind, terms);
    for (size_t i = 0; i < count; i++) {
        *ids = txn_id(page->visit->txn, &terms[i]);
        ids += *ids != NO_ID;
    }
    *ids = NO_ID;
}
