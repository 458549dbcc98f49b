#include "rdf/xml_guard.h"

#include "rdf/term.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <limits.h>

enum { MAX_DEPTH = 1000 };

struct XmlGuard {
    xmlParserCtxt *parser;
    unsigned depth;
    unsigned literal_depth; /* of the element that holds an XML literal, or 0 */
    bool has_root, may_have_text, has_text;
    const xmlChar *languages[MAX_DEPTH + 1]; /* by depth, from the parser's dictionary; or NULL */
    const xmlChar *last_language;
    GError *error;
};

/* How libxml2 passes each attribute. */
typedef struct {
    const char *name, *prefix, *namespace, *value, *value_end;
} Attribute;

/* Keeps the first error. */
#define refuse(guard, ...) g_set_error((guard)->error ? NULL : &(guard)->error, GPTKB_ERROR, __VA_ARGS__)

static XmlGuard *guard_of(void *parser)
{
    return ((xmlParserCtxt *)parser)->_private;
}

static bool is_named(const Attribute *attribute, const char *namespace, const char *name)
{
    return strcmp(attribute->name, name) == 0 && g_strcmp0(attribute->namespace, namespace) == 0;
}

static void check_attribute(XmlGuard *guard, const Attribute *attribute)
{
    Text value = {attribute->value, (size_t)(attribute->value_end - attribute->value)};
    if (is_named(attribute, (const char *)XML_XML_NAMESPACE, "lang")) {
        if (value.length > UCHAR_MAX)
            refuse(guard, ERROR_LIMIT, "a language tag is longer than %d characters", UCHAR_MAX);
        guard->languages[guard->depth] =
            xmlDictLookup(guard->parser->dict, (const xmlChar *)value.data, (int)value.length);
    }
    if (is_named(attribute, RDF_NS, "resource") || is_named(attribute, RDF_NS, "nodeID") ||
        is_named(attribute, RDF_NS, "about"))
        guard->may_have_text = false;
    if (!guard->literal_depth &&
        (is_named(attribute, RDF_NS, "parseType") || is_named(attribute, NULL, "parseType"))) {
        guard->may_have_text = false;
        if (!text_equal(value, TEXT("Resource")) && !text_equal(value, TEXT("Collection")))
            guard->literal_depth = guard->depth;
    }
}

static void refuse_text(XmlGuard *guard)
{
    refuse(guard, ERROR_SYNTAX,
           "text cannot stand beside elements or rdf:resource; markup needs rdf:parseType=\"Literal\"");
}

static void on_start(void *parser, G_GNUC_UNUSED const xmlChar *name, G_GNUC_UNUSED const xmlChar *prefix,
                     G_GNUC_UNUSED const xmlChar *namespace, G_GNUC_UNUSED int namespace_count,
                     G_GNUC_UNUSED const xmlChar **namespaces, int attribute_count,
                     G_GNUC_UNUSED int default_count, const xmlChar **attributes)
{
    XmlGuard *guard = guard_of(parser);
    if (guard->depth == MAX_DEPTH)
        refuse(guard, ERROR_LIMIT, "elements are nested more than %d deep", MAX_DEPTH);
    if (guard->has_text)
        refuse_text(guard);
    if (guard->error)
        return;
    guard->depth++;
    guard->languages[guard->depth] = guard->languages[guard->depth - 1];
    guard->has_root = guard->may_have_text = true;
    for (int i = 0; i < attribute_count; i++)
        check_attribute(guard, (const Attribute *)attributes + i);
    guard->last_language = guard->languages[guard->depth];
}

static void on_end(void *parser, G_GNUC_UNUSED const xmlChar *name, G_GNUC_UNUSED const xmlChar *prefix,
                   G_GNUC_UNUSED const xmlChar *namespace)
{
    XmlGuard *guard = guard_of(parser);
    if (guard->error)
        return;
    guard->last_language = guard->languages[guard->depth];
    if (guard->literal_depth == guard->depth--)
        guard->literal_depth = 0;
    guard->may_have_text = guard->has_text = false;
}

static void on_text(void *parser, const xmlChar *text, int length)
{
    XmlGuard *guard = guard_of(parser);
    for (int i = 0; i < length && !guard->literal_depth && !guard->has_text; i++)
        guard->has_text = !g_ascii_isspace(text[i]);
    if (guard->has_text && !guard->may_have_text)
        refuse_text(guard);
}

/* An external entity is never declared, so libxml2 has nothing to load. */
static void on_entity(void *parser, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *address, xmlChar *content)
{
    if (address)
        refuse(guard_of(parser), ERROR_SYNTAX,
               "the external entity '%s' is not read; put its text in the document", name);
    else
        xmlSAX2EntityDecl(parser, name, type, public_id, address, content);
}

static void on_error(void *parser, xmlError *error)
{
    XmlGuard *guard = guard_of(parser);
    /* libxml2 calls all of these "extra content" or "empty". */
    if (error->code == XML_ERR_DOCUMENT_END && guard->depth)
        refuse(guard, ERROR_SYNTAX, "the text ends inside an element");
    else if (!guard->has_root &&
             (error->code == XML_ERR_DOCUMENT_EMPTY || error->code == XML_ERR_DOCUMENT_END))
        refuse(guard, ERROR_SYNTAX, "this is not XML; is it in another format?");
    else if (error->level == XML_ERR_FATAL)
        refuse(guard, ERROR_SYNTAX, "%.*s", (int)strcspn(error->message, "\n"), error->message);
}

XmlGuard *xml_guard_new(void)
{
    xmlSAXHandler handler = {
        .initialized = XML_SAX2_MAGIC,
        .startDocument = xmlSAX2StartDocument,
        .internalSubset = xmlSAX2InternalSubset,
        .entityDecl = on_entity,
        .getEntity = xmlSAX2GetEntity,
        .getParameterEntity = xmlSAX2GetParameterEntity,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .characters = on_text,
        .serror = (xmlStructuredErrorFunc)on_error, /* newer versions pass a const */
    };
    XmlGuard *guard = g_new0(XmlGuard, 1);
    guard->parser = xmlCreatePushParserCtxt(&handler, NULL, NULL, 0, NULL);
    guard->parser->_private = guard;
    xmlCtxtUseOptions(guard->parser, XML_PARSE_NOENT | XML_PARSE_NONET);
    return guard;
}

void xml_guard_free(XmlGuard *guard)
{
    if (!guard)
        return;
    xmlFreeDoc(guard->parser->myDoc);
    xmlFreeParserCtxt(guard->parser);
    g_free(guard);
}

bool xml_guard_check(XmlGuard *guard, Text bytes, bool is_last, GError **error)
{
    xmlParseChunk(guard->parser, bytes.data, (int)bytes.length, is_last);
    if (!guard->parser->wellFormed || guard->parser->disableSAX)
        refuse(guard, ERROR_SYNTAX, "this is not well-formed XML");
    if (!guard->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&guard->error));
    return false;
}

Text xml_guard_language(const XmlGuard *guard)
{
    return text_of(guard->last_language ? (const char *)guard->last_language : "");
}
