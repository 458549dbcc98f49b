/* Times the SPARQL parser on a small query, a large VALUES block and INSERT DATA, in CPU time.
 *
 *     make bench/parse-speed && bench/parse-speed
 */
#include "sparql/parse.h"

#include <stdio.h>
#include <time.h>

typedef struct {
    const char *name;
    bool is_update;
    const char *head, *item, *tail; /* the item comes `count` times, with its number for each # */
    int count;
} Shape;

static const Shape shapes[] = {
    {"look-up", false, "SELECT ?p ?o WHERE { gptkb:Vannevar_Bush ?p ?o }", "", "", 0},
    {"grouped join", false,
     "PREFIX p: <https://gptkb.org/prop/> SELECT ?city (COUNT(DISTINCT ?film) AS ?n) WHERE {"
     " ?film p:starring ?actor . ?actor p:almaMater ?school . ?school p:locatedIn ?city"
     " FILTER (STRLEN(STR(?city)) > 3) } GROUP BY ?city ORDER BY DESC(?n) LIMIT 20",
     "", "", 0},
    {"VALUES, 10,000 rows", false, "SELECT * { VALUES (?s ?row) {\n",
     "(<https://gptkb.org/entity/Entity_#> \"#\")\n", "} ?s ?p ?o }", 10000},
    {"INSERT DATA, 1,000 triples", true, "INSERT DATA {\n",
     "gptkb:Entity_# gptkbp:knownFor \"the deed with number #\" .\n", "}", 1000},
};

static GString *write_text(const Shape *shape)
{
    GString *text = g_string_new(shape->head);
    for (int i = 0; i < shape->count; i++) {
        g_autofree char *number = g_strdup_printf("%d", i);
        g_autoptr(GString) item = g_string_new(shape->item);
        g_string_replace(item, "#", number, 0);
        g_string_append(text, item->str);
    }
    return g_string_append(text, shape->tail);
}

static void parse(const Shape *shape, Text text)
{
    g_autoptr(GError) error = NULL;
    if (shape->is_update)
        update_free(update_parse(text, NULL, &error));
    else
        query_free(query_parse(text, NULL, &error));
    g_assert_no_error(error);
}

int main(void)
{
    for (const Shape *shape = shapes; shape < shapes + G_N_ELEMENTS(shapes); shape++) {
        g_autoptr(GString) text = write_text(shape);
        const size_t rounds = MAX(200, 10000000 / text->len);
        const clock_t start = clock();
        for (size_t i = 0; i < rounds; i++)
            parse(shape, (Text){text->str, text->len});
        const double microseconds = 1e6 * (double)(clock() - start) / CLOCKS_PER_SEC / (double)rounds;
        printf("%-28s %9.1f µs %6.0f MB/s\n", shape->name, microseconds, (double)text->len / microseconds);
    }
    return 0;
}
