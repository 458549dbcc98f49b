#include "llm/price.h"

#include "base/text_file.h"
#include "llm/json_fields.h"

#include <math.h>

/* List prices of August 2026, as collected by pydantic/genai-prices. */
static const struct {
    const char *model;
    double input, output, cached;
} prices[] = {
    {"gpt-4o-mini", 0.15, 0.60, 0.075},
    {"gpt-4o", 2.50, 10, 1.25},
    {"gpt-4.1-nano", 0.10, 0.40, 0.025},
    {"gpt-4.1-mini", 0.40, 1.60, 0.10},
    {"gpt-4.1", 2, 8, 0.50},
    {"gpt-5-nano", 0.05, 0.40, 0.005},
    {"gpt-5-mini", 0.25, 2, 0.025},
    {"gpt-5.4-mini", 0.75, 4.50, 0.075},
    {"claude-haiku-4-5", 1, 5, 0.10},
    {"claude-sonnet-4-6", 3, 15, 0.30},
    {"gemini-2.5-flash", 0.30, 2.50, 0.03},
};

bool price_parse_dollars(const char *text, double *dollars)
{
    text += strspn(text, " $");
    char *end = NULL;
    *dollars = g_ascii_strtod(text, &end);
    return end != text && !end[strspn(end, " ")] && isfinite(*dollars) && *dollars >= 0;
}

static bool parse_price(const char *given, Price *price, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(given, ",", 3);
    price->is_known = g_strv_length(parts) >= 2 && price_parse_dollars(parts[0], &price->input) &&
                      price_parse_dollars(parts[1], &price->output) &&
                      price_parse_dollars(parts[2] ? parts[2] : parts[0], &price->cached);
    return price->is_known ||
           fail(
               error, ERROR_USAGE,
               "'%s' is not a price; give the dollars for a million input and output tokens, as in 0.15,0.60",
               given);
}

char *price_format(const Price *price)
{
    return g_strdup_printf("%.12g,%.12g,%.12g", price->input, price->output, price->cached);
}

/* In any letter case, since a row that is overlooked would leave the budget to the built-in price. */
static json_object *find_field(json_object *object, const char *name)
{
    if (!json_object_is_type(object, json_type_object))
        return NULL;
    json_object_object_foreach(object, key, value)
    {
        if (g_ascii_strcasecmp(key, name) == 0)
            return value;
    }
    return NULL;
}

static bool read_amount(json_object *row, const char *name, double *dollars)
{
    const char *text = json_object_get_string(find_field(row, name));
    return text && price_parse_dollars(text, dollars);
}

static bool find_in_file(const char *path, const char *model, const char *family, Price *price,
                         GError **error)
{
    g_autofree char *text = text_file_read(path, error);
    if (!text)
        return false;
    g_autoptr(json_object) table = json_parse(text_of(text));
    json_object *row = find_field(table, find_field(table, model) ? model : family);
    if (!row && json_object_is_type(table, json_type_object))
        return true;
    price->is_known = read_amount(row, "input", &price->input) &&
                      read_amount(row, "output", &price->output) &&
                      read_amount(row, find_field(row, "cached") ? "cached" : "input", &price->cached);
    return price->is_known ||
           fail(error, ERROR_USAGE,
                "%s is not a table of prices such as {\"%s\": {\"input\": 0.15, \"output\": 0.60}}", path,
                model);
}

/* "openai/gpt-4o-mini-2024-07-18" is of the family "gpt-4o-mini". */
static char *family_of(const char *model)
{
    g_autoptr(GRegex) affixes = g_regex_new("^.*/|-20\\d\\d-?\\d\\d-?\\d\\d$", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(affixes, model, -1, 0, "", 0, NULL);
}

bool price_find(const char *model, const char *given, const char *path, Price *price, GError **error)
{
    *price = (Price){0};
    if (given)
        return parse_price(given, price, error);
    g_autofree char *family = family_of(model);
    if (path && !find_in_file(path, model, family, price, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(prices) && !price->is_known; i++)
        if (strcmp(family, prices[i].model) == 0)
            *price = (Price){prices[i].input, prices[i].output, prices[i].cached, .is_known = true};
    return true;
}

double price_of(const Price *price, Tokens tokens)
{
    double cached = (double)MIN(tokens.cached, tokens.input);
    return (((double)tokens.input - cached) * price->input + cached * price->cached +
            (double)tokens.output * price->output) /
           1e6;
}
