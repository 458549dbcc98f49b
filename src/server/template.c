#include "server/template.h"

#include "base/progress.h"
#include "base/resource.h"
#include "rdf/escape.h"

#include <assert.h>

/* ---- Views ---- */

typedef struct Field Field;

struct Field {
    const char *name;
    Text value;
    View *first_item, *last_item;
    Field *next;
};

struct View {
    Arena *arena;
    const View *outer;
    Field *fields;
    View *next_item;
};

View *view_new(Arena *arena)
{
    View *view = arena_new(arena, View, 1);
    view->arena = arena;
    return view;
}

static Field *own_field(const View *view, const char *name)
{
    Field *field = view->fields;
    while (field && (*field->name != *name || strcmp(field->name, name) != 0))
        field = field->next;
    return field;
}

static Field *add_field(View *view, const char *name)
{
    Field *field = arena_new(view->arena, Field, 1);
    *field = (Field){.name = name, .next = view->fields};
    return view->fields = field;
}

void view_set(View *view, const char *name, Text value)
{
    add_field(view, name)->value = value;
}

void view_set_count(View *view, const char *name, uint64_t count)
{
    view_set(view, name, arena_copy(view->arena, text_of(progress_count(count).text)));
}

View *view_append(View *view, const char *name)
{
    Field *list = own_field(view, name);
    if (!list)
        list = add_field(view, name);
    View *item = view_new(view->arena);
    item->outer = view;
    *(list->last_item ? &list->last_item->next_item : &list->first_item) = item;
    return list->last_item = item;
}

/* ---- Reading templates ---- */

typedef enum {
    TAG_END,
    TAG_VALUE,
    TAG_SECTION = '#',
    TAG_INVERTED = '^',
    TAG_CLOSE = '/',
    TAG_PARTIAL = '>'
} TagKind;

typedef struct Piece Piece;

/* Literal text, and the tag after it. */
struct Piece {
    Text literal;
    TagKind kind;
    const char *name;
    Piece *inner, *next;
};

struct Templates {
    GHashTable *by_name; /* of Piece */
    Arena arena;
};

static Text template_source(const char *name)
{
    g_autofree char *path = g_strdup_printf("web/%s.html", name);
    return resource_text(path);
}

static Piece *read_piece(Arena *arena, const char **at)
{
    Piece *piece = arena_new(arena, Piece, 1);
    const char *opening = strstr(*at, "{{"), *closing = opening ? strstr(opening, "}}") : NULL;
    piece->literal = closing ? (Text){*at, (size_t)(opening - *at)} : text_of(*at);
    if (!closing)
        return piece;
    const char *name = opening + 2;
    piece->kind = strchr("#^/>", *name) ? (TagKind)*name++ : TAG_VALUE;
    piece->name = arena_copy(arena, (Text){name, (size_t)(closing - name)}).data;
    *at = closing + 2;
    return piece;
}

/* Reads to the tag that closes `section`, or to the end if that is NULL. */
static bool read_pieces(Arena *arena, const char **at, const char *section, Piece **link, GError **error)
{
    for (;; link = &(*link)->next) {
        Piece *piece = *link = read_piece(arena, at);
        if (piece->kind == TAG_END || piece->kind == TAG_CLOSE)
            return g_strcmp0(piece->name, section) == 0 ||
                   fail(error, ERROR_SYNTAX, "the tags of '%s' do not pair up",
                        section ? section : piece->name);
        if (piece->kind == TAG_PARTIAL && !template_source(piece->name).data)
            return fail(error, ERROR_SYNTAX, "there is no template '%s'", piece->name);
        if ((piece->kind == TAG_SECTION || piece->kind == TAG_INVERTED) &&
            !read_pieces(arena, at, piece->name, &piece->inner, error))
            return false;
    }
}

Templates *templates_new(GError **error)
{
    Templates *templates = g_new0(Templates, 1);
    templates->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) files = resource_paths("web");
    for (char **file = files; *file; file++) {
        if (!g_str_has_suffix(*file, ".html"))
            continue;
        Text stem = {*file, strlen(*file) - strlen(".html")};
        const char *name = arena_copy(&templates->arena, text_from(stem, strlen("web/"))).data;
        const char *source = template_source(name).data;
        Piece *first;
        if (!read_pieces(&templates->arena, &source, NULL, &first, error)) {
            g_prefix_error(error, "%s: ", *file);
            templates_free(templates);
            return NULL;
        }
        g_hash_table_insert(templates->by_name, (char *)name, first);
    }
    return templates;
}

void templates_free(Templates *templates)
{
    if (!templates)
        return;
    g_hash_table_unref(templates->by_name);
    arena_clear(&templates->arena);
    g_free(templates);
}

/* ---- Rendering ---- */

static const Field *find_field(const View *view, const char *name)
{
    static const Field absent;
    for (; view; view = view->outer) {
        const Field *field = own_field(view, name);
        if (field)
            return field;
    }
    return &absent;
}

static void render(const Templates *templates, const Piece *piece, const View *view, Output *output);

static void render_section(const Templates *templates, const Piece *piece, const View *view, Output *output)
{
    const Field *field = find_field(view, piece->name);
    if (piece->kind == TAG_INVERTED ? !field->value.length && !field->first_item : field->value.length > 0)
        render(templates, piece->inner, view, output);
    for (const View *item = field->first_item; item && piece->kind == TAG_SECTION; item = item->next_item)
        render(templates, piece->inner, item, output);
}

static void render(const Templates *templates, const Piece *piece, const View *view, Output *output)
{
    for (; piece; piece = piece->next) {
        output_text(output, piece->literal);
        if (piece->kind == TAG_VALUE)
            output_xml_text(output, find_field(view, piece->name)->value);
        else if (piece->kind == TAG_PARTIAL)
            template_render(templates, piece->name, view, output);
        else if (piece->inner)
            render_section(templates, piece, view, output);
    }
}

void template_render(const Templates *templates, const char *name, const View *view, Output *output)
{
    const Piece *first = g_hash_table_lookup(templates->by_name, name);
    assert(first);
    render(templates, first, view, output);
}
