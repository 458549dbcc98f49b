#include "elicit/prose.h"

#include "kb/vocabulary.h"

enum { MAX_NAME_CHARACTERS = 100, MAX_NAME_WORDS = 12 };

#define DIGITS "0123456789"

static bool has_word(GStrv words, const char *word)
{
    return g_strv_contains((const char *const *)words, word);
}

/* As in "Answer: yes" or "It is a part of a goat". */
static bool states(GStrv words, const char *word)
{
    for (; words[0] && words[1]; words++)
        if (g_str_equal(words[1], word) &&
            (!words[2] || g_str_equal(words[0], "a") || g_str_equal(words[0], "an")))
            return true;
    return false;
}

const char *prose_choice(const char *text, const char *first, const char *second)
{
    g_auto(GStrv) words = g_str_tokenize_and_fold(text, NULL, NULL);
    guint count = g_strv_length(words);
    if (!count)
        return NULL;
    const char *choices[] = {first, second};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++) {
        bool echoes_both = count > 2 && g_str_equal(words[1], "or") && g_str_equal(words[2], choices[!i]);
        bool concludes = states(words, choices[i]) && !has_word(words, choices[!i]) &&
                         !has_word(words, "not") && !has_word(words, "t");
        if ((g_str_equal(words[0], choices[i]) && !echoes_both) || concludes)
            return choices[i];
    }
    return NULL;
}

static size_t bullet_length(const char *text)
{
    if (g_str_has_prefix(text, "• "))
        return strlen("• ");
    return *text && strchr("-*+", *text) && text[1] == ' ' ? 2 : 0;
}

/* Of "1. ", "2) ", "1.2. " or "a. "; but "3.5 inch disk" has none. */
static size_t number_length(const char *text)
{
    size_t length = g_ascii_islower(*text) ? 1 : strspn(text, DIGITS ".");
    length += text[length] == ')' || text[length] == '.';
    return length > 1 && strchr(".)", text[length - 1]) && text[length] == ' ' ? length + 1 : 0;
}

static bool is_enclosed(const GString *line, const char *open, const char *close)
{
    return line->len >= strlen(open) + strlen(close) && g_str_has_prefix(line->str, open) &&
           g_str_has_suffix(line->str, close);
}

static void drop_full_stop(GString *line)
{
    while (line->len && strchr(". ", line->str[line->len - 1]))
        g_string_truncate(line, line->len - 1);
}

char *prose_trim(const char *text)
{
    static const char *const quotes[][2] = {{"\"", "\""}, {"“", "”"}, {"*", "*"}, {"`", "`"}};
    GString *line = g_string_new(NULL);
    label_clean(line, text_of(text));
    g_string_replace(line, "**", "", 0);
    g_string_erase(line, 0, (gssize)(bullet_length(line->str) + number_length(line->str)));
    drop_full_stop(line);
    for (size_t i = 0; i < G_N_ELEMENTS(quotes); i++)
        if (is_enclosed(line, quotes[i][0], quotes[i][1]))
            g_string_erase(g_string_truncate(line, line->len - strlen(quotes[i][1])), 0,
                           (gssize)strlen(quotes[i][0]));
    drop_full_stop(line);
    return g_strchug(g_string_free(line, false));
}

char *prose_key(const char *name)
{
    char *key = g_utf8_casefold(name, -1), *end = key;
    for (const char *at = key; *at; at++)
        if (!strchr(" _-", *at))
            *end++ = *at;
    *end = '\0';
    return key;
}

bool prose_is_same(const char *name, const char *other)
{
    g_autofree char *key = prose_key(name), *other_key = prose_key(other);
    return g_str_equal(key, other_key);
}

const char *prose_find(const GPtrArray *names, const char *name)
{
    for (guint i = 0; i < names->len; i++)
        if (prose_is_same(names->pdata[i], name))
            return names->pdata[i];
    return NULL;
}

