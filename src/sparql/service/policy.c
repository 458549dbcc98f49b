#include "net/http.h"
#include "sparql/service.h"

struct ServicePolicy {
    GPtrArray *allowed; /* of GUri; NULL allows all */
};

/* The HTTP client reads the address first, so that we judge the host that it will contact. */
static GUri *parse_address(const char *url, GError **error)
{
    g_autofree char *plain = http_public_url(url, error);
    if (!plain)
        return NULL;
    GUri *address = g_uri_parse(
        plain, G_URI_FLAGS_ENCODED | G_URI_FLAGS_SCHEME_NORMALIZE | G_URI_FLAGS_PARSE_RELAXED, NULL);
    if (!address)
        g_set_error(error, GPTKB_ERROR, ERROR_INVALID, "'%s' is not a valid address", plain);
    return address;
}

static bool is_under_path(const char *path, const char *allowed)
{
    if (!g_str_has_prefix(path, allowed))
        return false;
    const char *rest = path + strlen(allowed);
    /* Some servers climb out of a folder by "..%2F" or "..;/". */
    return !*rest || ((*rest == '/' || g_str_has_suffix(allowed, "/")) && !strstr(rest, ".."));
}

static bool is_under(GUri *address, GUri *allowed)
{
    return strcmp(g_uri_get_scheme(address), g_uri_get_scheme(allowed)) == 0 &&
           g_ascii_strcasecmp(g_uri_get_host(address), g_uri_get_host(allowed)) == 0 &&
           g_uri_get_port(address) == g_uri_get_port(allowed) &&
           is_under_path(g_uri_get_path(address), g_uri_get_path(allowed));
}

ServicePolicy *service_policy_new_open(void)
{
    return g_new0(ServicePolicy, 1);
}

ServicePolicy *service_policy_new(const char *const *allowed, GError **error)
{
    g_autoptr(ServicePolicy) policy = g_new0(ServicePolicy, 1);
    policy->allowed = g_ptr_array_new_with_free_func((GDestroyNotify)g_uri_unref);
    for (; *allowed; allowed++) {
        g_autoptr(GError) cause = NULL;
        GUri *address = parse_address(*allowed, &cause);
        if (!address) {
            g_set_error(error, GPTKB_ERROR, ERROR_USAGE, "cannot allow this service: %s", cause->message);
            return NULL;
        }
        g_ptr_array_add(policy->allowed, address);
    }
    return g_steal_pointer(&policy);
}

void service_policy_free(ServicePolicy *policy)
{
    if (policy && policy->allowed)
        g_ptr_array_unref(policy->allowed);
    g_free(policy);
}

bool service_policy_check(const ServicePolicy *policy, const char *url, GError **error)
{
    g_autoptr(GUri) address = parse_address(url, error);
    if (!address)
        return false;
    if (policy && !policy->allowed)
        return true;
    for (size_t i = 0; policy && i < policy->allowed->len; i++)
        if (is_under(address, policy->allowed->pdata[i]))
            return true;
    g_autofree char *shown = http_public_url(url, NULL);
    return fail(error, ERROR_DENIED,
                "SERVICE and LOAD may not reach %s; a server allows that with --allow-service", shown);
}
