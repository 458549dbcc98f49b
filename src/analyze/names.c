/* Finds what a model calls a relation or a class. */
#include "analyze/sections.h"

#include "consolidate/words.h"

/* "parent company" gives parentCompany, or ParentCompany. */
static char *camel_case(const char *words, bool starts_upper)
{
    GString *name = g_string_new(NULL);
    for (bool is_upper = starts_upper; *words; is_upper = *words++ == ' ')
        if (*words != ' ')
            g_string_append_c(name, is_upper ? g_ascii_toupper(*words) : *words);
    return g_string_free(name, false);
}

static GStrv spellings_of(const char *name)
{
    name +=
        g_str_has_prefix(name, "gptkbp:") || g_str_has_prefix(name, "gptkb:") ? strcspn(name, ":") + 1 : 0;
    char *words = words_spaced(text_of(name));
    char *capitalized = g_strdup(words);
    *capitalized = g_ascii_toupper(*capitalized);
    g_autofree char *having = g_strconcat("has ", words, NULL);
    char *all[] = {g_strdup(name),
                   words,
                   capitalized,
                   camel_case(words, false),
                   camel_case(words, true),
                   camel_case(having, false),
                   g_strdup(having),
                   NULL};
    return g_memdup2(all, sizeof all);
}

static void add_if_used(Analysis *analysis, MergedKind kind, Term term, GPtrArray *found)
{
    g_autoptr(MergedNames) merged = merged_names_new(analysis->txn, analysis->vocabulary->prefixes);
    Term terms[] = {term, merged_into(merged, kind, &term, &analysis->arena)};
    for (size_t i = 0; i < G_N_ELEMENTS(terms) && terms[i].kind != TERM_NONE; i++) {
        Quad use = kind == MERGED_RELATION
                       ? (Quad){.predicate = terms[i]}
                       : (Quad){.predicate = analysis->vocabulary->instance_of, .object = terms[i]};
        const char *text = analysis_sparql(analysis, &terms[i]);
        if (txn_count(analysis->txn, &use, MATCH_ONE_GRAPH) &&
            !g_ptr_array_find_with_equal_func(found, text, g_str_equal, NULL))
            g_ptr_array_add(found, (char *)text);
    }
}

const char *resolve_names(Analysis *analysis, MergedKind kind, const char *const *names)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(GString) buffer = g_string_new(NULL);
    for (; *names; names++) {
        g_auto(GStrv) spellings = spellings_of(*names);
        for (char **spelling = spellings; *spelling; spelling++) {
            Text label = text_of(*spelling);
            if (kind == MERGED_RELATION) {
                add_if_used(analysis, kind, vocabulary_relation(analysis->vocabulary, label, buffer), found);
            } else {
                add_if_used(analysis, kind, vocabulary_entity(analysis->vocabulary, label, buffer), found);
                add_if_used(analysis, kind, term_string(label), found);
            }
        }
    }
    g_ptr_array_add(found, NULL);
    g_autofree char *list = g_strjoinv(" ", (GStrv)found->pdata);
    return report_format(analysis->report, "%s", list);
}
