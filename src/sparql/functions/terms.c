/* The functions on RDF terms (SPARQL 1.1, section 17.4.2), sameTerm and langMatches. */
#include "sparql/functions/call.h"

#include "rdf/iri.h"

#include <inttypes.h>
#include <xxhash.h>

static Value iri_value(Text iri)
{
    return (Value){.kind = VALUE_IRI, .text = iri};
}

static Value is_kind(Call *call)
{
    return value_boolean(call->arguments[0]->kind == (ValueKind)call->function->variant);
}

static Value is_literal(Call *call)
{
    return value_boolean(value_is_literal(call->arguments[0]));
}

static Value is_numeric(Call *call)
{
    return value_boolean(value_is_number(call->arguments[0]));
}

static Value same_term(Call *call)
{
    const Value *a = call->arguments[0], *b = call->arguments[1];
    if (a->kind != b->kind)
        return value_boolean(false);
    bool same_qualifier =
        a->kind == VALUE_LANG_STRING ? value_same_language(a, b) : text_equal(a->qualifier, b->qualifier);
    return value_boolean(same_qualifier &&
                         text_equal(value_text(a, call->scratch), value_text(b, call->scratch)));
}

static Value lexical_form(Call *call)
{
    const Value *value = call->arguments[0];
    return value->kind == VALUE_BLANK ? TYPE_ERROR : value_string(value_text(value, call->scratch));
}

static Value language(Call *call)
{
    const Value *value = call->arguments[0];
    if (!value_is_literal(value))
        return TYPE_ERROR;
    return value_string(value->kind == VALUE_LANG_STRING ? value->qualifier : TEXT(""));
}

/* RFC 4647's basic filtering. */
static Value language_matches(Call *call)
{
    if (call->arguments[0]->kind != VALUE_STRING || call->arguments[1]->kind != VALUE_STRING)
        return TYPE_ERROR;
    Text tag = call->arguments[0]->text, range = call->arguments[1]->text;
    if (text_equal(range, TEXT("*")))
        return value_boolean(tag.length > 0);
    bool ends_there =
        tag.length == range.length || (tag.length > range.length && tag.data[range.length] == '-');
    return value_boolean(ends_there &&
                         (!range.length || g_ascii_strncasecmp(tag.data, range.data, range.length) == 0));
}

static Value datatype(Call *call)
{
    const Value *value = call->arguments[0];
    return value_is_literal(value) ? iri_value(value_datatype(value)) : TYPE_ERROR;
}

static Value make_iri(Call *call)
{
    const Value *value = call->arguments[0];
    if (value->kind != VALUE_STRING)
        return value->kind == VALUE_IRI ? *value : TYPE_ERROR;
    Text iri = value->text;
    if (!iri_is_absolute(iri) && iri_is_absolute(call->context->base)) {
        g_autoptr(GString) resolved = g_string_new(NULL);
        iri_resolve(resolved, call->context->base, iri);
        iri = arena_copy(call->scratch, (Text){resolved->str, resolved->len});
    }
    return iri_is_valid(iri) ? iri_value(iri) : TYPE_ERROR;
}

/* The label is a hash of what makes the node differ from others, so no table of names is kept. */
static Value make_blank(Call *call)
{
    static atomic_uint_fast64_t unnamed_count;
    if (call->count && call->arguments[0]->kind != VALUE_STRING)
        return TYPE_ERROR;
    Text name = call->count ? call->arguments[0]->text : TEXT("");
    XXH128_hash_t name_hash = XXH3_128bits(name.data, name.length);
    uint64_t identity[] = {name_hash.high64, name_hash.low64, call->solution,
                           call->count ? 0 : ++unnamed_count};
    XXH128_hash_t hash = XXH3_128bits_withSeed(identity, sizeof identity, call->context->blank_seed);
    char label[sizeof "b" + 2 * sizeof hash];
    g_snprintf(label, sizeof label, "b%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return (Value){.kind = VALUE_BLANK, .text = arena_copy(call->scratch, text_of(label))};
}

static Value make_typed(Call *call)
{
    const Value *text = call->arguments[0], *iri = call->arguments[1];
    if (text->kind != VALUE_STRING || iri->kind != VALUE_IRI ||
        text_equal(iri->text, TEXT(RDF_NS "langString")))
        return TYPE_ERROR;
    Term term = term_typed(text->text, iri->text);
    Value literal;
    value_from_term(&term, &literal);
    return literal;
}

/* Letters, then any groups of letters and digits, each after a hyphen. */
static bool is_language_tag(Text tag)
{
    bool is_first_group = true;
    size_t group_length = 0;
    for (size_t i = 0; i < tag.length; i++) {
        char byte = tag.data[i];
        if (byte == '-' && group_length) {
            is_first_group = false;
            group_length = 0;
        } else if (is_first_group ? g_ascii_isalpha(byte) : g_ascii_isalnum(byte)) {
            group_length++;
        } else {
            return false;
        }
    }
    return group_length > 0;
}

static Value make_tagged(Call *call)
{
    const Value *text = call->arguments[0], *tag = call->arguments[1];
    if (text->kind != VALUE_STRING || tag->kind != VALUE_STRING || !is_language_tag(tag->text))
        return TYPE_ERROR;
    return (Value){.kind = VALUE_LANG_STRING, .text = text->text, .qualifier = tag->text};
}

static Value make_uuid(Call *call)
{
    g_autofree char *uuid = g_uuid_string_random();
    g_autofree char *iri = g_strconcat("urn:uuid:", uuid, NULL);
    ValueKind kind = (ValueKind)call->function->variant;
    return (Value){.kind = kind, .text = arena_copy(call->scratch, text_of(kind == VALUE_IRI ? iri : uuid))};
}

const Function term_functions[] = {
    {"ISIRI", 1, 1, is_kind, .variant = VALUE_IRI},
    {"ISURI", 1, 1, is_kind, .variant = VALUE_IRI},
    {"ISBLANK", 1, 1, is_kind, .variant = VALUE_BLANK},
    {"ISLITERAL", 1, 1, .apply = is_literal},
    {"ISNUMERIC", 1, 1, .apply = is_numeric},
    {"SAMETERM", 2, 2, .apply = same_term},
    {"STR", 1, 1, .apply = lexical_form},
    {"LANG", 1, 1, .apply = language},
    {"LANGMATCHES", 2, 2, .apply = language_matches},
    {"DATATYPE", 1, 1, .apply = datatype},
    {"IRI", 1, 1, .apply = make_iri},
    {"URI", 1, 1, .apply = make_iri},
    {"BNODE", 0, 1, make_blank, .kind = FUNCTION_VOLATILE},
    {"STRDT", 2, 2, .apply = make_typed},
    {"STRLANG", 2, 2, .apply = make_tagged},
    {"UUID", 0, 0, make_uuid, VALUE_IRI, FUNCTION_VOLATILE},
    {"STRUUID", 0, 0, make_uuid, VALUE_STRING, FUNCTION_VOLATILE},
    {0},
};
