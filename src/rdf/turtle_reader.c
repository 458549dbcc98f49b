/* A recursive-descent parser for Turtle and TriG, and for their subsets N-Triples and N-Quads.
 *
 * Each function starts at the first token of its rule, and leaves the lexer at the token after it.
 * A term is copied once, into a slot that is used again for the next term in the same position;
 * so reading does not allocate.
 */
#include "rdf/iri.h"
#include "rdf/reading.h"
#include "rdf/turtle_lexer.h"

#include <xxhash.h>

enum { MAX_DEPTH = 1000 };

typedef struct {
    Text name;
    GString *iri;
} Namespace;

typedef struct {
    Term term;
    char *bytes;
    size_t capacity;
    const Namespace *namespace; /* that of its last prefixed name, and most likely of its next */
} Slot;

/* One depth of brackets. A collection keeps its items in `object`, and its cells in `predicate`. */
typedef struct {
    Slot predicate, object;
} Level;

typedef struct {
    TurtleLexer lexer;
    const Reading *reading;
    bool is_terse; /* Turtle or TriG */
    GHashTable *namespaces;
    GString *base, *resolved;
    guint64 blank_count;
    Term graph;
    Slot graph_name, subject, qualifier;
    size_t depth, deepest;
    Level levels[MAX_DEPTH + 1];
} Parser;

static const Term rdf_type = {.kind = TERM_IRI, .text = TEXT_INIT(RDF_NS "type")};
static const Term rdf_first = {.kind = TERM_IRI, .text = TEXT_INIT(RDF_NS "first")};
static const Term rdf_rest = {.kind = TERM_IRI, .text = TEXT_INIT(RDF_NS "rest")};
static const Term rdf_nil = {.kind = TERM_IRI, .text = TEXT_INIT(RDF_NS "nil")};

static Text text_of_string(const GString *string)
{
    return (Text){string->str, string->len};
}

static inline void slot_set(Slot *slot, TermKind kind, Text head, Text tail)
{
    size_t length = head.length + tail.length;
    if (length >= slot->capacity) {
        slot->capacity = 2 * length + 1;
        slot->bytes = g_realloc(slot->bytes, slot->capacity);
    }
    memcpy(mempcpy(slot->bytes, head.data, head.length), tail.data, tail.length);
    slot->term = (Term){.kind = kind, .text = {slot->bytes, length}};
}

static void set_new_blank(Parser *parser, Slot *slot)
{
    char digits[sizeof "18446744073709551615"];
    char *first = digits + sizeof digits;
    for (guint64 rest = ++parser->blank_count; rest; rest /= 10)
        *--first = (char)('0' + rest % 10);
    slot_set(slot, TERM_BLANK, parser->reading->unnamed_blanks,
             (Text){first, (size_t)(digits + sizeof digits - first)});
}

static inline bool emit(Parser *parser, const Term *subject, const Term *predicate, const Term *object)
{
    Quad quad = {*subject, *predicate, *object, parser->graph};
    return parser->reading->sink(parser->reading->context, &quad, parser->lexer.error);
}

/* ---- Tokens ---- */

static bool advance(Parser *parser)
{
    return turtle_lexer_next(&parser->lexer);
}

static bool is_at(const Parser *parser, int kind)
{
    return parser->lexer.kind == kind;
}

static bool is_at_text(const Parser *parser, int kind, const char *text)
{
    return is_at(parser, kind) && text_equal(parser->lexer.text, text_of(text));
}

/* A word that may be in any letter case. */
static bool is_at_keyword(const Parser *parser, const char *keyword)
{
    Text text = parser->lexer.text;
    return is_at(parser, TURTLE_WORD) && text.length == strlen(keyword) &&
           g_ascii_strncasecmp(text.data, keyword, text.length) == 0;
}

static bool expect(Parser *parser, int kind, const char *expected)
{
    return is_at(parser, kind) ? advance(parser) : turtle_expected(&parser->lexer, expected);
}

/* ---- Terms ---- */

static bool read_reference(Parser *parser, Slot *slot)
{
    Text iri = parser->lexer.text;
    if (!iri_is_absolute(iri)) {
        if (!parser->is_terse)
            return turtle_fail(&parser->lexer, ERROR_SYNTAX,
                               "<%.*s> is a relative IRI, which %s does not allow", TEXT_ARGS(iri),
                               parser->reading->options.syntax->title);
        if (!parser->base->len)
            return turtle_fail(&parser->lexer, ERROR_SYNTAX, NO_BASE_MESSAGE, TEXT_ARGS(iri));
        iri_resolve(g_string_truncate(parser->resolved, 0), text_of_string(parser->base), iri);
        iri = text_of_string(parser->resolved);
    }
    slot_set(slot, TERM_IRI, iri, TEXT(""));
    return advance(parser);
}

