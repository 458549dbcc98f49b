#include "base/csv.h"

#define FORMULA_SIGNS "=+-@"

static bool starts_with_any(Text text, const char *characters)
{
    return text.length && text.data[0] && strchr(characters, text.data[0]);
}

static bool starts_with_space(Text text)
{
    return text.length && g_unichar_isspace(g_utf8_get_char(text.data));
}

static bool is_formula(Text cell)
{
    /* Spreadsheets skip white space before a formula. */
    while (starts_with_space(cell))
        cell = text_from(cell, (size_t)(g_utf8_next_char(cell.data) - cell.data));
    if (cell.length < 2 || !starts_with_any(cell, FORMULA_SIGNS))
        return false;
    if (cell.data[0] == '=')
        return true;
    while (cell.length && !starts_with_any(cell, "(|!"))
        cell = text_from(cell, 1);
    return cell.length > 0;
}

static bool needs_guard(Text cell, CsvGuard guard)
{
    return guard == CSV_GUARD_FORMULAS ? is_formula(cell)
                                       : starts_with_any(cell, FORMULA_SIGNS "'") || starts_with_space(cell);
}

/* Also for the separators that a spreadsheet in another country would split at. */
static bool needs_quotes(Text cell)
{
    static const bool is_special[256] = {
        ['\0'] = true, ['\t'] = true, ['\n'] = true, ['\r'] = true, ['"'] = true, [','] = true, [';'] = true};
    bool found = cell.length && cell.data[cell.length - 1] == ' ';
    for (size_t i = 0; i < cell.length; i++)
        found |= is_special[(guchar)cell.data[i]];
    return found;
}

static void output_doubling_quotes(Output *output, Text rest)
{
    for (const char *quote; (quote = memchr(rest.data, '"', rest.length));) {
        size_t length = (size_t)(quote + 1 - rest.data);
        output_text(output, (Text){rest.data, length});
        output_char(output, '"');
        rest = text_from(rest, length);
    }
    output_text(output, rest);
}

void output_csv_cell(Output *output, Text cell, CsvGuard guard)
{
    bool is_quoted = needs_quotes(cell);
    if (is_quoted)
        output_char(output, '"');
    if (needs_guard(cell, guard))
        output_char(output, '\'');
    if (is_quoted) {
        output_doubling_quotes(output, cell);
        output_char(output, '"');
    } else {
        output_text(output, cell);
    }
}

Text csv_unguard(Text cell)
{
    bool is_guarded =
        text_has_prefix(cell, TEXT("'")) && needs_guard(text_from(cell, 1), CSV_GUARD_REVERSIBLY);
    return is_guarded ? text_from(cell, 1) : cell;
}
