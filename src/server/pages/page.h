/* What all pages share. Their links are relative, so that they work under any path prefix. */
#pragma once

#include "server/site.h"

/* A view with `title`, `site_title`, and `root`, which leads from this page to the home page. */
View *page_view_new(Visit *visit, Text title);

/* Sets `text` to show the term, and `entity` to the address of its page from the root, if it has one. */
void page_set_term(Visit *visit, View *view, const Term *term);

/* Fails instead if the snapshot met damage while the view was filled. */
bool page_send(Visit *visit, const char *template, const View *view, GError **error);
