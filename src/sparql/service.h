/* Calls to other SPARQL endpoints, and the policy on which addresses SERVICE and LOAD may reach. */
#pragma once

#include "sparql/execute.h"

/* A NULL policy allows nothing. No policy allows anything but HTTP(S). Threads may share one. */
ServicePolicy *service_policy_new_open(void);

/* Allows what lies at or below one of the URLs in `allowed`, which ends with NULL: the same scheme, host
 * and port, and the same path or one under it. Fails with ERROR_USAGE if one is no HTTP(S) URL. */
ServicePolicy *service_policy_new(const char *const *allowed, GError **error);

void service_policy_free(ServicePolicy *policy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ServicePolicy, service_policy_free)

/* Fails with ERROR_DENIED unless `url` may be reached. It is asked again for each redirect. */
bool service_policy_check(const ServicePolicy *policy, const char *url, GError **error);

/* Sends the pattern of `service` to `endpoint`, joined with the bound rows if `bound` has variables.
 * `bound` is among service->service.variables, and its rows hold neither TERM_NONE nor blank nodes.
 * `sink` gets a term for each of service->service.variables; blank nodes are new for each call.
 * A failure can come after some solutions. The other side's faults are ERROR_REMOTE. */
bool service_select(const Pattern *service, Text endpoint, const char *const *variable_names, Variables bound,
                    const Term *bound_rows, size_t bound_row_count, const RunOptions *options,
                    SolutionSink sink, void *context, GError **error);
