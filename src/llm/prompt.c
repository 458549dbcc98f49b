#include "llm/prompt.h"

#include "base/resource.h"
#include "base/text_file.h"

/* Catches a mistyped folder or file name, which would otherwise leave the built-in prompts in use. */
static bool check_folder(const char *folder, GError **error)
{
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    if (!files)
        return fail(error, ERROR_USAGE, "there is no folder of prompts at %s", folder);
    for (const char *name; (name = g_dir_read_name(files));) {
        g_autofree char *path = g_strconcat("prompts/", name, NULL);
        if (resource_text(path).data)
            return true;
    }
    return fail(error, ERROR_USAGE, "no file in %s is named like a built-in prompt, such as facts.txt",
                folder);
}

static char *read_own(const char *path, GError **error)
{
    g_autofree char *text = text_file_read(path, error);
    bool is_read =
        text && (*g_strstrip(text) || fail(error, ERROR_INVALID, "the prompt in %s is empty", path));
    return is_read ? g_steal_pointer(&text) : NULL;
}

static char *read_template(const char *folder, const char *name, GError **error)
{
    if (folder && !check_folder(folder, error))
        return NULL;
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

char *prompt_fill(const char *template, const char *const *values)
{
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

char *prompt_load(const char *folder, const char *name, const char *const *values, GError **error)
{
    g_autofree char *template = read_template(folder, name, error);
    return template ? prompt_fill(template, values) : NULL;
}
