/* The store's answers as Redland's streams and iterators. */
#pragma once

#include "redland/session.h"

/* The statements that match, each with its graph as its context. */
librdf_stream *stream_of_matches(Session *session, const Quad *pattern, MatchScope scope, GError **error);

/* The named graphs that have statements. */
librdf_iterator *iterator_of_contexts(Session *session, GError **error);
