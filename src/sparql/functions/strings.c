/* The functions on strings, and the hashes (SPARQL 1.1, sections 17.4.3 and 17.4.6). */
#include "sparql/functions/call.h"

#include "rdf/number.h"
#include "sparql/functions/utf8.h"

#include <math.h>

/* A string with the language tag, if any, of `model`. */
static Value string_like(const Value *model, Text text)
{
    return (Value){.kind = model->kind, .text = text, .qualifier = model->qualifier};
}

static bool are_compatible(const Value *string, const Value *part)
{
    return value_is_string(string) && (part->kind == VALUE_STRING || (part->kind == VALUE_LANG_STRING &&
                                                                      value_same_language(string, part)));
}

static Value string_length(Call *call)
{
    const Value *string = call->arguments[0];
    return value_is_string(string) ? value_integer((int64_t)utf8_length(string->text)) : TYPE_ERROR;
}

static double position_of(const Value *number)
{
    double position = number_to_double(number);
    return number->kind == VALUE_INTEGER ? position : floor(position + 0.5);
}

/* As in XPath, the characters at positions from `start` up to `start + length`, whichever exist. */
static Value substring(Call *call)
{
    const Value *const *arguments = call->arguments;
    if (!value_is_string(arguments[0]) || !value_is_number(arguments[1]) ||
        !value_is_number(arguments[call->count - 1]))
        return TYPE_ERROR;
    Text text = arguments[0]->text;
    double start = position_of(arguments[1]) - 1;
    double end = call->count > 2 ? start + position_of(arguments[2]) : INFINITY;
    if (!(start < end && start < (double)text.length && end > 0))
        return string_like(arguments[0], TEXT(""));
    size_t skipped = (size_t)MAX(start, 0);
    size_t count = (size_t)MIN(end, (double)text.length) - skipped;
    text = text_from(text, utf8_offset(text, skipped));
    return string_like(arguments[0], (Text){text.data, utf8_offset(text, count)});
}

static Value change_case(Call *call)
{
    const Value *string = call->arguments[0];
    if (!value_is_string(string))
        return TYPE_ERROR;
    return string_like(string, utf8_change_case(string->text, call->function->variant, call->scratch));
}

static Value starts_with(Call *call)
{
    const Value *string = call->arguments[0], *part = call->arguments[1];
    return are_compatible(string, part) ? value_boolean(text_has_prefix(string->text, part->text))
                                        : TYPE_ERROR;
}

static Value ends_with(Call *call)
{
    const Value *string = call->arguments[0], *part = call->arguments[1];
    if (!are_compatible(string, part))
        return TYPE_ERROR;
    size_t length = string->text.length;
    return value_boolean(part->text.length <= length &&
                         text_equal(text_from(string->text, length - part->text.length), part->text));
}

static Value contains(Call *call)
{
    const Value *string = call->arguments[0], *part = call->arguments[1];
    size_t offset = 0;
    return are_compatible(string, part) ? value_boolean(utf8_find(string->text, part->text, &offset))
                                        : TYPE_ERROR;
}

typedef enum { SIDE_BEFORE, SIDE_AFTER } Side;

static Value split(Call *call)
{
    const Value *string = call->arguments[0], *part = call->arguments[1];
    size_t offset = 0;
    if (!are_compatible(string, part))
        return TYPE_ERROR;
    if (!utf8_find(string->text, part->text, &offset))
        return value_string(TEXT(""));
    if (call->function->variant == SIDE_BEFORE)
        return string_like(string, (Text){string->text.data, offset});
    return string_like(string, text_from(string->text, offset + part->text.length));
}

static Value encode_for_uri(Call *call)
{
    if (!value_is_string(call->arguments[0]))
        return TYPE_ERROR;
    Text text = call->arguments[0]->text;
    g_autofree char *encoded = g_uri_escape_bytes((const guint8 *)text.data, text.length, NULL);
    return value_string(arena_copy(call->scratch, text_of(encoded)));
}

