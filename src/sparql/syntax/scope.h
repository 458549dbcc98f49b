/* Numbers the variables, and tracks which are in scope by SPARQL 1.1 section 18.2.1.
 *
 * Whatever brings a variable into scope adds it to a log. A pattern's variables are those logged since a
 * mark taken at its start, and one that keeps its variables to itself cuts the log back to its mark.
 */
#pragma once

#include "sparql/syntax/parser.h"

typedef size_t ScopeMark;

/* Forgets all variables, for the next query of a request. */
void scope_reset(Parser *parser);

/* The variable that `name` means in the innermost SELECT. */
Variable scope_variable(Parser *parser, Text name);
Variable scope_new_hidden(Parser *parser);

/* NULL for a hidden variable. */
const char *scope_name(const Parser *parser, Variable variable);

/* Hides all names but `shared`, a List of Text, until scope_leave() gets the result. */
GHashTable *scope_enter(Parser *parser, const List *shared);
void scope_leave(Parser *parser, GHashTable *outer);

ScopeMark scope_mark(const Parser *parser);

/* Brings `variable` into scope, unless it is hidden. */
void scope_bind(Parser *parser, Variable variable);
void scope_bind_all(Parser *parser, Variables variables);

/* Like scope_bind() for the variable after an AS at `place`, which must not be in scope since `mark`. */
void scope_assign(Parser *parser, ScopeMark mark, Variable variable, const char *place);

bool scope_contains(const Parser *parser, ScopeMark mark, Variable variable);

/* Each once, in the order of the text. */
Variables scope_list(Parser *parser, ScopeMark mark);
void scope_cut(Parser *parser, ScopeMark mark);
