/* The handlers of the web site; server/routes.c gives each its address. page.h says how to write one. */
#pragma once

#include "server/site.h"

Handler handle_home_page; /* overview.c */
Handler handle_statistics_page;
Handler handle_entity_page;     /* entity.c */
Handler handle_class_page;      /* class.c */
Handler handle_relation_page;   /* relation.c */
Handler handle_taxonomy_page;   /* taxonomy.c */
Handler handle_statements_page; /* statements.c */
Handler handle_search_page;     /* results.c */
Handler handle_suggestions;
Handler handle_editor_page;   /* editor.c */
Handler handle_progress;      /* crawl.c */
Handler handle_ontology;      /* linked_data.c */
Handler handle_void;          /* void.c */
Handler handle_concepts_page; /* concept.c */
Handler handle_objects_page;  /* object.c */
Handler handle_static_file;   /* static_files.c */
