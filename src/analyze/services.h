/* The search services, and the folder that can stand in for one. */
#pragma once

#include "analyze/snippets.h"

typedef struct {
    const char *name;
    const char *address;                   /* its own, or NULL */
    const char *path;                      /* added to an address that has none */
    const char *parameters;                /* the words follow */
    const char *key_variable, *key_header; /* or NULL */
    const char *refusal;                   /* what to do if it refuses us */
    const char *list[2];                   /* the way to the results in a reply */
    const char *title, *text, *url;        /* the fields of a result; without a url, it is a wiki's page id */
    double rate;
    unsigned max_characters, max_words;
    bool is_wiki;    /* it wants a contact */
    bool is_literal; /* it finds labels, so it has neither operators nor markup */
} Service;

/* Fails with ERROR_USAGE. */
const Service *service_find(const char *name, GError **error);

/* The words without what a service would take for operators, cut to its limits. */
char *service_clean_words(const Service *service, const char *words);

/* What the body of a failed reply says, where its status does not. `reply` may be NULL. */
typedef enum { TROUBLE_OTHER, TROUBLE_BUSY, TROUBLE_REFUSED } Trouble;
Trouble service_trouble(json_object *reply);

/* The snippets in a reply from `address`; or NULL, with ERROR_REMOTE, if it tells of a failure. */
json_object *service_read_reply(const Service *service, const char *address, json_object *reply,
                                GError **error);

/* Adds an item to an array of snippets. Any text may be NULL, or invalid UTF-8. */
void snippets_add(json_object *snippets, const char *title, const char *text, const char *url);

/* ---- texts.c ---- */

/* Indexes the paragraphs of the .txt and .md files in and below `folder`, in memory. */
sqlite3 *texts_index(const char *folder, GError **error);
json_object *texts_search(sqlite3 *index, const char *words, GError **error);
