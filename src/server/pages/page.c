#include "server/pages/page.h"

#include "base/resource.h"
#include "kb/settings.h"
#include "server/pages/pages.h"

static Text keep(Visit *visit, const GString *string)
{
    return arena_copy(&visit->request->arena, (Text){string->str, string->len});
}

View *page_view_new(Visit *visit, Text title)
{
    g_autoptr(GString) root = g_string_new("./");
    for (const char *at = visit->request->path + 1; *at; at++)
        if (*at == '/')
            g_string_append(root, "../");
    g_autofree char *site_title = setting_get(visit->txn, SETTING_TITLE);

    View *view = view_new(&visit->request->arena);
    view_set(view, "title", title);
    view_set(view, "site_title",
             arena_copy(&visit->request->arena, text_of(site_title ? site_title : "gptkb")));
    view_set(view, "root", keep(visit, root));
    return view;
}

static void set_iri(Visit *visit, View *view, Text iri)
{
    g_autoptr(GString) text = g_string_new_len(iri.data, (gssize)iri.length);
    for (const Prefix *prefix = visit->prefixes->items; prefix < visit->prefixes->items + PREFIX_COUNT;
         prefix++) {
        if (!text_has_prefix(iri, prefix->iri))
            continue;
        g_string_printf(text, "%s:", prefix->name.data);
        g_string_append_len(text, iri.data + prefix->iri.length, (gssize)(iri.length - prefix->iri.length));
        if (prefix == &visit->prefixes->items[PREFIX_GPTKB]) {
            g_autoptr(GString) page = g_string_new(ENTITY_PATH);
            g_string_append_uri_escaped(page, text->str + prefix->name.length + 1, "%/!$&'()*+,;=:@", false);
            view_set(view, "entity", keep(visit, page));
        }
        break;
    }
    view_set(view, "text", keep(visit, text));
}

void page_set_term(Visit *visit, View *view, const Term *term)
{
    if (term->kind == TERM_IRI)
        set_iri(visit, view, term->text);
    else
        view_set(view, "text", arena_copy(&visit->request->arena, term->text));
}

bool page_send(Visit *visit, const char *template, const View *view, GError **error)
{
    if (!txn_check(visit->txn, error))
        return false;
    response_add_header(visit->response, "Content-Security-Policy", "default-src 'self'; base-uri 'none'");
    template_render(visit->site->templates, template, view, response_body(visit->response, "text/html"));
    return true;
}

bool handle_static_file(Visit *visit, GError **error)
{
    g_autofree char *path = g_strconcat("web/static/", visit->rest, NULL);
    Text file = g_str_has_suffix(path, ".css") ? resource_text(path) : (Text){0};
    if (!file.data)
        return fail(error, ERROR_NOT_FOUND, "there is no such file");
    output_text(response_body(visit->response, "text/css"), file);
    return true;
}
