/* Terms as the cells of our own CSV, from which they can be read back exactly.
 *
 *   subject   predicate   object    object_kind
 *   Memex     inventor    V. Bush   entity                 a name is a label, <IRI> or _:blank
 *   Memex     medium      film      text
 *   Memex     medium      Film      text@de
 *   Memex     bfsLayer    1         <http://www.w3.org/2001/XMLSchema#integer>
 *
 * A cell that a spreadsheet might run starts with an added apostrophe.
 */
#pragma once

#include "base/csv.h"
#include "rdf/term.h"

#define KIND_ENTITY "entity"

/* The label from which `iri` would be made in `namespace`, written over `label`. Empty if there is none. */
Text label_of_iri(Text iri, Text namespace, GString *label, GString *scratch);

/* These write over `cell`. The first is for an IRI that has no label, or a blank node. */
Text cell_of_node(const Term *node, GString *cell);
Text cell_of_kind(const Term *object, GString *cell);

/* The IRI or blank node that `cell` spells out, or TERM_NONE if it is a label. */
Term cell_to_node(Text cell);

/* TERM_NONE if `kind` is not that of a literal. */
Term cell_to_literal(Text cell, Text kind);
