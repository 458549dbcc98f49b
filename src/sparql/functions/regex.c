/* Runs regular expressions on PCRE2's JIT.
 *
 * PCRE2's match limit starts anew at each position of the text, so it bounds the work only on short texts.
 * A long text, or a short one that passes QUICK_STEPS, goes to a second, metered compilation, which calls
 * back at every item; there we count the items tried and the bytes crossed over the whole call.
 */
#include "sparql/functions/regex.h"

#include "rdf/scan.h"
#include "sparql/functions/regex_syntax.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    QUICK_TEXT_BYTES = 1000,
    QUICK_STEPS = 1000,
    METERED_STEPS = 20 * 1000 * 1000,
    METERED_STEPS_PER_BYTE = 50,
    BYTES_PER_STEP = 8,
    BARE_REGEX_BYTES = 2048, /* about what its strings and PCRE2's contexts take */
    FIRST_STACK_BYTES = 32 << 10,
    MAX_STACK_BYTES = 64 << 20,
};

typedef struct {
    pcre2_code *code;
    pcre2_match_context *context;
    bool has_jit;
    size_t bytes;
} Matcher;

struct Regex {
    MemoryLimit *memory;
    GString *pattern, *letters; /* as they were set */
    GString *translation;
    RegexFlags flags;
    Matcher quick, metered; /* the second is compiled when it is first needed */
    pcre2_jit_stack *stack;
    pcre2_match_data *match;
    Truth matches_empty; /* TRUTH_ERROR until it is known */
    GString *replaced;
    int64_t steps_left;
    size_t position; /* of the last callout */
};

static Text text_of_string(const GString *string)
{
    return (Text){string->str, string->len};
}

static void assign(GString *string, Text text)
{
    g_string_append_len(g_string_truncate(string, 0), text.data, (gssize)text.length);
}

/* ---- Compiling ---- */

static int count_step(pcre2_callout_block *callout, void *data)
{
    Regex *regex = data;
    size_t position = callout->current_position;
    size_t crossed = MAX(position, regex->position) - MIN(position, regex->position);
    regex->position = position;
    regex->steps_left -= 1 + (int64_t)(crossed / BYTES_PER_STEP);
    return regex->steps_left < 0 ? PCRE2_ERROR_MATCHLIMIT : 0;
}

Regex *regex_new(MemoryLimit *memory)
{
    Regex *regex = g_new0(Regex, 1);
    regex->memory = memory;
    memory_count(memory, 0, BARE_REGEX_BYTES);
    regex->pattern = g_string_new("("); /* not valid, as fits having no code */
    regex->letters = g_string_new(NULL);
    regex->translation = g_string_new(NULL);
    regex->replaced = g_string_new(NULL);
    regex->quick.context = pcre2_match_context_create(NULL);
    regex->metered.context = pcre2_match_context_create(NULL);
    pcre2_set_match_limit(regex->quick.context, QUICK_STEPS);
    pcre2_set_match_limit(regex->metered.context, UINT32_MAX);
    pcre2_set_heap_limit(regex->metered.context, MAX_STACK_BYTES >> 10);
    pcre2_set_callout(regex->metered.context, count_step, regex);
    return regex;
}

static void forget_code(Regex *regex)
{
    memory_count(regex->memory, regex->quick.bytes + regex->metered.bytes, 0);
    regex->quick.bytes = regex->metered.bytes = 0;
    g_clear_pointer(&regex->quick.code, pcre2_code_free);
    g_clear_pointer(&regex->metered.code, pcre2_code_free);
    g_clear_pointer(&regex->match, pcre2_match_data_free);
    regex->matches_empty = TRUTH_ERROR;
}

void regex_free(Regex *regex)
{
    if (!regex)
        return;
    forget_code(regex);
    memory_count(regex->memory, BARE_REGEX_BYTES, 0);
    pcre2_match_context_free(regex->quick.context);
    pcre2_match_context_free(regex->metered.context);
    pcre2_jit_stack_free(regex->stack);
    g_string_free(regex->pattern, true);
    g_string_free(regex->letters, true);
    g_string_free(regex->translation, true);
    g_string_free(regex->replaced, true);
    g_free(regex);
}

