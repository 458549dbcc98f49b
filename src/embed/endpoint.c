#include "embed/endpoint.h"

#include "llm/answer_text.h"
#include "net/http.h"

#include <math.h>

#define PATH "/embeddings"

enum { REPLY_MAX_BYTES = 64 << 20, MAX_ATTEMPTS = 7, FIRST_PAUSE_MICROSECONDS = 500000 };

typedef struct {
    int status;
    GString *body;
} Reply;

static bool receive_head(void *context, const HttpHead *head, GError **error G_GNUC_UNUSED)
{
    ((Reply *)context)->status = head->status;
    return true;
}

static bool receive_body(void *context, Text bytes, GError **error G_GNUC_UNUSED)
{
    g_string_append_len(((Reply *)context)->body, bytes.data, (gssize)bytes.length);
    return true;
}

static json_object *write_request(const char *model, const char *const *texts, size_t count)
{
    json_object *request = json_object_new_object();
    json_object *input = json_object_new_array();
    /* OpenAI refuses an empty text. */
    for (size_t i = 0; i < count; i++)
        json_object_array_add(input, json_object_new_string(*texts[i] ? texts[i] : " "));
    json_object_object_add(request, "input", input);
    if (model)
        json_object_object_add(request, "model", json_object_new_string(model));
    return request;
}

/* Waits out rate limits and passing faults of the server. */
static bool post(const char *url, const char *body, Reply *reply, GError **error)
{
    const char *key = g_getenv("OPENAI_API_KEY");
    g_autofree char *authorization = key && *key ? g_strconcat("Authorization: Bearer ", key, NULL) : NULL;
    const char *headers[] = {"Content-Type: application/json", authorization, NULL};
    g_autofree char *address = strstr(url, PATH) ? g_strdup(url) : g_build_path("/", url, PATH, NULL);
    HttpRequest request = {
        .url = address, .headers = headers, .body = text_of(body), .max_bytes = REPLY_MAX_BYTES};
    HttpReceiver receiver = {.head = receive_head, .body = receive_body, .context = reply};
    for (int attempt = 1; http_fetch(&request, &receiver, error); attempt++) {
        if ((reply->status != 429 && reply->status < 500) || attempt == MAX_ATTEMPTS)
            return true;
        g_string_truncate(reply->body, 0);
        g_usleep((gulong)FIRST_PAUSE_MICROSECONDS << (attempt - 1));
    }
    return false;
}

static size_t array_length(json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

static bool read_vector(json_object *numbers, Vectors *vectors, size_t index)
{
    if (array_length(numbers) != vectors->width)
        return false;
    g_autofree float *values = g_new(float, vectors->width);
    for (size_t i = 0; i < vectors->width; i++) {
        values[i] = (float)json_object_get_double(json_object_array_get_idx(numbers, i));
        if (!isfinite(values[i]))
            return false;
    }
    return vectors_set(vectors, index, values) > 0;
}

/* The items may come in any order. */
static Vectors *read_vectors(json_object *items, size_t count)
{
    if (array_length(items) != count)
        return NULL;
    size_t width = array_length(json_object_object_get(json_object_array_get_idx(items, 0), "embedding"));
    g_autoptr(Vectors) vectors = vectors_new(count, width);
    g_autofree bool *is_read = g_new0(bool, count);
    for (size_t i = 0; i < count; i++) {
        json_object *item = json_object_array_get_idx(items, i);
        json_object *given = json_object_object_get(item, "index");
        size_t index = given ? json_object_get_uint64(given) : i;
        if (index >= count || is_read[index] ||
            !read_vector(json_object_object_get(item, "embedding"), vectors, index))
            return NULL;
        is_read[index] = true;
    }
    return g_steal_pointer(&vectors);
}

static const char *advise(int status)
{
    switch (status) {
    case 200: return "its reply does not hold one vector for each text";
    case 401:
    case 403: return "check OPENAI_API_KEY";
    case 400:
    case 404: return "check its address and --embedding-model";
    default: return "try again later";
    }
}

Vectors *endpoint_embed(const char *url, const char *model, const char *const *texts, size_t count,
                        GError **error)
{
    g_autoptr(json_object) request = write_request(model, texts, count);
    g_autoptr(GString) body = g_string_new(NULL);
    Reply reply = {.body = body};
    if (!post(url, json_object_to_json_string_ext(request, JSON_C_TO_STRING_PLAIN), &reply, error))
        return NULL;
    g_autoptr(json_object) answer = reply.status == 200 ? json_tokener_parse(body->str) : NULL;
    Vectors *vectors = read_vectors(json_object_object_get(answer, "data"), count);
    if (!vectors)
        (void)fail(error, ERROR_REMOTE, "the embeddings endpoint answered with status %d: %s", reply.status,
                   advise(reply.status));
    return vectors;
}
