/* Makes the nodes of the algebra, and keeps it within SPARQL_MAX_DEPTH and SPARQL_MAX_PATTERNS.
 * All nodes come from here. Arrays of children are copied. */
#pragma once

#include "sparql/syntax/parser.h"

Pattern *build_pattern(Parser *parser, PatternKind kind, size_t child_count, const Pattern *const *children);
Expression *build_expression(Parser *parser, ExpressionKind kind, size_t argument_count,
                             const Expression *const *arguments);
Path *build_path(Parser *parser, PathKind kind, size_t part_count, const Path *const *parts);

/* Notes that `node` refers to `part` other than as a child. Both are any of the three kinds of node. */
void build_attach(Parser *parser, void *node, const void *part);

/* Counts triple patterns and the steps of paths against the limit. */
void build_count_patterns(Parser *parser, size_t count);

/* How many nodes the path has, with shared parts written out. */
size_t build_path_size(const Path *path);

/* These take Lists, and give the simplest pattern or expression that will do. */
const Pattern *build_join(Parser *parser, const List *patterns);
const Pattern *build_extend(Parser *parser, const Pattern *pattern, const List *assignments);
const Pattern *build_filter(Parser *parser, const Pattern *pattern, const List *conditions);

/* An AND or OR of the List; NULL if that is empty. */
const Expression *build_logic(Parser *parser, ExpressionKind kind, const List *operands);
