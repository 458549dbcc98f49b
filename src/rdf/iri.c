#include "rdf/iri.h"

#include "rdf/characters.h"

/* The parts of RFC 3986, each with its delimiter, so that a missing part is an empty one. */
typedef struct {
    Text scheme, authority, path, query, fragment;
} Parts;

static void append(GString *string, Text text)
{
    g_string_append_len(string, text.data, (gssize)text.length);
}

static bool is_one_of(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

/* With its colon; 0 if there is no scheme. */
static size_t scheme_length(Text iri)
{
    if (!iri.length || !g_ascii_isalpha(iri.data[0]))
        return 0;
    for (size_t i = 1; i < iri.length; i++) {
        if (iri.data[i] == ':')
            return i + 1;
        if (!g_ascii_isalnum(iri.data[i]) && !is_one_of(iri.data[i], "+-."))
            break;
    }
    return 0;
}

bool iri_is_absolute(Text iri)
{
    return scheme_length(iri) > 0;
}

bool iri_allows(gunichar character)
{
    return character >= 0x80 || !is_stop((char)character, STOP_IRI);
}

bool iri_is_valid(Text iri)
{
    Text rest = text_from(iri, plain_length(iri, STOP_IRI | STOP_NON_ASCII));
    return iri_is_absolute(iri) && plain_length(rest, STOP_IRI) == rest.length && is_utf8(rest);
}

/* Takes from `rest` its first `least` bytes, and what follows them up to one of `delimiters`. */
static Text take(Text *rest, size_t least, const char *delimiters)
{
    Text part = {rest->data, least};
    while (part.length < rest->length && !is_one_of(rest->data[part.length], delimiters))
        part.length++;
    *rest = text_from(*rest, part.length);
    return part;
}

static Parts split(Text iri)
{
    Parts parts = {.scheme = {iri.data, scheme_length(iri)}};
    Text rest = text_from(iri, parts.scheme.length);
    if (text_has_prefix(rest, TEXT("//")))
        parts.authority = take(&rest, 2, "/?#");
    parts.path = take(&rest, 0, "?#");
    parts.query = take(&rest, 0, "#");
    parts.fragment = rest;
    return parts;
}

/* Up to and including the last of `delimiters`. */
static Text through_last(Text text, const char *delimiters)
{
    while (text.length && !is_one_of(text.data[text.length - 1], delimiters))
        text.length--;
    return text;
}

/* Appends segments to the path that starts at `root`, applying "." and ".." as in section 5.2.4. */
static void append_segments(GString *iri, size_t root, Text path)
{
    while (path.length) {
        Text segment = take(&path, 0, "/");
        Text slash = {path.data, MIN(path.length, 1)};
        path = text_from(path, slash.length);
        if (text_equal(segment, TEXT(".."))) {
            if (iri->len > root + 1)
                g_string_truncate(
                    iri, root + through_last((Text){iri->str + root, iri->len - root - 1}, "/").length);
        } else if (!text_equal(segment, TEXT("."))) {
            append(iri, segment);
            append(iri, slash);
        }
    }
}

static void append_path(GString *iri, const Parts *base, const Parts *reference)
{
    size_t root = iri->len;
    if (!reference->authority.length && reference->path.data[0] != '/') {
        bool is_bare_host = base->authority.length && !base->path.length;
        append_segments(iri, root, is_bare_host ? TEXT("/") : through_last(base->path, "/"));
    }
    append_segments(iri, root, reference->path);
}

void iri_resolve(GString *iri, Text base, Text reference)
{
    if (iri_is_absolute(reference)) {
        append(iri, reference);
        return;
    }
    Parts inherited = split(base), own = split(reference);
    append(iri, inherited.scheme);
    append(iri, own.authority.length ? own.authority : inherited.authority);
    if (own.authority.length || own.path.length) {
        append_path(iri, &inherited, &own);
        append(iri, own.query);
    } else {
        append(iri, inherited.path);
        append(iri, own.query.length ? own.query : inherited.query);
    }
    append(iri, own.fragment);
}

char *iri_of_path(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return g_filename_to_uri(absolute, NULL, NULL);
}

static Text trim(Text text)
{
    while (text.length && g_unichar_isspace(g_utf8_get_char(text.data)))
        text = text_from(text, (size_t)(g_utf8_next_char(text.data) - text.data));
    while (text.length) {
        const char *last = g_utf8_prev_char(text.data + text.length);
        if (!g_unichar_isspace(g_utf8_get_char(last)))
            break;
        text.length = (size_t)(last - text.data);
    }
    return text;
}

static void append_encoded(GString *iri, Text text)
{
    static const char digits[] = "0123456789ABCDEF";
    size_t start = iri->len;
    char *next = g_string_set_size(iri, start + 3 * text.length)->str + start;
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        if (byte == ' ') {
            *next++ = '_';
        } else if (!is_stop(byte, STOP_NAME) || byte == '.' || byte == '~') {
            *next++ = byte;
        } else {
            *next++ = '%';
            *next++ = digits[(guchar)byte >> 4];
            *next++ = digits[byte & 15];
        }
    }
    g_string_truncate(iri, (size_t)(next - iri->str));
}

void iri_append_name(GString *iri, Text label)
{
    label = trim(label);
    /* ASCII is in NFC already, and GLib would cut a label at a NUL. */
    bool as_it_is =
        plain_length(label, STOP_NON_ASCII) == label.length || memchr(label.data, 0, label.length);
    g_autofree char *normal =
        as_it_is ? NULL : g_utf8_normalize(label.data, (gssize)label.length, G_NORMALIZE_NFC);
    append_encoded(iri, normal ? text_of(normal) : label);
}

void iri_append_label(GString *label, Text name)
{
    size_t start = label->len;
    g_autofree char *decoded = g_uri_unescape_segment(name.data, name.data + name.length, NULL);
    append(label, decoded && g_utf8_validate(decoded, -1, NULL) ? text_of(decoded) : name);
    g_strdelimit(label->str + start, "_", ' ');
}

Text iri_local_name(Text iri)
{
    return text_from(iri, through_last(iri, "#/:").length);
}
