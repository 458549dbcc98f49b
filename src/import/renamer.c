#include "import/renamer.h"

#include "rdf/iri.h"

struct Renamer {
    Importer *importer;
    bool met_namespace;
    GString *class_iri, *class_name; /* the class relation is that IRI, or any with that local name */
    GString *decoded, *label, *subject, *predicate, *object;
};

/* `given` is an IRI, a prefixed name such as rdf:type, or a label. */
static void set_class_relation(Renamer *renamer, const char *given)
{
    size_t colon = strcspn(given, ":");
    const Prefix *prefix = prefixes_find(renamer->importer->vocabulary->prefixes, (Text){given, colon});
    if (prefix && given[colon])
        g_string_printf(renamer->class_iri, "%s%s", prefix->iri.data, given + colon + 1);
    else
        g_string_assign(renamer->class_iri, given);
    iri_append_name(renamer->class_name, label_clean(renamer->label, text_of(given)));
}

Renamer *renamer_new(Importer *importer)
{
    Renamer *renamer = g_new(Renamer, 1);
    *renamer = (Renamer){.importer = importer,

                         .class_iri = g_string_new(NULL),
                         .class_name = g_string_new(NULL),
                         .decoded = g_string_new(NULL),
                         .label = g_string_new(NULL),
                         .subject = g_string_new(NULL),
                         .predicate = g_string_new(NULL),
                         .object = g_string_new(NULL)};
    if (importer->options->class_relation)
        set_class_relation(renamer, importer->options->class_relation);
    return renamer;
}

void renamer_free(Renamer *renamer)
{
    if (!renamer)
        return;
    GString *buffers[] = {renamer->class_iri, renamer->class_name, renamer->decoded, renamer->label,
                          renamer->subject,   renamer->predicate,  renamer->object};
    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++)
        g_string_free(buffers[i], true);
    g_free(renamer);
}

bool renamer_met_namespace(const Renamer *renamer)
{
    return renamer->met_namespace;
}

/* What follows the longest of the namespaces that `term` is in; empty if it is in none. */
static Text name_of(const Renamer *renamer, const Term *term)
{
    size_t longest = 0;
    for (char *const *namespace = renamer->importer->options->namespaces; namespace && *namespace;
         namespace ++)
        if (term->kind == TERM_IRI && text_has_prefix(term->text, text_of(*namespace)))
            longest = MAX(longest, strlen(*namespace));
    return longest ? text_from(term->text, longest) : (Text){0};
}

static Text label_of_name(Renamer *renamer, Text name)
{
    iri_append_label(g_string_truncate(renamer->decoded, 0), name);
    return label_clean(renamer->label, text_of(renamer->decoded->str));
}

static bool take_prefix(Text *text, Text prefix)
{
    bool has_prefix = text_has_prefix(*text, prefix);
    if (has_prefix)
        *text = text_from(*text, prefix.length);
    return has_prefix;
}

/* `flags` are for the name if it is an entity's; with none, it is a relation's. */
static bool rename_term(Renamer *renamer, Term *term, unsigned flags, GString *buffer, GError **error)
{
    const Importer *importer = renamer->importer;
    Text name = name_of(renamer, term);
    /* The namespace may be the base address of another KB like ours. */
    if (take_prefix(&name, TEXT(PROPERTY_PATH)))
        flags = 0;
    else
        take_prefix(&name, TEXT(ENTITY_PATH));
    Text label = name.length ? label_of_name(renamer, name) : name;
    if (!label.length)
        return true;
    renamer->met_namespace = true;
    *term = (flags ? vocabulary_entity : vocabulary_relation)(importer->vocabulary, label, buffer);
    return !flags || names_mark(importer->names, label, flags, error);
}

static bool is_class_relation(Renamer *renamer, Text iri)
{
    if (!renamer->importer->options->class_relation)
        return false;
    g_string_truncate(renamer->predicate, 0);
    iri_append_name(renamer->predicate, label_of_name(renamer, iri_local_name(iri)));
    return text_equal(iri, text_of(renamer->class_iri->str)) ||
           g_string_equal(renamer->predicate, renamer->class_name);
}

static bool name_class(Renamer *renamer, Term *class, GError **error)
{
    Text label = label_clean(renamer->label, class->text);
    if (!label.length)
        return true;
    *class = vocabulary_entity(renamer->importer->vocabulary, label, renamer->object);
    return names_mark(renamer->importer->names, label, NAME_LISTED, error);
}

bool renamer_add(void *context, const Quad *given, GError **error)
{
    Renamer *renamer = context;
    Importer *importer = renamer->importer;
    const Vocabulary *vocabulary = importer->vocabulary;
    Quad quad = *given;
    if (is_class_relation(renamer, quad.predicate.text)) {
        importer->met_class_relation = true;
        quad.predicate = vocabulary->instance_of;
    } else if (!rename_term(renamer, &quad.predicate, 0, renamer->predicate, error)) {
        return false;
    }
    unsigned subject_flags =
        NAME_LISTED | (term_equal(&quad.predicate, &vocabulary->label) ? NAME_LABELLED : 0);
    bool has_text_class =
        quad.object.kind == TERM_STRING && term_equal(&quad.predicate, &vocabulary->instance_of);
    return rename_term(renamer, &quad.subject, subject_flags, renamer->subject, error) &&
           (has_text_class ? name_class(renamer, &quad.object, error)
                           : rename_term(renamer, &quad.object, NAME_LISTED, renamer->object, error)) &&
           importer_add(importer, &quad, error);
}
