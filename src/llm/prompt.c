#include "llm/prompt.h"

#include "base/resource.h"

static char *read_own(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    size_t length = 0;
    if (!g_file_get_contents(path, &text, &length, error))
        return NULL;
    if (!g_utf8_validate_len(text, length, NULL)) {
        g_set_error(error, GPTKB_ERROR, ERROR_SYNTAX, "%s is not UTF-8 text; save it as UTF-8", path);
        return NULL;
    }
    /* The same words are the same prompt, whichever editor saved them. */
    GString *plain = g_string_new(g_str_has_prefix(text, "\uFEFF") ? g_utf8_next_char(text) : text);
    g_string_replace(plain, "\r\n", "\n", 0);
    return g_string_free(plain, false);
}

static char *read_template(const char *folder, const char *name, GError **error)
{
    if (folder && !g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        g_set_error(error, GPTKB_ERROR, ERROR_USAGE, "there is no folder of prompts at %s", folder);
        return NULL;
    }
    g_autofree char *own = folder ? g_strdup_printf("%s/%s.txt", folder, name) : NULL;
    if (own && g_file_test(own, G_FILE_TEST_EXISTS))
        return read_own(own, error);
    g_autofree char *path = g_strdup_printf("prompts/%s.txt", name);
    Text text = resource_text(path);
    if (!text.data)
        g_set_error(error, GPTKB_ERROR, ERROR_NOT_FOUND, "there is no prompt named %s", name);
    return g_strdup(text.data);
}

/* The pair whose "{word}" `text` starts with, or NULL. */
static const char *const *find_placeholder(const char *text, const char *const *values)
{
    for (; *text == '{' && values && *values; values += 2)
        if (g_str_has_prefix(text + 1, *values) && text[1 + strlen(*values)] == '}')
            return values;
    return NULL;
}

char *prompt_load(const char *folder, const char *name, const char *const *values, GError **error)
{
    g_autofree char *template = read_template(folder, name, error);
    if (!template)
        return NULL;
    /* One pass, so that braces in a value stay text. */
    GString *prompt = g_string_new(NULL);
    for (const char *at = template; *at;) {
        const char *const *pair = find_placeholder(at, values);
        if (pair) {
            g_string_append(prompt, pair[1]);
            at += strlen(pair[0]) + strlen("{}");
        } else {
            g_string_append_c(prompt, *at++);
        }
    }
    return g_strstrip(g_string_free(prompt, false));
}
