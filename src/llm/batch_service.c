#include "llm/batch_service.h"

bool batch_take_id(BatchTicket *ticket, json_object *batch, GError **error)
{
    ticket->remote_id = g_strdup(json_field_string(batch, "id"));
    return ticket->remote_id || fail(error, ERROR_REMOTE, "%s gave the batch no id", ticket->place);
}

char *batch_path(const char *before, const char *id, const char *after)
{
    g_autofree char *escaped = g_uri_escape_string(id, NULL, false);
    return g_strconcat(before, escaped, after, NULL);
}

bool batch_search(BatchTicket *ticket, const char *path, const char *cursor, GHashTable *taken,
                  Listed (*recognise)(const BatchTicket *ticket, json_object *batch), GError **error)
{
    g_autofree char *next_pages = g_strdup_printf("%s?limit=100&%s=", path, cursor);
    g_autofree char *page_path = g_strconcat(path, "?limit=100", NULL);
    for (;;) {
        g_autoptr(json_object) page = endpoint_call(ticket->endpoint, page_path, (HttpRequest){0}, error);
        if (!page)
            return false;
        const char *id = NULL;
        json_object *batches = json_field(page, "data");
        for (size_t i = 0; i < json_length(batches); i++) {
            id = json_field_string(json_item(batches, i), "id");
            Listed listed = id && !g_hash_table_contains(taken, id) ? recognise(ticket, json_item(batches, i))
                                                                    : LISTED_OTHER;
            if (listed != LISTED_OTHER)
                return listed == LISTED_TOO_OLD || batch_take_id(ticket, json_item(batches, i), error);
        }
        if (!id || !json_object_get_boolean(json_field(page, "has_more")))
            return true;
        g_autofree char *asked = g_steal_pointer(&page_path);
        page_path = batch_path(next_pages, id, "");
        if (strcmp(asked, page_path) == 0)
            return fail(error, ERROR_REMOTE, "the list of batches at %s does not end", ticket->place);
    }
}

Reply *batch_read_result(const BatchService *service, json_object *line)
{
    Reply *reply = reply_new();
    service->read_result(line, reply);
    return reply;
}
