/* What a KB remembers. Each setting is a note in the store, so it changes with a transaction and is
 * cheap to read from any snapshot. */
#pragma once

#include "rdf/prefixes.h"
#include "store/store.h"

typedef enum {
    SETTING_BASE,
    SETTING_TITLE,
    SETTING_CREATOR,
    SETTING_LICENCE,
    SETTING_LLM, /* from here on, what a crawl remembers */
    SETTING_API,
    SETTING_EXTRA,
    SETTING_BATCH,
    SETTING_BATCH_DIR,
    SETTING_BATCH_SIZE,
    SETTING_PARALLEL,
    SETTING_REQUEST_TIMEOUT,
    SETTING_MAX_TOKENS,
    SETTING_MODEL,
    SETTING_PRICE,
    SETTING_BUDGET,
    SETTING_PROMPTS,
    SETTING_FACTS_PROMPT,
    SETTING_ENTITIES_PROMPT,
    SETTING_TOPIC_PROMPT,
    SETTING_LANGUAGE_PROMPT,
    SETTING_TOPIC,
    SETTING_LANGUAGE,
    SETTING_TEMPERATURE,
    SETTING_MAX_ENTITIES,
    SETTING_MAX_DEPTH,
    SETTING_SERIES,
    SETTING_COUNT
} Setting;

/* As users type it: "max-depth". */
const char *setting_name(Setting setting);

/* Fails with ERROR_USAGE, and lists the names. */
bool setting_find(const char *name, Setting *setting, GError **error);

/* Fails with ERROR_USAGE unless `value` will do for the setting. */
bool setting_check(Setting setting, const char *value, GError **error);

/* The stored value, else the default, else NULL. The base always has a value, which ends in a slash. */
char *setting_get(Txn *txn, Setting setting);

/* Checks and stores `value`; an empty one restores the default. A new base rewrites the stored IRIs,
 * and must come before any other change to quads in `txn`. */
bool setting_set(Store *store, Txn *txn, Setting setting, const char *value, GError **error);

/* The prefixes under the KB's base address. */
Prefixes *kb_prefixes(Txn *txn);