static bool compile(const Regex *regex, Matcher *matcher, uint32_t options)
{
    RegexFlags flags = regex->flags;
    options |= PCRE2_UTF | (flags.ignore_case ? PCRE2_CASELESS : 0);
    if (flags.literal)
        options |= PCRE2_LITERAL;
    else
        options |= PCRE2_UCP | PCRE2_DOTALL | PCRE2_DOLLAR_ENDONLY | PCRE2_MATCH_UNSET_BACKREF |
                   PCRE2_NEVER_BACKSLASH_C | (flags.multiline ? PCRE2_MULTILINE : 0);
    Text source = text_of_string(flags.literal ? regex->pattern : regex->translation);
    int code = 0;
    size_t place = 0, code_bytes = 0, jit_bytes = 0;
    matcher->code = pcre2_compile((PCRE2_SPTR)source.data, source.length, options, &code, &place, NULL);
    if (!matcher->code)
        return false;
    if (pcre2_jit_compile(matcher->code, PCRE2_JIT_COMPLETE) == 0)
        pcre2_pattern_info(matcher->code, PCRE2_INFO_JITSIZE, &jit_bytes);
    pcre2_pattern_info(matcher->code, PCRE2_INFO_SIZE, &code_bytes);
    matcher->has_jit = jit_bytes > 0;
    matcher->bytes = code_bytes + jit_bytes;
    memory_count(regex->memory, 0, matcher->bytes);
    return true;
}

bool regex_set(Regex *regex, Text pattern, Text flags)
{
    if (text_equal(pattern, text_of_string(regex->pattern)) &&
        text_equal(flags, text_of_string(regex->letters)))
        return regex->quick.code != NULL;
    forget_code(regex);
    assign(regex->pattern, pattern);
    assign(regex->letters, flags);
    if (!regex_flags_parse(flags, &regex->flags))
        return false;
    regex_translate(g_string_truncate(regex->translation, 0), pattern, regex->flags);
    if (!compile(regex, &regex->quick, 0))
        return false;
    regex->match = pcre2_match_data_create_from_pattern(regex->quick.code, NULL);
    return true;
}

/* ---- Matching ---- */

static int run(const Regex *regex, const Matcher *matcher, Text text, size_t start)
{
    PCRE2_SPTR subject = (PCRE2_SPTR)(text.length ? text.data : "");
    return (matcher->has_jit ? pcre2_jit_match : pcre2_match)(
        matcher->code, subject, text.length, start, PCRE2_NO_UTF_CHECK, regex->match, matcher->context);
}

static int run_metered(Regex *regex, Text text, size_t start)
{
    if (!regex->stack) {
        regex->stack = pcre2_jit_stack_create(FIRST_STACK_BYTES, MAX_STACK_BYTES, NULL);
        pcre2_jit_stack_assign(regex->metered.context, NULL, regex->stack);
    }
    if (!regex->metered.code && !compile(regex, &regex->metered, PCRE2_AUTO_CALLOUT))
        return PCRE2_ERROR_MATCHLIMIT;
    regex->position = start;
    return run(regex, &regex->metered, text, start);
}

static void allow_steps(Regex *regex, Text text)
{
    regex->steps_left = METERED_STEPS + METERED_STEPS_PER_BYTE * (int64_t)text.length;
}

/* Finds the next match from `start` on. TRUTH_ERROR comes with an error. */
static Truth find(Regex *regex, Text text, size_t start, GError **error)
{
    int status =
        text.length <= QUICK_TEXT_BYTES ? run(regex, &regex->quick, text, start) : PCRE2_ERROR_MATCHLIMIT;
    if (status < PCRE2_ERROR_NOMATCH)
        status = run_metered(regex, text, start);
    if (status >= PCRE2_ERROR_NOMATCH)
        return truth_of(status >= 0);
    g_set_error(error, GPTKB_ERROR, ERROR_LIMIT,
                "the regular expression \"%s\" takes too many steps on a text of %zu bytes; "
                "simplify it, and avoid repetition within repetition",
                regex->pattern->str, text.length);
    return TRUTH_ERROR;
}

