#include "cli/suggest.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum { MAX_WORD_LENGTH = 40, MIN_PART_LENGTH = 3 };

/* The fewest letters to add, drop, change or swap with a neighbour. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t a_length = strlen(a), b_length = strlen(b);
    size_t cost[MAX_WORD_LENGTH + 1][MAX_WORD_LENGTH + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            size_t add_or_drop = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            cost[i][j] = MIN(add_or_drop, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *known)
{
    g_autofree char *typed = g_ascii_strdown(suggestion->typed, -1);
    size_t length = strlen(typed);
    if (length > MAX_WORD_LENGTH || strlen(known) > MAX_WORD_LENGTH)
        return;
    size_t distance = edit_distance(typed, known);
    bool is_close = distance <= (length + 1) / 3 || (length >= MIN_PART_LENGTH && strstr(known, typed));
    if (is_close && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}
