/* The sections of an entity's page. To add one, write a function that fills the page's view, list it in
 * entity.c, and include its template in web/entity.html. */
#pragma once

#include "server/pages/link.h"

/* The statements of one relation, from or to the entity. */
typedef struct {
    TermId relation;
    Link name;
    uint64_t count;
    Link *others; /* the other ends of the first few */
    size_t other_count;
} Group;

typedef struct {
    Group *items;
    size_t count;
} Groups;

typedef struct {
    TermId id;
    Link link;
    Groups outgoing, incoming;
} Entity;

typedef bool EntitySection(Page *page, const Entity *entity, GError **error);

EntitySection add_neighbourhood; /* neighbourhood.c */
EntitySection add_verdicts;      /* analyses.c */
EntitySection add_side_by_side;  /* side_by_side.c */
EntitySection add_crawl_state;   /* crawl.c */

/* What the address of an entity with ?view=answer shows: the prompts and answers behind its facts. */
EntitySection add_attempts; /* crawl.c */
