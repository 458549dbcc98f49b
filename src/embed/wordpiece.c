#include "embed/wordpiece.h"

/* A longer word is unknown. */
enum { WORD_MAX_CHARACTERS = 100 };

#define CONTINUATION "##"

struct WordPieces {
    GStrv lines;
    GHashTable *first_pieces, *later_pieces; /* from text to token */
};

WordPieces *word_pieces_new(Text vocabulary)
{
    g_autofree char *copy = g_strndup(vocabulary.data, vocabulary.length);
    WordPieces *pieces = g_new(WordPieces, 1);
    pieces->lines = g_strsplit_set(copy, "\n", -1);
    pieces->first_pieces = g_hash_table_new(g_str_hash, g_str_equal);
    pieces->later_pieces = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t token = 0; pieces->lines[token]; token++) {
        char *line = pieces->lines[token];
        if (g_str_has_prefix(line, CONTINUATION))
            g_hash_table_insert(pieces->later_pieces, line + strlen(CONTINUATION), GSIZE_TO_POINTER(token));
        else
            g_hash_table_insert(pieces->first_pieces, line, GSIZE_TO_POINTER(token));
    }
    return pieces;
}

void word_pieces_free(WordPieces *pieces)
{
    if (!pieces)
        return;
    g_hash_table_unref(pieces->first_pieces);
    g_hash_table_unref(pieces->later_pieces);
    g_strfreev(pieces->lines);
    g_free(pieces);
}

static bool is_ideograph(gunichar character)
{
    static const gunichar ranges[][2] = {{0x3400, 0x4DBF},   {0x4E00, 0x9FFF},   {0xF900, 0xFAFF},
                                         {0x20000, 0x2A6DF}, {0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF},
                                         {0x2F800, 0x2FA1F}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        if (character >= ranges[i][0] && character <= ranges[i][1])
            return true;
    return false;
}

/* Beyond ASCII, symbols are not punctuation. */
static bool is_word_by_itself(gunichar character)
{
    GUnicodeType type = g_unichar_type(character);
    return g_unichar_ispunct(character) ? character < 0x80 || (type >= G_UNICODE_CONNECT_PUNCTUATION &&
                                                               type <= G_UNICODE_OPEN_PUNCTUATION)
                                        : is_ideograph(character);
}

static bool is_dropped(gunichar character)
{
    GUnicodeType type = g_unichar_type(character);
    if (type == G_UNICODE_CONTROL)
        return character != '\t' && character != '\n' && character != '\r';
    return type == G_UNICODE_FORMAT || type == G_UNICODE_PRIVATE_USE || type == G_UNICODE_NON_SPACING_MARK ||
           character == 0xFFFD;
}

static void append_character(GString *words, gunichar character)
{
    if (is_dropped(character))
        return;
    bool stands_alone = is_word_by_itself(character);
    if (stands_alone)
        g_string_append_c(words, ' ');
    g_string_append_unichar(words, g_unichar_isspace(character) ? ' ' : g_unichar_tolower(character));
    if (stands_alone)
        g_string_append_c(words, ' ');
}

/* The text's words, with spaces between them. */
static char *normalize(const char *text)
{
    GString *words = g_string_new(NULL);
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
        size_t count = g_unichar_fully_decompose(g_utf8_get_char(text), false, parts, G_N_ELEMENTS(parts));
        for (size_t i = 0; i < count; i++)
            append_character(words, parts[i]);
    }
    return g_string_free(words, false);
}

/* The longest piece that `*rest` starts with, which it then skips; or 0. */
static Token take_piece(GHashTable *table, char **rest)
{
    for (char *end = *rest + strlen(*rest); end > *rest; end--) {
        char covered = *end;
        *end = '\0';
        Token token = (Token)GPOINTER_TO_SIZE(g_hash_table_lookup(table, *rest));
        *end = covered;
        if (token) {
            *rest = end;
            return token;
        }
    }
    return 0;
}

static size_t split_word(const WordPieces *pieces, char *word, Token tokens[WORD_MAX_CHARACTERS])
{
    size_t count = 0;
    bool is_known = g_utf8_strlen(word, -1) <= WORD_MAX_CHARACTERS;
    for (; is_known && *word; count++) {
        tokens[count] = take_piece(count ? pieces->later_pieces : pieces->first_pieces, &word);
        is_known = tokens[count] != 0;
    }
    if (!is_known)
        tokens[0] = TOKEN_UNKNOWN;
    return is_known ? count : 1;
}

size_t word_pieces_split(const WordPieces *pieces, const char *text, Token tokens[TEXT_MAX_TOKENS])
{
    g_autofree char *words = normalize(text);
    size_t count = 0;
    tokens[count++] = TOKEN_START;
    for (char *rest = words; rest && count < TEXT_MAX_TOKENS - 1;) {
        Token spelling[WORD_MAX_CHARACTERS];
        size_t length = split_word(pieces, strsep(&rest, " "), spelling);
        for (size_t i = 0; i < length && count < TEXT_MAX_TOKENS - 1; i++)
            tokens[count++] = spelling[i];
    }
    tokens[count++] = TOKEN_END;
    return count;
}
