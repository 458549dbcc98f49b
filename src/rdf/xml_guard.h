/* Reads RDF/XML just ahead of Raptor, and refuses what Raptor would mishandle:
 *
 *   a long language tag           overruns its buffer
 *   deep nesting                  takes quadratic time
 *   an external entity            is dropped in silence, or read from a local file
 *   text where RDF/XML has none   is dropped in silence
 *
 * It also keeps track of xml:lang, which Raptor does not apply to property attributes.
 */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct XmlGuard XmlGuard;

XmlGuard *xml_guard_new(void);
void xml_guard_free(XmlGuard *guard);

/* Takes the document's next bytes. It also fails if they are not well-formed XML. */
bool xml_guard_check(XmlGuard *guard, Text bytes, bool is_last, GError **error);

/* The xml:lang in force for the element of the last start or end tag. It may be empty. */
Text xml_guard_language(const XmlGuard *guard);