static bool read_prefixed_name(Parser *parser, Slot *slot)
{
    Text prefix = parser->lexer.qualifier;
    if (!slot->namespace || !text_equal(slot->namespace->name, prefix))
        slot->namespace = g_hash_table_lookup(parser->namespaces, &prefix);
    if (!slot->namespace)
        return turtle_fail(&parser->lexer, ERROR_SYNTAX, "the prefix '%.*s:' is not declared",
                           TEXT_ARGS(prefix));
    slot_set(slot, TERM_IRI, text_of_string(slot->namespace->iri), parser->lexer.text);
    return advance(parser);
}

static bool read_iri(Parser *parser, Slot *slot, const char *expected)
{
    if (is_at(parser, TURTLE_PREFIXED_NAME) && parser->is_terse)
        return read_prefixed_name(parser, slot);
    return is_at(parser, TURTLE_IRI) ? read_reference(parser, slot)
                                     : turtle_expected(&parser->lexer, expected);
}

/* An IRI or a labelled blank node. */
static bool read_resource(Parser *parser, Slot *slot, const char *expected)
{
    if (!is_at(parser, TURTLE_BLANK))
        return read_iri(parser, slot, expected);
    slot_set(slot, TERM_BLANK, parser->reading->named_blanks, parser->lexer.text);
    return advance(parser);
}

static bool read_literal(Parser *parser, Slot *slot)
{
    Slot *qualifier = &parser->qualifier;
    slot_set(slot, TERM_STRING, parser->lexer.text, TEXT(""));
    if (!advance(parser))
        return false;
    if (is_at(parser, TURTLE_AT_WORD)) {
        slot_set(qualifier, TERM_STRING, parser->lexer.text, TEXT(""));
        slot->term = term_lang_string(slot->term.text, qualifier->term.text);
        return advance(parser);
    }
    if (is_at(parser, TURTLE_CARETS)) {
        if (!advance(parser) || !read_iri(parser, qualifier, "a datatype"))
            return false;
        slot->term = term_typed(slot->term.text, qualifier->term.text);
    }
    return true;
}

/* A number or a boolean. */
static bool read_bare_literal(Parser *parser, Slot *slot, Text datatype)
{
    slot_set(slot, TERM_TYPED, parser->lexer.text, TEXT(""));
    slot->term.qualifier = datatype;
    return advance(parser);
}

/* ---- Triples ---- */

static bool read_object(Parser *parser, Slot *slot);

static bool is_at_verb(const Parser *parser)
{
    return is_at(parser, TURTLE_PREFIXED_NAME) || is_at(parser, TURTLE_IRI) || is_at(parser, TURTLE_WORD);
}

static bool read_verb(Parser *parser, Slot *slot)
{
    if (!is_at_text(parser, TURTLE_WORD, "a"))
        return read_iri(parser, slot, "a predicate");
    slot->term = rdf_type;
    return advance(parser);
}

static bool read_objects(Parser *parser, const Term *subject, Level *level)
{
    while (read_object(parser, &level->object) &&
           emit(parser, subject, &level->predicate.term, &level->object.term)) {
        if (!is_at(parser, ','))
            return true;
        if (!advance(parser))
            break;
    }
    return false;
}

static bool read_properties(Parser *parser, const Term *subject)
{
    Level *level = &parser->levels[parser->depth];
    do {
        if (!read_verb(parser, &level->predicate) || !read_objects(parser, subject, level))
            return false;
        if (!is_at(parser, ';'))
            break;
        while (is_at(parser, ';'))
            if (!advance(parser))
                return false;
    } while (is_at_verb(parser));
    return true;
}

static bool open_bracket(Parser *parser)
{
    if (parser->depth == MAX_DEPTH)
        return turtle_fail(&parser->lexer, ERROR_LIMIT, "brackets are nested more than %d deep", MAX_DEPTH);
    parser->depth++;
    parser->deepest = MAX(parser->deepest, parser->depth);
    return advance(parser);
}

static bool close_bracket(Parser *parser, int kind, const char *expected)
{
    parser->depth--;
    return expect(parser, kind, expected);
}

/* What follows a '['. */
static bool read_blank_properties(Parser *parser, Slot *slot)
{
    set_new_blank(parser, slot);
    return (is_at(parser, ']') || read_properties(parser, &slot->term)) &&
           close_bracket(parser, ']', "',', ';' or ']'");
}

