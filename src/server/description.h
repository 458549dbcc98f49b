/* SPARQL 1.1 Service Description. */
#pragma once

#include "server/site.h"

Handler handle_service_description;
