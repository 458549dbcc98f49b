/* The handlers of the web pages. */
#pragma once

#include "server/site.h"

Handler handle_home_page;
Handler handle_entity_page;
Handler handle_static_file; /* what is in web/static/ */
