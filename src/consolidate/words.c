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
    {WORD_PRAISE,
     "also famous important key main major notable primary principal prominent renowned significant"},
    {WORD_PRIVATIVE,
     "acting adoptive after against alleged alternative apocryphal artificial assistant bc bce before "
     "biological called cancelled candidate central ceremonial co counterfeit deputy dwarf east eastern ex "
     "failed fake false fiction fictional fictitious former free future great half honorary hypothetical "
     "imaginary imitation initial latin legendary lieutenant mock mythical mythological near nominal north "
     "northern original outside planned post potential pre previous proposed prospective proto provisional "
     "pseudo putative quasi retired secondary semi shadow south southern speculative spiritual step sub "
     "symbolic temporary tentative titular toy traditional unofficial vice virtual west western would"},
    {WORD_FILLER, "also associated related"},
    {WORD_CARRIER, "associated contained contains featured features found include included includes involved "
                   "located offered offers provided provides spoken use used uses"},
    {WORD_ALIAS,
     "abbreviation aka alias also alternate alternative called known name named names nickname same"},
    {WORD_MUTUAL, "alliance allies ally collaboration collaborator competitor conflict consort contemporary "
                  "cousin enemy friend "
                  "neighbor partner partnership relationship rival sibling spouse"},
    {WORD_ADJECTIVE, "current currently official popular ruling sacred"},
    {WORD_NOUN, "animal anniversary arrival boundary burial capital cathedral executive festival funeral "
                "hospital journal library "
                "material metal music representative rival secretary subsidiary terminal topic"},
    {WORD_LABEL, "estimate name names"},
    {WORD_WHEREABOUTS, "headquartered headquarters located location origin originated resided residence"},
    {WORD_AGE, "ancient early late modern"},
    {WORD_NATION, "czech dutch french greek iraqi israeli swiss thai"},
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
    "occur occurred",
    "organization organisation",
    "outcome result",
    "provides provide offer",
    "period era",
    "person people",
    "start starting begin beginning began begun",
    "theater theatre",
    "woman women",
    "worship worshipped",
};

/* Each line's words are kinds of its first. */
static const char *const kind_lists[] = {
    "child son daughter",
    "company corporation firm",
    "god goddess",
    "ruler king queen emperor empress pharaoh sultan monarch",
    "sibling brother sister",
    "spouse wife husband",
};

static const struct {
    WordTrait trait;
    const char *ending;
} trait_endings[] = {
    {WORD_ADJECTIVE, "al"},   {WORD_ADJECTIVE, "ic"}, {WORD_ADJECTIVE, "ous"}, {WORD_ADJECTIVE, "ary"},
    {WORD_ADJECTIVE, "tive"}, {WORD_NATION, "an"},    {WORD_NATION, "ese"},    {WORD_NATION, "ish"},
};

enum { MIN_ROOT_LETTERS = 3 };

typedef struct {
    GHashTable *wider;    /* from a word without its ending to what it is a kind of */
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

static GHashTable *map_to_first_words(const char *const *lists, size_t count)
{
    GHashTable *map = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t list = 0; list < count; list++) {
        g_auto(GStrv) words = g_strsplit(lists[list], " ", -1);
        for (char **word = words; *word; word++)
            g_hash_table_insert(map, without_ending(*word), without_ending(words[0]));
    }
    return map;
}

static void *make_lexicon(void *unused G_GNUC_UNUSED)
{
    static Lexicon lexicon;
    lexicon.traits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t list = 0; list < G_N_ELEMENTS(trait_lists); list++) {
        g_auto(GStrv) words = g_strsplit(trait_lists[list].words, " ", -1);
        for (char **word = words; *word; word++) {
            unsigned traits = GPOINTER_TO_UINT(g_hash_table_lookup(lexicon.traits, *word));
            g_hash_table_insert(lexicon.traits, g_strdup(*word),
                                GUINT_TO_POINTER(traits | trait_lists[list].trait));
        }
    }
    lexicon.synonyms = map_to_first_words(synonym_lists, G_N_ELEMENTS(synonym_lists));
    lexicon.wider = map_to_first_words(kind_lists, G_N_ELEMENTS(kind_lists));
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
    for (size_t i = 0; i < G_N_ELEMENTS(trait_endings) && !(own & WORD_NOUN); i++)
        if ((traits & trait_endings[i].trait) && g_str_has_suffix(word, trait_endings[i].ending))
            own |= trait_endings[i].trait;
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

static char *stem_of(const char *word)
{
    g_autofree char *stem = without_ending(word);
    const char *synonym = g_hash_table_lookup(lexicon()->synonyms, stem);
    return synonym ? g_strdup(synonym) : g_steal_pointer(&stem);
}

static char *root_of(const char *word)
{
    static const char *const endings[] = {"ation", "ion", "al", "ing", "at", "ment", "y"};
    g_autofree char *stem = stem_of(word);
    GString *root = g_string_new(stem);
    for (size_t i = 0; i < G_N_ELEMENTS(endings) && root->len == strlen(stem); i++)
        if (root->len >= strlen(endings[i]) + MIN_ROOT_LETTERS)
            cut_ending(root, endings[i], "");
    return g_string_free(root, false);
}

static bool have_same_form(const char *a, const char *b, char *(*form)(const char *word))
{
    g_autofree char *a_form = form(a);
    g_autofree char *b_form = form(b);
    return g_str_equal(a_form, b_form);
}

bool words_are_same(const char *a, const char *b)
{
    return have_same_form(a, b, stem_of);
}

bool words_are_cognate(const char *a, const char *b)
{
    return have_same_form(a, b, root_of);
}

bool word_implies(const char *narrow, const char *wide)
{
    g_autofree char *stem = stem_of(narrow);
    const char *wider = g_hash_table_lookup(lexicon()->wider, stem);
    return words_are_same(narrow, wide) || (wider && words_are_same(wider, wide));
}

bool word_is_agent_of(const char *noun, const char *verb)
{
    g_autofree char *stem = without_ending(noun);
    size_t length = strlen(stem);
    return (g_str_has_suffix(stem, "er") || g_str_has_suffix(stem, "or")) && strlen(verb) == length &&
           strncmp(stem, verb, length - 2) == 0;
}