bool prose_is_name(const char *text)
{
    size_t characters = 0, words = 1;
    bool has_letter = false;
    for (; *text; text = g_utf8_next_char(text), characters++) {
        words += *text == ' ';
        has_letter |= g_unichar_isalnum(g_utf8_get_char(text));
    }
    return has_letter && characters <= MAX_NAME_CHARACTERS && words <= MAX_NAME_WORDS;
}

bool prose_is_none(const char *text)
{
    static const char *const nothings[] = {"",    "-",   "–",    "—",      "none",
                                           "n/a", "etc", "more", "others", "not applicable"};
    for (size_t i = 0; i < G_N_ELEMENTS(nothings); i++)
        if (g_ascii_strcasecmp(text, nothings[i]) == 0)
            return true;
    return false;
}

GPtrArray *prose_split(const char *text)
{
    GPtrArray *items = g_ptr_array_new_with_free_func(g_free);
    unsigned depth = 0;
    for (const char *start = text, *at = text;; at++) {
        depth += *at == '(';
        depth -= *at == ')' && depth;
        if (*at && (depth || !strchr(",;", *at)))
            continue;
        start += strspn(start, " ");
        start += g_str_has_prefix(start, "and ") ? strlen("and ") : 0;
        g_autofree char *raw = g_strndup(start, (size_t)(at - start));
        g_autofree char *item = prose_trim(raw);
        if (!prose_is_none(item))
            g_ptr_array_add(items, g_steal_pointer(&item));
        if (!*at)
            return items;
        start = at + 1;
    }
}

static void clear_line(void *data)
{
    ProseLine *line = data;
    g_free(line->name);
    g_free(line->text);
}

GArray *prose_lines(const char *text)
{
    GArray *lines = g_array_new(false, false, sizeof(ProseLine));
    g_array_set_clear_func(lines, clear_line);
    g_auto(GStrv) rows = g_strsplit_set(text, "\r\n", -1);
    for (GStrv row = rows; *row; row++) {
        char *start = *row + strspn(*row, " \t"), *colon = strchr(start, ':');
        if (!*start || g_str_has_prefix(start, "```"))
            continue;
        if (colon)
            *colon = '\0';
        size_t number = number_length(start);
        ProseLine line = {prose_trim(start), colon ? prose_trim(colon + 1) : NULL,
                          .is_item = number || bullet_length(start),
                          .is_inner = start > *row || number > strspn(start, DIGITS) + strlen(". ")};
        g_array_append_val(lines, line);
    }
    return lines;
}

static void add_names(GPtrArray *names, GHashTable *keys, const char *list)
{
    g_autoptr(GPtrArray) items = prose_split(list);
    for (guint i = 0; i < items->len; i++)
        if (prose_is_name(items->pdata[i]) && g_hash_table_add(keys, prose_key(items->pdata[i])))
            g_ptr_array_add(names, g_strdup(items->pdata[i]));
}

GPtrArray *prose_names(const char *text)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) lines = prose_lines(text);
    bool has_items = false;
    for (guint i = 0; i < lines->len; i++)
        has_items |= g_array_index(lines, ProseLine, i).is_item;
    /* In a marked list a colon starts an explanation; elsewhere it ends an introduction. */
    for (guint i = 0; i < lines->len; i++) {
        const ProseLine *line = &g_array_index(lines, ProseLine, i);
        if (line->is_item || !has_items)
            add_names(names, keys, line->text && !line->is_item ? line->text : line->name);
    }
    return names;
}

bool prose_is_refusal(const char *text)
{
    static const char *const openings[] = {"sorry", "as an ai", "i can",   "i do",         "i am ",
                                           "i'm ",  "i’m ",     "i have ", "unfortunately"};
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++)
        if (g_ascii_strncasecmp(text, openings[i], strlen(openings[i])) == 0)
            return true;
    return false;
}

bool prose_has_names(const char *text)
{
    g_autoptr(GPtrArray) names = prose_names(text);
    return names->len > 0 && !prose_is_refusal(text);
}

bool prose_is_list(const char *text)
{
    g_autofree char *line = prose_trim(text);
    return prose_has_names(text) || (*line && prose_is_none(line));
}
