#include "consolidate/words.h"

#include "rdf/iri.h"

static const struct {
    WordTrait trait;
    const char *words;
} trait_lists[] = {
    {WORD_ARTICLE, "a an the"},
    {WORD_HAVE, "has have had"},
    {WORD_BE, "is are was were been"},
    {WORD_PREPOSITION,
     "about above across after against along among around as at before behind below between "
     "by during for from in into near of off on onto out over since through to towards under "
     "until upon using via with within"},
    {WORD_NEGATION, "anti cannot never no non not un without"},
    {WORD_NUMERAL, "one two three four five six seven eight nine ten first second third fourth fifth sixth "
                   "seventh eighth ninth tenth eleventh twelfth jr sr junior senior elder younger"},
    {WORD_PARTICIPLE,
     "begun born bought brought built drawn fought found given held known led lost made paid "
     "rebuilt seen sent shown sold spoken sung taken taught won worn written"},
    {WORD_PRAISE, "famous important key main major notable primary principal prominent renowned significant"},
    {WORD_PRIVATIVE,
     "acting alleged artificial assistant cancelled candidate central co counterfeit deputy east "
     "eastern ex fake fictional fiction fictitious former future half honorary imaginary latin "
     "legendary lieutenant mock mythical mythological north northern planned proposed pseudo quasi "
     "semi shadow south southern step sub toy vice virtual west western"},
    {WORD_CARRIER, "associated include included includes use used uses"},
    {WORD_ALIAS,
     "abbreviation aka alias also alternate alternative called known name named names nickname same"},
    {WORD_CODE,
     "barcode cep code codes doi ean fax gtin id identifier imo isbn isin issn kodu name phone pin plz "
     "postal postcode postleitzahl serial telephone ticker title upc version wkn zip zipcode"},
    {WORD_TIME_UNIT, "date year"},
    {WORD_NAMESAKE, "after by for from"},
};

/* Each line's words stand for its first. They are interchangeable in any name, which few synonyms are. */
static const char *const synonym_lists[] = {
    "alternative alternate",
    "artifact artefact",
    "built build constructed construct",
    "center centre",
    "child children",
    "color colour",
    "depict portray portrayed",
    "end ending ended",
    "film movie",
    "founded founding established establishment",
    "god deity",
    "held hold",
    "honor honour",
    "importance significance",
    "led lead",
    "man men",
    "mythical mythological",
    "neighbor neighbour neighboring neighbouring",
    "number count num",
    "occupation profession",
    "organization organisation",
    "outcome result",
    "period era",
    "person people",
    "start starting begin beginning began begun",
    "theater theatre",
    "woman women",
    "worship worshipped",
};

typedef struct {
    GHashTable *traits;   /* from a word to its WordTraits */
    GHashTable *synonyms; /* from a word without its ending to the one that stands for it */
} Lexicon;

static bool cut_ending(GString *word, const char *ending, const char *replacement)
{
    size_t length = strlen(ending);
    if (word->len < length + 2 || !g_str_has_suffix(word->str, ending))
        return false;
    g_string_append(g_string_truncate(word, word->len - length), replacement);
    return true;
}

/* "Rules", "ruled" and "rule" all give "rul". */
static char *without_ending(const char *text)
{
    GString *word = g_string_new(text);
    bool is_whole = g_str_has_suffix(text, "ss") || g_str_has_suffix(text, "us") ||
                    g_str_has_suffix(text, "is") || g_str_has_suffix(text, "ics") ||
                    g_str_equal(text, "news") || g_str_equal(text, "founded");
    if (!is_whole && !cut_ending(word, "ies", "y") && !cut_ending(word, "ied", "y") &&
        !cut_ending(word, "ed", "e"))
        cut_ending(word, "s", "");
    cut_ending(word, "e", "");
    return g_string_free(word, false);
}

static void *make_lexicon(void *unused G_GNUC_UNUSED)
{
    static Lexicon lexicon;
    lexicon.traits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    lexicon.synonyms = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t list = 0; list < G_N_ELEMENTS(trait_lists); list++) {
        g_auto(GStrv) words = g_strsplit(trait_lists[list].words, " ", -1);
        for (char **word = words; *word; word++) {
            unsigned traits = GPOINTER_TO_UINT(g_hash_table_lookup(lexicon.traits, *word));
            g_hash_table_insert(lexicon.traits, g_strdup(*word),
                                GUINT_TO_POINTER(traits | trait_lists[list].trait));
        }
    }
    for (size_t list = 0; list < G_N_ELEMENTS(synonym_lists); list++) {
        g_auto(GStrv) words = g_strsplit(synonym_lists[list], " ", -1);
        for (char **word = words; *word; word++)
            g_hash_table_insert(lexicon.synonyms, without_ending(*word), without_ending(words[0]));
    }
    return &lexicon;
}

static const Lexicon *lexicon(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, make_lexicon, NULL);
}

/* Before the B of "dateOfBirth", the S of "UNESCOStatus" and the 2 of "population2010". */
static bool starts_word(gunichar before, gunichar character, gunichar after)
{
    if (g_unichar_isupper(character))
        return g_unichar_islower(before) || g_unichar_isdigit(before) ||
               (g_unichar_isupper(before) && g_unichar_islower(after));
    return g_unichar_isdigit(character) && g_unichar_islower(before);
}

char *words_spaced(Text name)
{
    g_autofree char *text = g_utf8_make_valid(name.length ? name.data : "", (gssize)name.length);
    GString *spaced = g_string_new(NULL);
    gunichar before = ' ';
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = *at == '_' || g_unichar_isspace(g_utf8_get_char(at)) ? ' ' : g_utf8_get_char(at);
        if (starts_word(before, character, g_utf8_get_char(g_utf8_next_char(at))))
            g_string_append_c(spaced, ' ');
        if (character != ' ' || before != ' ')
            g_string_append_unichar(spaced, g_unichar_tolower(character));
        before = character;
    }
    return g_strchomp(g_string_free(spaced, false));
}

char *words_of_term(const Term *term)
{
    if (term->kind != TERM_IRI)
        return words_spaced(term->text);
    g_autoptr(GString) label = g_string_new(NULL);
    iri_append_label(label, iri_local_name(term->text));
    return words_spaced((Text){label->str, label->len});
}

GStrv words_split(const char *spaced)
{
    /* Other marks may be all that tells two names apart, as in C++ and C#. */
    g_auto(GStrv) parts = g_strsplit_set(spaced, " -.,:;/()[]\"'", -1);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **part = parts; *part; part++)
        if (**part)
            g_strv_builder_add(words, *part);
    return g_strv_builder_end(words);
}

bool word_is(const char *word, unsigned traits)
{
    unsigned own = GPOINTER_TO_UINT(g_hash_table_lookup(lexicon()->traits, word));
    if (g_ascii_isdigit(*word) || strspn(word, "ivx") == strlen(word))
        own |= WORD_NUMERAL;
    if (g_str_has_suffix(word, "ed") && !g_str_has_suffix(word, "eed") && strlen(word) > strlen("red"))
        own |= WORD_PARTICIPLE;
    return own & traits;
}

bool words_have(const char *spaced, unsigned traits)
{
    g_auto(GStrv) words = words_split(spaced);
    for (char **word = words; *word; word++)
        if (word_is(*word, traits))
            return true;
    return false;
}

char *word_stem(const char *word)
{
    g_autofree char *stem = without_ending(word);
    const char *synonym = g_hash_table_lookup(lexicon()->synonyms, stem);
    return synonym ? g_strdup(synonym) : g_steal_pointer(&stem);
}
