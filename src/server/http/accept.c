#include "server/http/accept.h"

#include "base/text.h"

#include <glib.h>

typedef enum { COVERS_NOT, COVERS_ALL, COVERS_TYPE, COVERS_EXACTLY } Coverage;

static Coverage coverage(Text range, const char *offer)
{
    if (text_equal(range, TEXT("*/*")) || text_equal(range, TEXT("*")))
        return COVERS_ALL;
    if (range.length > 2 && text_equal(text_from(range, range.length - 2), TEXT("/*")))
        return g_ascii_strncasecmp(range.data, offer, range.length - 1) == 0 ? COVERS_TYPE : COVERS_NOT;
    bool is_same = range.length == strlen(offer) && g_ascii_strncasecmp(range.data, offer, range.length) == 0;
    return is_same ? COVERS_EXACTLY : COVERS_NOT;
}

static double quality(const char *item)
{
    for (const char *at = item; *(at += strcspn(at, ";,")) == ';';) {
        at += 1 + strspn(at + 1, " \t");
        if (g_ascii_strncasecmp(at, "q=", 2) == 0)
            return g_ascii_strtod(at + 2, NULL);
    }
    return 1;
}

Acceptance accept_match(const char *header, const char *offer)
{
    Coverage best = COVERS_NOT;
    Acceptance acceptance = {0};
    for (const char *item = header; *(item += strspn(item, ", \t")); item += strcspn(item, ",")) {
        Coverage found = coverage((Text){item, strcspn(item, ",; \t")}, offer);
        if (found > best) {
            best = found;
            acceptance = (Acceptance){quality(item), found == COVERS_EXACTLY};
        }
    }
    return acceptance;
}

bool acceptance_is_better(Acceptance a, Acceptance b)
{
    return a.quality > b.quality || (a.quality > 0 && a.quality == b.quality && a.named && !b.named);
}
