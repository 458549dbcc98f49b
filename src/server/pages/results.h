/* Search on the site. */
#pragma once

#include "server/pages/address.h"

/* A 404 for the name in the address, with the names that are most like it. */
bool results_send_unknown(Page *page, PageKind kind, GError **error);
