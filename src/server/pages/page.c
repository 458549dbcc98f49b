#include "server/pages/page.h"

#include "kb/vocabulary.h"
#include "server/pages/mined.h"

#include <inttypes.h>

#define CONTENT_POLICY                                                                                       \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "    \
    "form-action 'self'; base-uri 'none'; frame-ancestors 'self'"

static const struct {
    int prefix;
    const char *name;
} role_names[ROLE_COUNT] = {
    [ROLE_INSTANCE_OF] = {PREFIX_GPTKBP, INSTANCE_OF}, [ROLE_LAYER] = {PREFIX_GPTKBP, BFS_LAYER},
    [ROLE_PARENT] = {PREFIX_GPTKBP, BFS_PARENT},       [ROLE_TYPE] = {PREFIX_RDF, "type"},
    [ROLE_SUBCLASS_OF] = {PREFIX_RDFS, "subClassOf"},  [ROLE_COMMENT] = {PREFIX_RDFS, "comment"},
};

static void leave_out_own_graphs(Page *page)
{
    GArray *graphs = page->reading.graphs;
    for (guint i = graphs->len - 1; i > 0; i--)
        if (text_has_prefix(page_term(page, g_array_index(graphs, TermId, i)).text,
                            page->visit->prefixes->items[PREFIX_GPTKBP].iri))
            g_array_remove_index(graphs, i);
}

static void find_relations(Page *page)
{
    Term terms[ROLE_COUNT];
    for (RelationRole role = 0; role < ROLE_COUNT; role++)
        terms[role] =
            term_iri(page_format(page, "%s%s", page->visit->prefixes->items[role_names[role].prefix].iri.data,
                                 role_names[role].name));
    txn_ids(page->visit->txn, terms, ROLE_COUNT, page->relations);
    TermId own = page->relations[ROLE_INSTANCE_OF], type = page->relations[ROLE_TYPE];
    page->class_relation = !type || reading_first(&page->reading, select_one(ORDER_POS, own)) ? own : type;
}

static Text path_to_root(Page *page)
{
    g_autoptr(GString) root = g_string_new(NULL);
    for (const char *at = page->visit->request->path; (at = strchr(at + 1, '/'));)
        g_string_append(root, "../");
    return arena_copy(page->arena, text_of(root->len ? root->str : "./"));
}

Page page_open(Visit *visit)
{
    Page page = {visit, &visit->request->arena, .view = view_new(&visit->request->arena)};
    page.root = path_to_root(&page);
    reading_init(&page.reading, visit->txn, READ_ALL_GRAPHS);
    leave_out_own_graphs(&page);
    find_relations(&page);
    Text title = page_setting(&page, SETTING_TITLE);
    view_set(page.view, "site_title", title.length ? title : TEXT("gptkb"));
    view_set(page.view, "root", page.root);
    mined_add_navigation(&page);
    return page;
}

void page_clear(Page *page)
{
    reading_clear(&page->reading);
}

void page_read_all_graphs(Page *page)
{
    reading_clear(&page->reading);
    reading_init(&page->reading, page->visit->txn, READ_ALL_GRAPHS);
}

bool page_is_fact(const Page *page, TermId relation)
{
    for (size_t i = 0; i < NAME_RELATION_COUNT; i++)
        if (relation == page->reading.name_relations[i])
            return false;
    return relation != page->relations[ROLE_LAYER] && relation != page->relations[ROLE_PARENT] &&
           (relation != page->relations[ROLE_TYPE] || relation == page->class_relation);
}

Term page_term(Page *page, TermId id)
{
    Term term;
    txn_terms(page->visit->txn, &id, 1, page->arena, &term);
    return term;
}

Text page_format(Page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_copy(page->arena, text_of(text));
}

Text page_date(Page *page, int64_t unix_seconds, const char *format)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(unix_seconds);
    g_autofree char *text = time ? g_date_time_format(time, format) : NULL;
    return text ? arena_copy(page->arena, text_of(text)) : TEXT("");
}

Text page_setting(Page *page, Setting setting)
{
    g_autofree char *value = setting_get(page->visit->txn, setting);
    return value ? arena_copy(page->arena, text_of(value)) : TEXT("");
}

Text page_parameter(Page *page, const char *name)
{
    Text value = request_parameter(page->visit->request, name);
    g_autofree char *valid = value.length ? g_utf8_make_valid(value.data, (gssize)value.length) : NULL;
    return valid ? arena_copy(page->arena, text_of(valid)) : TEXT("");
}

Text page_shorten(Page *page, Text text, size_t characters)
{
    size_t end = 0;
    for (size_t count = 0; text.length > characters && end < text.length; count++) {
        if (count == characters)
            return page_format(page, "%.*s…", (int)end, text.data);
        end = (size_t)(g_utf8_next_char(text.data + end) - text.data);
    }
    return text;
}

uint64_t page_offset(Page *page)
{
    guint64 number = 1;
    g_ascii_string_to_unsigned(page_parameter(page, "page").data, 10, 1, G_MAXUINT32, &number, NULL);
    return (number - 1) * PAGE_ITEMS;
}

void page_add_pager(Page *page, Text address, uint64_t total)
{
    uint64_t number = page_offset(page) / PAGE_ITEMS + 1, last = (total + PAGE_ITEMS - 1) / PAGE_ITEMS;
    if (number == 1 && last <= 1)
        return;
    View *pager = view_append(page->view, "pager");
    const char *joint = memchr(address.data, '?', address.length) ? "&" : "?";
    view_set(pager, "address", page_format(page, "%.*s%spage=", TEXT_ARGS(address), joint));
    view_set_count(pager, "number", number);
    view_set_count(pager, "last_number", last);
    if (number > 1)
        view_set(pager, "previous", page_format(page, "%" PRIu64, MIN(number - 1, MAX(last, 1))));
    if (number < last) {
        view_set(pager, "next", page_format(page, "%" PRIu64, number + 1));
        view_set(pager, "last", page_format(page, "%" PRIu64, last));
    }
}

bool page_send(Page *page, const char *template, GError **error)
{
    Visit *visit = page->visit;
    if (!txn_check(visit->txn, error))
        return false;
    response_add_header(visit->response, "Content-Security-Policy", CONTENT_POLICY);
    template_render(visit->site->templates, template, page->view,
                    response_body(visit->response, "text/html"));
    return true;
}

/* Not a permanent one, since a merge can be undone. */
bool page_redirect(Page *page, Text address, GError **error)
{
    Text format = page_parameter(page, "format");
    g_autofree char *escaped = g_uri_escape_string(format.data, NULL, false);
    if (format.length)
        address = page_format(page, "%.*s%sformat=%s", TEXT_ARGS(address),
                              memchr(address.data, '?', address.length) ? "&" : "?", escaped);
    response_set_status(page->visit->response, STATUS_FOUND);
    response_add_header(page->visit->response, "Location", arena_copy(page->arena, address).data);
    return txn_check(page->visit->txn, error);
}