static Value concatenate(Call *call)
{
    size_t length = 0;
    bool has_one_language = call->count > 0;
    for (size_t i = 0; i < call->count; i++) {
        if (!value_is_string(call->arguments[i]))
            return TYPE_ERROR;
        length += call->arguments[i]->text.length;
        has_one_language = has_one_language && value_same_language(call->arguments[0], call->arguments[i]);
    }
    char *out = call_reserve(call, length);
    if (!out)
        return TYPE_ERROR;
    Text text = {out, length};
    for (size_t i = 0; i < call->count; i++)
        if (call->arguments[i]->text.length)
            out = mempcpy(out, call->arguments[i]->text.data, call->arguments[i]->text.length);
    return has_one_language ? string_like(call->arguments[0], text) : value_string(text);
}

/* The call's regular expression, whose flags may be left out; NULL if the arguments do not make one. */
static Regex *regex_of(Call *call, size_t flags_position)
{
    for (size_t i = 1; i < call->count; i++)
        if (call->arguments[i]->kind != VALUE_STRING)
            return NULL;
    if (!value_is_string(call->arguments[0]))
        return NULL;
    if (!call->regex) {
        if (!memory_check(call->context->memory, 0, call->error))
            return NULL;
        call->regex = regex_new(call->context->memory);
    }
    Text flags = flags_position < call->count ? call->arguments[flags_position]->text : TEXT("");
    return regex_set(call->regex, call->arguments[1]->text, flags) ? call->regex : NULL;
}

static Value matches(Call *call)
{
    Regex *regex = regex_of(call, 2);
    return regex ? value_boolean(regex_matches(regex, call->arguments[0]->text, call->error)) : TYPE_ERROR;
}

static Value replace(Call *call)
{
    Regex *regex = regex_of(call, 3);
    Text text = call->arguments[0]->text;
    if (!regex || !regex_replace(regex, &text, call->arguments[2]->text, call->context->memory, call->scratch,
                                 call->error))
        return TYPE_ERROR;
    return string_like(call->arguments[0], text);
}

static Value digest(Call *call)
{
    const Value *string = call->arguments[0];
    if (string->kind != VALUE_STRING)
        return TYPE_ERROR;
    g_autofree char *hex = g_compute_checksum_for_data(
        (GChecksumType)call->function->variant, (const guchar *)string->text.data, string->text.length);
    return value_string(arena_copy(call->scratch, text_of(hex)));
}

const Function string_functions[] = {
    {"STRLEN", 1, 1, .apply = string_length},
    {"SUBSTR", 2, 3, .apply = substring},
    {"UCASE", 1, 1, change_case, .variant = true},
    {"LCASE", 1, 1, change_case, .variant = false},
    {"STRSTARTS", 2, 2, .apply = starts_with},
    {"STRENDS", 2, 2, .apply = ends_with},
    {"CONTAINS", 2, 2, .apply = contains},
    {"STRBEFORE", 2, 2, split, .variant = SIDE_BEFORE},
    {"STRAFTER", 2, 2, split, .variant = SIDE_AFTER},
    {"ENCODE_FOR_URI", 1, 1, .apply = encode_for_uri},
    {"CONCAT", 0, SIZE_MAX, .apply = concatenate},
    {"REGEX", 2, 3, .apply = matches},
    {"REPLACE", 3, 4, .apply = replace},
    {"MD5", 1, 1, digest, .variant = G_CHECKSUM_MD5},
    {"SHA1", 1, 1, digest, .variant = G_CHECKSUM_SHA1},
    {"SHA256", 1, 1, digest, .variant = G_CHECKSUM_SHA256},
    {"SHA384", 1, 1, digest, .variant = G_CHECKSUM_SHA384},
    {"SHA512", 1, 1, digest, .variant = G_CHECKSUM_SHA512},
    {0},
};