/* What follows a '('. */
static bool read_collection(Parser *parser, Slot *slot)
{
    Slot *cell = &parser->levels[parser->depth].predicate, *item = &parser->levels[parser->depth].object;
    slot->term = rdf_nil;
    if (!is_at(parser, ')')) {
        set_new_blank(parser, slot);
        slot_set(cell, TERM_BLANK, slot->term.text, TEXT(""));
    }
    while (!is_at(parser, ')')) {
        if (!read_object(parser, item) || !emit(parser, &cell->term, &rdf_first, &item->term))
            return false;
        if (is_at(parser, ')'))
            item->term = rdf_nil;
        else
            set_new_blank(parser, item);
        if (!emit(parser, &cell->term, &rdf_rest, &item->term))
            return false;
        slot_set(cell, TERM_BLANK, item->term.text, TEXT(""));
    }
    return close_bracket(parser, ')', "')'");
}

static bool read_object(Parser *parser, Slot *slot)
{
    switch (parser->lexer.kind) {
    case TURTLE_STRING:
    case TURTLE_OTHER_STRING: return read_literal(parser, slot);
    case TURTLE_NUMBER: return read_bare_literal(parser, slot, parser->lexer.qualifier);
    case '[': return open_bracket(parser) && read_blank_properties(parser, slot);
    case '(': return open_bracket(parser) && read_collection(parser, slot);
    default:
        if (is_at_text(parser, TURTLE_WORD, "true") || is_at_text(parser, TURTLE_WORD, "false"))
            return read_bare_literal(parser, slot, TEXT(XSD_NS "boolean"));
        return read_resource(parser, slot, "an object");
    }
}

/* What a subject can be besides the start of a list of properties. */
typedef enum { ROLE_NONE, ROLE_GRAPH_NAME, ROLE_STATEMENT } SubjectRole;

static bool read_subject(Parser *parser, SubjectRole *role)
{
    if (is_at(parser, '(')) {
        *role = ROLE_NONE;
        return open_bracket(parser) && read_collection(parser, &parser->subject);
    }
    *role = ROLE_GRAPH_NAME;
    if (!is_at(parser, '['))
        return read_resource(parser, &parser->subject, "a subject");
    if (!open_bracket(parser))
        return false;
    if (!is_at(parser, ']'))
        *role = ROLE_STATEMENT;
    return read_blank_properties(parser, &parser->subject);
}

static bool read_subject_properties(Parser *parser, SubjectRole role)
{
    return (role == ROLE_STATEMENT && !is_at_verb(parser)) || read_properties(parser, &parser->subject.term);
}

/* ---- Statements ---- */

/* Reads `{ ... }` into `graph`. */
static bool read_graph(Parser *parser, Term graph)
{
    if (!parser->reading->options.syntax->has_graphs)
        return turtle_fail(&parser->lexer, ERROR_SYNTAX, "Turtle has no graphs in braces; is this TriG?");
    if (!expect(parser, '{', "'{'"))
        return false;
    parser->graph = graph;
    while (!is_at(parser, '}')) {
        SubjectRole role = ROLE_NONE;
        if (!read_subject(parser, &role) || !read_subject_properties(parser, role))
            return false;
        if (!is_at(parser, '}') && !expect(parser, '.', "',', ';', '.' or '}'"))
            return false;
    }
    parser->graph = parser->reading->options.graph;
    return advance(parser);
}

/* The graph that is named by what was read as a subject. */
static bool read_named_graph(Parser *parser)
{
    slot_set(&parser->graph_name, parser->subject.term.kind, parser->subject.term.text, TEXT(""));
    return read_graph(parser, parser->graph_name.term);
}

/* The IRI of a directive, into the subject's slot. */
static bool read_directive_iri(Parser *parser, GString *iri)
{
    if (!is_at(parser, TURTLE_IRI))
        return turtle_expected(&parser->lexer, "an IRI in angle brackets");
    if (!read_reference(parser, &parser->subject))
        return false;
    Text text = parser->subject.term.text;
    g_string_append_len(g_string_truncate(iri, 0), text.data, (gssize)text.length);
    return true;
}

