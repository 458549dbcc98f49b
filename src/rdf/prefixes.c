#include "rdf/prefixes.h"

#include "rdf/characters.h"
#include "rdf/term.h"

Prefixes *prefixes_new(const char *base)
{
    if (!base)
        base = DEFAULT_BASE;
    Prefixes *prefixes = g_new(Prefixes, 1);
    *prefixes = (Prefixes){{
        [PREFIX_GPTKB] = {TEXT("gptkb"), text_of(g_strconcat(base, ENTITY_PATH, NULL))},
        [PREFIX_GPTKBP] = {TEXT("gptkbp"), text_of(g_strconcat(base, PROPERTY_PATH, NULL))},
        [PREFIX_RDF] = {TEXT("rdf"), TEXT(RDF_NS)},
        [PREFIX_RDFS] = {TEXT("rdfs"), TEXT(RDFS_NS)},
        [PREFIX_OWL] = {TEXT("owl"), TEXT("http://www.w3.org/2002/07/owl#")},
        [PREFIX_XSD] = {TEXT("xsd"), TEXT(XSD_NS)},
        [PREFIX_SKOS] = {TEXT("skos"), TEXT("http://www.w3.org/2004/02/skos/core#")},
    }};
    return prefixes;
}

void prefixes_free(Prefixes *prefixes)
{
    if (!prefixes)
        return;
    g_free((char *)prefixes->items[PREFIX_GPTKB].iri.data);
    g_free((char *)prefixes->items[PREFIX_GPTKBP].iri.data);
    g_free(prefixes);
}

const Prefix *prefixes_find(const Prefixes *prefixes, Text name)
{
    for (size_t i = 0; i < PREFIX_COUNT; i++)
        if (text_equal(prefixes->items[i].name, name))
            return &prefixes->items[i];
    return NULL;
}

/* Only ASCII names count: parsers disagree about the rest. */
static bool is_plain_local_name(Text name)
{
    if (name.length && (name.data[0] == '-' || name.data[0] == '.' || name.data[name.length - 1] == '.'))
        return false;
    for (;;) {
        name = text_from(name, plain_length(name, STOP_NAME));
        if (!name.length)
            return true;
        bool is_escape = name.length > 2 && name.data[0] == '%' && g_ascii_isxdigit(name.data[1]) &&
                         g_ascii_isxdigit(name.data[2]);
        if (!is_escape && name.data[0] != '.')
            return false;
        name = text_from(name, 1);
    }
}

const Prefix *prefixes_shorten(const Prefixes *prefixes, Text iri)
{
    for (const Prefix *prefix = prefixes->items; prefix < prefixes->items + PREFIX_COUNT; prefix++)
        if (text_has_prefix(iri, prefix->iri))
            return is_plain_local_name(text_from(iri, prefix->iri.length)) ? prefix : NULL;
    return NULL;
}
