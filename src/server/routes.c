#include "server/routes.h"

#include "kb/settings.h"
#include "server/pages/pages.h"

enum { READING = METHOD_GET | METHOD_HEAD, WRITING = METHOD_POST | METHOD_PUT | METHOD_DELETE };

typedef struct {
    const char *path; /* a final * stands for anything */
    unsigned methods; /* besides OPTIONS */
    Handler *handle;
} Route;

/* Getting this far took a snapshot of the store. */
static bool handle_health(Visit *visit, G_GNUC_UNUSED GError **error)
{
    output_string(response_body(visit->response, "text/plain"), "ok\n");
    return true;
}

/* The first that matches is taken. */
static const Route routes[] = {
    {"/sparql", READING | METHOD_POST, handle_sparql},
    {"/sparql/", READING | METHOD_POST, handle_sparql},
    {"/entity/*", READING, handle_entity_page},
    {"/", READING, handle_home_page},
    {"/class/*", READING, handle_class_page},
    {"/prop/*", READING, handle_relation_page},
    {"/statements", READING, handle_statements_page},
    {"/search", READING, handle_search_page},
    {"/suggest", READING, handle_suggestions},
    {"/taxonomy", READING, handle_taxonomy_page},
    {"/concepts", READING, handle_concepts_page},
    {"/objects", READING, handle_objects_page},
    {"/statistics", READING, handle_statistics_page},
    {"/query", READING, handle_editor_page},
    {"/progress", READING, handle_progress},
    {"/static/*", READING, handle_static_file},
    {"/store", READING | WRITING, handle_graph_store},
    {"/store/*", READING | WRITING, handle_graph_store},
    {"/dump.*", READING, handle_dump},
    {"/.well-known/void", READING, handle_void},
    {"/ontology", READING, handle_ontology},
    {"/health", READING, handle_health},
};

static const Route *find_route(const char *path, const char **rest)
{
    for (const Route *route = routes; route < routes + G_N_ELEMENTS(routes); route++) {
        size_t length = strcspn(route->path, "*");
        if (strncmp(path, route->path, length) == 0 && (route->path[length] || !path[length])) {
            *rest = path + length;
            return route;
        }
    }
    return NULL;
}

static void list_methods(Response *response, const char *header, const Route *route)
{
    static const struct {
        Method method;
        const char *name;
    } names[] = {{METHOD_GET, "GET"},
                 {METHOD_HEAD, "HEAD"},
                 {METHOD_POST, "POST"},
                 {METHOD_PUT, "PUT"},
                 {METHOD_DELETE, "DELETE"}};
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (route->methods & names[i].method)
            g_string_append_printf(list, "%s, ", names[i].name);
    response_add_header(response, header, g_string_append(list, "OPTIONS")->str);
}

/* Browsers ask this before a request that a plain form could not make. */
static void answer_options(Response *response, const Route *route)
{
    response_set_status(response, STATUS_NO_CONTENT);
    list_methods(response, "Allow", route);
    list_methods(response, "Access-Control-Allow-Methods", route);
    response_add_header(response, "Access-Control-Allow-Headers", "Content-Type, Accept, Authorization, *");
    response_add_header(response, "Access-Control-Max-Age", "86400");
}

static bool visit_route(Visit *visit, const Route *route, GError **error)
{
    visit->txn = txn_begin_read(visit->site->store, error);
    if (!visit->txn)
        return false;
    g_autoptr(Prefixes) prefixes = kb_prefixes(visit->txn);
    visit->prefixes = prefixes;
    bool done = route->handle(visit, error);
    txn_free(visit->txn);
    return done;
}

bool routes_dispatch(void *site, Request *request, Response *response, GError **error)
{
    Visit visit = {.site = site, .request = request, .response = response};
    const Route *route = find_route(request->path, &visit.rest);
    if (!route)
        return fail(error, ERROR_NOT_FOUND, "there is nothing at this address; queries go to /sparql");
    if (request->method == METHOD_OPTIONS) {
        answer_options(response, route);
        return true;
    }
    if (route->methods & request->method)
        return visit_route(&visit, route, error);
    list_methods(response, "Allow", route);
    return response_refuse(response, STATUS_METHOD_NOT_ALLOWED, error,
                           "this address does not take that method");
}
