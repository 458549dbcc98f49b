#include "kb/vocabulary.h"

#include "kb/settings.h"
#include "rdf/iri.h"

static Term own_relation(Vocabulary *vocabulary, Text name)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    Term relation = vocabulary_relation(vocabulary, name, buffer);
    return term_copy(&vocabulary->arena, &relation);
}

Vocabulary *vocabulary_new(Txn *txn)
{
    Vocabulary *vocabulary = g_new0(Vocabulary, 1);
    vocabulary->prefixes = kb_prefixes(txn);
    vocabulary->entities = vocabulary->prefixes->items[PREFIX_GPTKB].iri;
    vocabulary->relations = vocabulary->prefixes->items[PREFIX_GPTKBP].iri;
    vocabulary->label = term_iri(TEXT(RDFS_NS "label"));
    vocabulary->instance_of = own_relation(vocabulary, TEXT(INSTANCE_OF));
    vocabulary->bfs_layer = own_relation(vocabulary, TEXT(BFS_LAYER));
    vocabulary->bfs_parent = own_relation(vocabulary, TEXT(BFS_PARENT));
    return vocabulary;
}

void vocabulary_free(Vocabulary *vocabulary)
{
    if (!vocabulary)
        return;
    prefixes_free(vocabulary->prefixes);
    arena_clear(&vocabulary->arena);
    g_free(vocabulary);
}

static Term name_within(Text prefix, Text label, GString *buffer)
{
    g_string_truncate(buffer, 0);
    g_string_append_len(buffer, prefix.data, (gssize)prefix.length);
    iri_append_name(buffer, label);
    return term_iri((Text){buffer->str, buffer->len});
}

Term vocabulary_entity(const Vocabulary *vocabulary, Text label, GString *buffer)
{
    return name_within(vocabulary->entities, label, buffer);
}

Term vocabulary_relation(const Vocabulary *vocabulary, Text label, GString *buffer)
{
    return name_within(vocabulary->relations, label, buffer);
}

bool vocabulary_is_fact(const Vocabulary *vocabulary, const Term *predicate)
{
    return text_has_prefix(predicate->text, vocabulary->relations) &&
           !term_equal(predicate, &vocabulary->bfs_layer) && !term_equal(predicate, &vocabulary->bfs_parent);
}

static bool is_plain_ascii(Text text)
{
    bool is_plain = !text.length || (text.data[0] != ' ' && text.data[text.length - 1] != ' ');
    for (size_t i = 0; i < text.length; i++)
        is_plain &= text.data[i] >= ' ' && text.data[i] <= '~';
    return is_plain;
}

static bool is_control(gunichar character)
{
    GUnicodeType type = g_unichar_type(character);
    return type == G_UNICODE_CONTROL || type == G_UNICODE_LINE_SEPARATOR ||
           type == G_UNICODE_PARAGRAPH_SEPARATOR;
}

static void append_as_trimmed_line(GString *label, const char *text)
{
    size_t trimmed_length = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        if (!is_control(character) && !g_unichar_isspace(character))
            trimmed_length = g_string_append_unichar(label, character)->len;
        else if (label->len && (!is_control(character) || label->len == trimmed_length))
            g_string_append_c(label, ' ');
    }
    g_string_truncate(label, trimmed_length);
}

Text label_clean(GString *label, Text text)
{
    g_string_append_len(g_string_truncate(label, 0), text.data, (gssize)text.length);
    if (!is_plain_ascii(text)) {
        for (size_t i = 0; i < label->len; i++)
            if (!label->str[i])
                label->str[i] = '\n';
        g_autofree char *valid = g_utf8_make_valid(label->str, -1);
        g_autofree char *composed = g_utf8_normalize(valid, -1, G_NORMALIZE_NFC);
        append_as_trimmed_line(g_string_truncate(label, 0), composed);
    }
    return (Text){label->str, label->len};
}
