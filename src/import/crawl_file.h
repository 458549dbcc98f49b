/* The SQLite files of the GPTKB authors.
 *
 * Both layouts have triple(subject, predicate, object) and node(name, type), where the type is instance,
 * literal or undefined. That of their crawler also has each node's bfs_level, first_parent and batch_id, and
 * the tables batch and failedsubject, which tell how far the crawl came.
 */
#pragma once

#include "elicit/crawl/handover.h"
#include "import/table.h"

typedef struct CrawlFile CrawlFile;

/* It borrows `table`. The file is only read, and from one snapshot. */
CrawlFile *crawl_file_open(const char *path, Table *table, GError **error);
void crawl_file_close(CrawlFile *file);

/* Whether it has the crawler's layout. */
bool crawl_file_has_frontier(const CrawlFile *file);

bool crawl_file_read(CrawlFile *file, RowSink sink, void *context, GError **error);

/* After the rows' survey: notes which names are entities. */
bool crawl_file_survey_nodes(CrawlFile *file, GError **error);

/* For the crawler's layout: adds the entities' layers and parents. */
bool crawl_file_add_positions(CrawlFile *file, GError **error);

/* What a node is to a crawl that goes on, in the order in which a Handover wants them. */
typedef enum { NODE_EXPLORED, NODE_WAITING, NODE_LITERAL, NODE_UNCLASSIFIED, NODE_STATE_COUNT } NodeState;

/* For the crawler's layout: hands over the nodes that are in `state`. */
bool crawl_file_hand_over(CrawlFile *file, NodeState state, Handover *handover, GError **error);
