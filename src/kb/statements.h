/* Turns what is said in labels into quads. All that a crawl or an import writes passes through here, so
 * this is the one place that decides which IRI a name stands for. Labels are as label_clean() gives them. */
#pragma once

#include "kb/vocabulary.h"

typedef struct Statements Statements;

/* It borrows `vocabulary`. */
Statements *statements_new(const Vocabulary *vocabulary, QuadSink sink, void *context);
void statements_free(Statements *statements);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Statements, statements_free)

/* From here on, names go where consolidation has merged them. It borrows `txn`, and is called once. */
void statements_follow_merges(Statements *statements, Txn *txn);

/* The object is an IRI if it is an entity, and a literal otherwise; but that of instanceOf is always an IRI,
 * and gets its label here unless it is an entity. A relation that would pass for the crawl position is
 * left out. */
bool statements_add_fact(Statements *statements, Text subject, Text relation, Text object, bool is_entity,
                         GError **error);

/* An entity's label and crawl position. A negative `layer` and an empty `parent` are left out. */
bool statements_add_entity(Statements *statements, Text label, int layer, Text parent, GError **error);

/* ---- Corrections to what `txn` holds. They are gathered, and take effect together. ---- */

/* A phrase has turned out to be an entity: its IRI replaces it where it is the literal object of a fact. */
void statements_promote(Statements *statements, Txn *txn, Text label);

/* Replaces an entity's crawl position, if it still has one. */
void statements_move(Statements *statements, Txn *txn, Text label, int layer, Text parent);

bool statements_correct(Statements *statements, Txn *txn, GError **error);
