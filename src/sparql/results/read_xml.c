/* Only one solution at a time is a tree in memory. */
#include "sparql/results/reading.h"

#include <libxml/xmlreader.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlTextReader, xmlFreeTextReader)

static bool is_named(const xmlChar *name, const char *expected)
{
    return xmlStrEqual(name, (const xmlChar *)expected);
}

/* Moves a string of libxml2's, or NULL, into the arena. */
static Text keep(Arena *arena, xmlChar *string)
{
    Text text = string ? arena_copy(arena, text_of((const char *)string)) : (Text){0};
    xmlFree(string);
    return text;
}

static Text attribute(Arena *arena, xmlNode *element, const char *name)
{
    return keep(arena, xmlGetProp(element, (const xmlChar *)name));
}

static bool read_binding(xmlNode *binding, const ResultsTarget *target, Arena *arena, Term *terms,
                         GError **error)
{
    Text name = attribute(arena, binding, "name");
    xmlNode *element = xmlFirstElementChild(binding);
    /* Early drafts of the format had an element for no value, and some stores still send it. */
    if (!element || is_named(element->name, "unbound"))
        return true;
    RemoteTerm remote = {
        .type = (const char *)element->name,
        .value = keep(arena, xmlNodeGetContent(element)),
        .language = attribute(arena, element, "lang"),
        .datatype = attribute(arena, element, "datatype"),
    };
    for (size_t i = 0; i < target->variable_count; i++)
        if (text_equal(name, text_of(target->variable_names[i])))
            return remote_term_convert(&remote, &terms[i], error);
    return true;
}

static bool read_solution(xmlNode *result, const ResultsTarget *target, Arena *arena, GError **error)
{
    arena_reset(arena);
    Term *terms = arena_new(arena, Term, target->variable_count);
    for (xmlNode *binding = xmlFirstElementChild(result); binding; binding = xmlNextElementSibling(binding))
        if (!read_binding(binding, target, arena, terms, error))
            return false;
    return target->sink(target->context, terms, error);
}

bool results_read_xml(Text document, const ResultsTarget *target, GError **error)
{
    g_autoptr(xmlTextReader) reader =
        xmlReaderForMemory(document.data, (int)document.length, NULL, NULL,
                           XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    g_auto(Arena) arena = {0};
    bool has_results = false;
    int status;
    while ((status = xmlTextReaderRead(reader)) == 1) {
        int type = xmlTextReaderNodeType(reader);
        /* Without a document type there are no entities, and the options load none for the refusal. */
        if (type == XML_READER_TYPE_DOCUMENT_TYPE)
            return fail(error, ERROR_REMOTE, "the results have a DOCTYPE, which is not accepted");
        if (type != XML_READER_TYPE_ELEMENT)
            continue;
        const xmlChar *name = xmlTextReaderConstLocalName(reader);
        has_results |= is_named(name, "results");
        if (!has_results || !is_named(name, "result"))
            continue;
        xmlNode *result = xmlTextReaderExpand(reader);
        if (!result)
            break;
        if (!read_solution(result, target, &arena, error))
            return false;
    }
    if (status != 0)
        return fail(error, ERROR_REMOTE, "the results are cut off or malformed XML, at line %d",
                    xmlTextReaderGetParserLineNumber(reader));
    return has_results || fail(error, ERROR_REMOTE, "the reply is XML, but has no <results>");
}
