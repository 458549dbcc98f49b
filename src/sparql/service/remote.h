/* An HTTP request that a query or an update makes, within its policy and its limits. */
#pragma once

#include "net/http.h"
#include "sparql/service.h"

typedef struct {
    char *url; /* after redirects, and safe to show */
    char *content_type;
} RemoteReply;

void remote_reply_clear(RemoteReply *reply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RemoteReply, remote_reply_clear)

/* Writes the body of the reply to `body`, and flushes that. It fails unless the reply is whole, and no
 * longer than the memory limit. Messages quote nothing of the reply. */
bool remote_fetch(const HttpRequest *request, const RunOptions *options, Output *body, RemoteReply *reply,
                  GError **error);
