/* RDF/XML, through Raptor.
 *
 * Raptor is given one tag at a time, each after xml_guard.h has passed it. That also gives an error
 * the place of its tag, for Raptor knows no columns.
 */
#include "rdf/place.h"
#include "rdf/raptor.h"
#include "rdf/reading.h"
#include "rdf/xml_guard.h"

enum { ENCODING_BYTES = 4, CHUNK_BYTES = 64 * 1024 };

/* Raptor needs a base. This one shows up in whatever was resolved against it. */
#define MISSING_BASE "x-no-base:/"

typedef struct {
    const Reading *reading;
    XmlGuard *guard;
    raptor_parser *parser;
    guint64 blank_count;
    Place place;
    GError *error; /* the first one */
} XmlReader;

/* Raptor's callbacks for errors and blank nodes belong to a world, not to a parser. */
static _Thread_local XmlReader *current;

static void stop(XmlReader *reader, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void stop(XmlReader *reader, const char *format, ...)
{
    if (reader->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    reader->error = g_error_new_valist(GPTKB_ERROR, ERROR_SYNTAX, format, arguments);
    va_end(arguments);
    place_error(reader->place, input_name(reader->reading->input), &reader->error);
}

/* Raptor may report success after an error, so this is what counts. It only warns of some errors. */
static void on_log(G_GNUC_UNUSED void *unused, raptor_log_message *message)
{
    bool is_error = message->level >= RAPTOR_LOG_LEVEL_ERROR ||
                    g_str_has_suffix(message->text, "skipping.") ||
                    g_str_has_suffix(message->text, "forbidden.");
    if (current && is_error)
        stop(current, "%s", message->text);
}

/* Raptor checks an rdf:nodeID only after this, so the label must start as that does. */
static unsigned char *label_blank(G_GNUC_UNUSED void *unused, unsigned char *node_id)
{
    const Reading *reading = current->reading;
    g_autofree char *label = node_id ? g_strconcat((char *)node_id, reading->named_blanks.data, NULL)
                                     : g_strdup_printf("%s%" G_GUINT64_FORMAT, reading->unnamed_blanks.data,
                                                       ++current->blank_count);
    if (node_id)
        raptor_free_memory(node_id);
    return memcpy(raptor_alloc_memory(strlen(label) + 1), label, strlen(label) + 1);
}

/* Worlds are lent out and never freed: freeing one would clean up libxml2 under the other threads. */
static GMutex worlds_mutex;
static GQueue idle_worlds;

static raptor_world *new_world(void)
{
    raptor_world *world = raptor_new_world();
    configure_raptor(world);
    raptor_world_set_log_handler(world, NULL, on_log);
    raptor_world_set_generate_bnodeid_handler(world, NULL, label_blank);
    raptor_world_open(world);
    return world;
}

static raptor_world *borrow_world(void)
{
    g_mutex_lock(&worlds_mutex);
    raptor_world *world = idle_worlds.length ? g_queue_pop_head(&idle_worlds) : new_world();
    g_mutex_unlock(&worlds_mutex);
    return world;
}

static void return_world(raptor_world *world)
{
    g_mutex_lock(&worlds_mutex);
    g_queue_push_head(&idle_worlds, world);
    g_mutex_unlock(&worlds_mutex);
}

static Term checked_term(XmlReader *reader, raptor_term *node)
{
    Term term = term_of_raptor(node);
    Text language = xml_guard_language(reader->guard);
    if (term.kind == TERM_STRING && !node->value.literal.datatype && language.length)
        term = term_lang_string(term.text, language);
    Text iri = term.kind == TERM_IRI ? term.text : term.qualifier;
    g_autoptr(GError) cause = NULL;
    if (text_has_prefix(iri, TEXT(MISSING_BASE)))
        stop(reader, NO_BASE_MESSAGE, TEXT_ARGS(text_from(iri, strlen(MISSING_BASE))));
    else if (!term_check(&term, &cause))
        stop(reader, "%s", cause->message);
    return term;
}

static void on_statement(void *data, raptor_statement *statement)
{
    XmlReader *reader = data;
    const Reading *reading = reader->reading;
    Quad quad = {checked_term(reader, statement->subject), checked_term(reader, statement->predicate),
                 checked_term(reader, statement->object), reading->options.graph};
    if (!reader->error)
        reading->sink(reading->context, &quad, &reader->error);
}

/* Up to the next tag that follows a '>'. So it has at most one tag, and neither a comment full of '<'
 * nor one full of '>' makes libxml2 search its buffer again for each. */
static Text next_piece(Text bytes)
{
    const char *closing = memchr(bytes.data, '>', bytes.length);
    const char *opening =
        closing ? memchr(closing, '<', bytes.length - (size_t)(closing - bytes.data)) : NULL;
    return opening ? (Text){bytes.data, (size_t)(opening - bytes.data)} : bytes;
}

static void parse_piece(XmlReader *reader, Text piece, bool is_last)
{
    if (!xml_guard_check(reader->guard, piece, is_last, &reader->error))
        place_error(reader->place, input_name(reader->reading->input), &reader->error);
    else if (raptor_parser_parse_chunk(reader->parser, (const unsigned char *)piece.data, piece.length,
                                       is_last) != 0)
        stop(reader, "this is not well-formed RDF/XML");
    reader->place = place_after(reader->place, piece);
}

static void parse_input(XmlReader *reader)
{
    g_autofree char *chunk = g_malloc(CHUNK_BYTES);
    /* Raptor only stores its first piece, so that is just the bytes that tell the encoding. */
    size_t size = ENCODING_BYTES, count = 0;
    while (!reader->error && input_read(reader->reading->input, chunk, size, &count, &reader->error)) {
        for (Text rest = {chunk, count}; rest.length && !reader->error;) {
            Text piece = next_piece(rest);
            parse_piece(reader, piece, false);
            rest = text_from(rest, piece.length);
        }
        if (count < size && !reader->error) {
            parse_piece(reader, TEXT(""), true);
            return;
        }
        size = CHUNK_BYTES;
    }
}

bool rdfxml_read(const Reading *reading, GError **error)
{
    raptor_world *world = borrow_world();
    XmlReader reader = {
        .reading = reading, .guard = xml_guard_new(), .parser = raptor_new_parser(world, "rdfxml")};
    current = &reader;
    raptor_parser_set_option(reader.parser, RAPTOR_OPTION_NO_NET, NULL, 1);
    raptor_parser_set_option(reader.parser, RAPTOR_OPTION_NO_FILE, NULL, 1);
    raptor_parser_set_option(reader.parser, RAPTOR_OPTION_NORMALIZE_LANGUAGE, NULL, 0);
    raptor_parser_set_statement_handler(reader.parser, &reader, on_statement);

    const char *base = reading->options.base ? reading->options.base : MISSING_BASE;
    raptor_uri *base_uri = raptor_new_uri(world, (const unsigned char *)base);
    if (raptor_parser_parse_start(reader.parser, base_uri) == 0)
        parse_input(&reader);
    else
        stop(&reader, "Raptor cannot start on this document");

    raptor_free_uri(base_uri);
    raptor_free_parser(reader.parser);
    xml_guard_free(reader.guard);
    current = NULL;
    return_world(world);
    if (reader.error)
        g_propagate_error(error, reader.error);
    return !reader.error;
}