bool regex_matches(Regex *regex, Text text, GError **error)
{
    allow_steps(regex, text);
    return find(regex, text, 0, error) == TRUTH_TRUE;
}

/* ---- Replacing ---- */

/* A backslash must escape \ or $, and a $ must come before a digit. */
static bool is_valid_replacement(Text replacement)
{
    while (replacement.length) {
        if (scan_char(&replacement, '\\')) {
            if (!scan_char(&replacement, '\\') && !scan_char(&replacement, '$'))
                return false;
        } else if (scan_char(&replacement, '$')) {
            if (!scan_digits(&replacement).length)
                return false;
        } else {
            replacement = text_from(replacement, 1);
        }
    }
    return true;
}

/* Takes as many digits as name a group, and returns what that group matched. */
static Text take_group(const Regex *regex, Text *replacement, Text text)
{
    size_t group_count = pcre2_get_ovector_count(regex->match);
    size_t group = 0;
    do {
        group = 10 * group + (size_t)(replacement->data[0] - '0');
        *replacement = text_from(*replacement, 1);
    } while (replacement->length && g_ascii_isdigit(replacement->data[0]) &&
             10 * group + (size_t)(replacement->data[0] - '0') < group_count);
    const size_t *spans = pcre2_get_ovector_pointer(regex->match);
    if (group >= group_count || spans[2 * group] >= spans[2 * group + 1])
        return TEXT("");
    return (Text){text.data + spans[2 * group], spans[2 * group + 1] - spans[2 * group]};
}

static Text take_piece(const Regex *regex, Text *replacement, Text text)
{
    Text piece = *replacement;
    if (!regex->flags.literal) {
        if (scan_char(replacement, '$'))
            return take_group(regex, replacement, text);
        scan_char(replacement, '\\');
        piece = (Text){replacement->data, 1};
        while (piece.length < replacement->length && piece.data[piece.length] != '$' &&
               piece.data[piece.length] != '\\')
            piece.length++;
    }
    *replacement = text_from(*replacement, piece.length);
    return piece;
}

static bool append_piece(GString *out, Text piece, const MemoryLimit *memory, GError **error)
{
    size_t length = out->len + piece.length;
    /* The string doubles as it grows, and is copied at the end. */
    if (length >= out->allocated_len && !memory_check(memory, 3 * length, error))
        return false;
    g_string_append_len(out, piece.data, (gssize)piece.length);
    return true;
}

bool regex_replace(Regex *regex, Text *text, Text replacement, const MemoryLimit *memory, Arena *arena,
                   GError **error)
{
    allow_steps(regex, *text);
    if (regex->matches_empty == TRUTH_ERROR)
        regex->matches_empty = find(regex, TEXT(""), 0, error);
    if (regex->matches_empty != TRUTH_FALSE || !(regex->flags.literal || is_valid_replacement(replacement)))
        return false;

    GString *out = g_string_truncate(regex->replaced, 0);
    const size_t *span = pcre2_get_ovector_pointer(regex->match);
    size_t done = 0;
    Truth found = TRUTH_FALSE;
    while ((found = find(regex, *text, done, error)) == TRUTH_TRUE) {
        if (span[0] >= span[1] ||
            !append_piece(out, (Text){text->data + done, span[0] - done}, memory, error))
            return false;
        for (Text rest = replacement; rest.length;)
            if (!append_piece(out, take_piece(regex, &rest, *text), memory, error))
                return false;
        done = span[1];
    }
    if (found == TRUTH_ERROR || (done && !append_piece(out, text_from(*text, done), memory, error)))
        return false;
    if (done)
        *text = arena_copy(arena, text_of_string(out));
    return true;
}