static bool read_prefix(Parser *parser)
{
    if (!is_at(parser, TURTLE_PREFIXED_NAME) || parser->lexer.text.length)
        return turtle_expected(&parser->lexer, "a prefix and a colon");
    Text name = parser->lexer.qualifier;
    Namespace *namespace = g_hash_table_lookup(parser->namespaces, &name);
    if (!namespace) {
        namespace = g_new(Namespace, 1);
        *namespace = (Namespace){{g_strndup(name.data, name.length), name.length}, g_string_new(NULL)};
        g_hash_table_insert(parser->namespaces, &namespace->name, namespace);
    }
    return advance(parser) && read_directive_iri(parser, namespace->iri);
}

static bool read_statement(Parser *parser)
{
    bool has_at = is_at(parser, TURTLE_AT_WORD);
    if (is_at_text(parser, TURTLE_AT_WORD, "prefix") || is_at_keyword(parser, "PREFIX"))
        return advance(parser) && read_prefix(parser) && (!has_at || expect(parser, '.', "'.'"));
    if (is_at_text(parser, TURTLE_AT_WORD, "base") || is_at_keyword(parser, "BASE"))
        return advance(parser) && read_directive_iri(parser, parser->base) &&
               (!has_at || expect(parser, '.', "'.'"));
    if (is_at(parser, '{'))
        return read_graph(parser, parser->graph);

    bool must_be_graph = is_at_keyword(parser, "GRAPH");
    SubjectRole role = ROLE_NONE;
    if ((must_be_graph && !advance(parser)) || !read_subject(parser, &role))
        return false;
    if (role == ROLE_GRAPH_NAME && (must_be_graph || is_at(parser, '{')))
        return read_named_graph(parser);
    if (must_be_graph)
        return turtle_fail(&parser->lexer, ERROR_SYNTAX, "a graph's name must be an IRI or a blank node");
    return read_subject_properties(parser, role) && expect(parser, '.', "',', ';' or '.'");
}

/* A statement of N-Triples or N-Quads. */
static bool read_line(Parser *parser)
{
    Slot *predicate = &parser->levels[0].predicate, *object = &parser->levels[0].object;
    if (!read_resource(parser, &parser->subject, "a subject in angle brackets") ||
        !read_iri(parser, predicate, "a predicate in angle brackets"))
        return false;
    if (is_at(parser, TURTLE_STRING)
            ? !read_literal(parser, object)
            : !read_resource(parser, object, "an object in angle brackets or double quotes"))
        return false;
    parser->graph = parser->reading->options.graph;
    if (!is_at(parser, '.') && parser->reading->options.syntax->has_graphs) {
        if (!read_resource(parser, &parser->graph_name, "a graph's name or '.'"))
            return false;
        parser->graph = parser->graph_name.term;
    }
    return expect(parser, '.', "'.'") && emit(parser, &parser->subject.term, &predicate->term, &object->term);
}

static guint hash_name(gconstpointer key)
{
    const Text *name = key;
    return (guint)XXH3_64bits(name->data, name->length);
}

static gboolean is_same_name(gconstpointer one, gconstpointer other)
{
    return text_equal(*(const Text *)one, *(const Text *)other);
}

static void namespace_free(gpointer data)
{
    Namespace *namespace = data;
    g_free((char *)namespace->name.data);
    g_string_free(namespace->iri, TRUE);
    g_free(namespace);
}

static Parser *parser_new(const Reading *reading)
{
    Parser *parser = g_new0(Parser, 1);
    parser->reading = reading;
    parser->is_terse = reading->options.syntax->id == RDF_TURTLE || reading->options.syntax->id == RDF_TRIG;
    parser->namespaces = g_hash_table_new_full(hash_name, is_same_name, NULL, namespace_free);
    parser->base = g_string_new(reading->options.base);
    parser->resolved = g_string_new(NULL);
    parser->graph = reading->options.graph;
    return parser;
}

static void parser_free(Parser *parser)
{
    for (size_t depth = 0; depth <= parser->deepest; depth++) {
        g_free(parser->levels[depth].predicate.bytes);
        g_free(parser->levels[depth].object.bytes);
    }
    g_free(parser->graph_name.bytes);
    g_free(parser->subject.bytes);
    g_free(parser->qualifier.bytes);
    g_string_free(parser->base, TRUE);
    g_string_free(parser->resolved, TRUE);
    g_hash_table_unref(parser->namespaces);
    turtle_lexer_clear(&parser->lexer);
    g_free(parser);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Parser, parser_free)

bool turtle_read(const Reading *reading, GError **error)
{
    g_autoptr(Parser) parser = parser_new(reading);
    if (!turtle_lexer_open(&parser->lexer, reading->input, error))
        return false;
    while (!is_at(parser, TURTLE_END))
        if (parser->is_terse ? !read_statement(parser) : !read_line(parser))
            return false;
    return true;
}
