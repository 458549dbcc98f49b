#include "elicit/crawl/records.h"

#include "llm/answer_text.h"

typedef enum { FIELD_SUBJECT, FIELD_RELATION, FIELD_OBJECT, FIELD_OTHER } Field;

static const Text field_names[FIELD_OTHER][2] = {
    [FIELD_SUBJECT] = {TEXT_INIT("s"), TEXT_INIT("subject")},
    [FIELD_RELATION] = {TEXT_INIT("p"), TEXT_INIT("predicate")},
    [FIELD_OBJECT] = {TEXT_INIT("o"), TEXT_INIT("object")},
};

/* An attempt at one record. */
typedef struct {
    const char *next, *end;
    Arena *arena;
    GArray *facts; /* gets the objects as they come */
    Fact shared;   /* the subject and relation */
    bool has[FIELD_OTHER];
} Scan;

static void skip_space(Scan *scan)
{
    while (scan->next < scan->end && g_ascii_isspace(*scan->next))
        scan->next++;
}

static bool take(Scan *scan, char expected)
{
    skip_space(scan);
    bool found = scan->next < scan->end && *scan->next == expected;
    scan->next += found;
    return found;
}

static bool unescape(Arena *arena, Text quoted, Text *value)
{
    g_autoptr(json_object) string = json_tokener_parse(arena_copy(arena, quoted).data);
    if (string)
        *value =
            arena_copy(arena, (Text){json_object_get_string(string), json_object_get_string_len(string)});
    return string != NULL;
}

/* After the opening quote. A raw line break shows that the closing one is missing. */
static bool read_string(Scan *scan, Text *value)
{
    const char *start = scan->next, *next = start;
    bool has_escapes = false;
    for (; next < scan->end && *next != '"' && *next != '\n'; next++) {
        if (*next == '\\' && next + 1 < scan->end) {
            has_escapes = true;
            next++;
        }
    }
    scan->next = next;
    if (next == scan->end || *next != '"')
        return false;
    scan->next++;
    *value = (Text){start, (size_t)(next - start)};
    return !has_escapes || unescape(scan->arena, (Text){start - 1, value->length + 2}, value);
}

static bool is_in_word(char byte)
{
    return g_ascii_isalnum(byte) || byte == '+' || byte == '-' || byte == '.';
}

/* A number or boolean keeps its text, and null is empty. */
static bool read_scalar(Scan *scan, Text *value)
{
    if (take(scan, '"'))
        return read_string(scan, value);
    const char *start = scan->next;
    while (scan->next < scan->end && is_in_word(*scan->next))
        scan->next++;
    Text word = {start, (size_t)(scan->next - start)};
    if (scan->next == scan->end)
        return false;
    bool is_null = text_equal(word, TEXT("null"));
    *value = is_null ? (Text){0} : word;
    return is_null || text_equal(word, TEXT("true")) || text_equal(word, TEXT("false")) ||
           (word.length && (g_ascii_isdigit(*start) || *start == '-'));
}

static bool read_item(Scan *scan, Field field)
{
    Text value;
    if (!read_scalar(scan, &value))
        return false;
    if (field == FIELD_SUBJECT)
        scan->shared.subject = value;
    else if (field == FIELD_RELATION)
        scan->shared.relation = value;
    else if (field == FIELD_OBJECT)
        g_array_append_vals(scan->facts, &(Fact){.object = value}, 1);
    return true;
}

static bool read_list(Scan *scan, Field field)
{
    do {
        if (take(scan, ']'))
            return true;
        if (!read_item(scan, field))
            return false;
    } while (take(scan, ','));
    return take(scan, ']');
}

static Field field_named(Text name)
{
    Field field = 0;
    while (field < FIELD_OTHER && !text_equal(name, field_names[field][0]) &&
           !text_equal(name, field_names[field][1]))
        field++;
    return field;
}

static bool read_member(Scan *scan)
{
    Text name;
    if (!take(scan, '"') || !read_string(scan, &name) || !take(scan, ':'))
        return false;
    Field field = field_named(name);
    if (field != FIELD_OTHER) {
        if (scan->has[field])
            return false;
        scan->has[field] = true;
    }
    return field >= FIELD_OBJECT && take(scan, '[') ? read_list(scan, field) : read_item(scan, field);
}

/* After the opening brace. */
static bool read_members(Scan *scan)
{
    do {
        if (take(scan, '}'))
            return true;
        if (!read_member(scan))
            return false;
    } while (take(scan, ','));
    return take(scan, '}');
}

static bool read_record(Scan *scan)
{
    guint first = scan->facts->len;
    bool is_whole = read_members(scan);
    bool is_cut_off = !is_whole && scan->next == scan->end && scan->facts->len > first;
    if (!(is_whole || is_cut_off) || !scan->has[FIELD_RELATION] || !scan->has[FIELD_OBJECT]) {
        g_array_set_size(scan->facts, first);
        return false;
    }
    for (guint i = first; i < scan->facts->len; i++) {
        Fact *fact = &g_array_index(scan->facts, Fact, i);
        *fact = (Fact){scan->shared.subject, scan->shared.relation, fact->object};
    }
    return true;
}

size_t records_scan(Text text, GArray *facts, Arena *arena)
{
    size_t count = 0;
    for (const char *brace; text.length && (brace = memchr(text.data, '{', text.length));) {
        Scan scan = {.next = brace + 1, .end = text.data + text.length, .arena = arena, .facts = facts};
        bool is_record = read_record(&scan);
        count += is_record;
        text = text_from(text, (size_t)((is_record ? scan.next : brace + 1) - text.data));
    }
    return count;
}
