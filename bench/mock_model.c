/* An OpenAI-compatible model of an endless world, fast enough to time the crawl against.
 *
 *   mock-model [LATENCY_MILLISECONDS]     prints its address, and serves until it is killed
 *
 * With a latency, it also prints the time in seconds at every thousandth request.
 *
 * Every entity has 35 facts in GPTKB's proportions: a class, 13 entities and 21 literals. Three of the
 * entities and six of the literals occur nowhere else; the rest are drawn with a long tail. A phrase is a
 * named entity if it starts with a capital. The seed may have any name.
 */
#include <event2/buffer.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <glib.h>
#include <json.h>
#include <math.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { NEW_ENTITIES = 3, KNOWN_ENTITIES = 10, NEW_LITERALS = 6, KNOWN_LITERALS = 15 };
enum { CLASS_COUNT = 5000, RELATION_COUNT = 100000, LITERAL_COUNT = 500000, SYLLABLES = 6, BACKLOG = 4096 };

/* Inverses modulo 2^32. They scatter the numbers, so that names do not come in sorted order. */
#define SCRAMBLE 0x9E3779B1U
#define UNSCRAMBLE 0x0E8B2F51U

static const char consonants[] = "bdfghklmnprstvwz", vowels[] = "aeio";
#define ENTITY_SUFFIX " the Elder"

typedef struct {
    struct event_base *base;
    struct timeval latency;
    unsigned request_count;
} Mock;

static void append_word(GString *text, guint32 number)
{
    guint64 bits = (guint32)(number * SCRAMBLE);
    for (int i = 0; i < SYLLABLES; i++, bits >>= 6) {
        g_string_append_c(text, consonants[bits & 15]);
        g_string_append_c(text, vowels[bits >> 4 & 3]);
    }
}

static guint32 number_of_entity(const char *label)
{
    if (strlen(label) != 2 * SYLLABLES + strlen(ENTITY_SUFFIX) || !g_str_has_suffix(label, ENTITY_SUFFIX))
        return 0;
    guint64 bits = 0;
    for (int i = SYLLABLES - 1; i >= 0; i--) {
        const char consonant[] = {g_ascii_tolower(label[2 * i]), 0}, vowel[] = {label[2 * i + 1], 0};
        bits = bits << 6 | strcspn(vowels, vowel) << 4 | strcspn(consonants, consonant);
    }
    return (guint32)bits * UNSCRAMBLE;
}

/* Below `count`, with small numbers the likeliest. */
static guint32 draw(guint64 *state, guint32 count)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (guint32)pow(count + 1, (double)(*state >> 11) / 0x1p53) - 1;
}

/* The facts are written as the inside of a JSON string. A name without a prefix gets a capital. */
static void append_fact(GString *text, guint32 relation, const char *prefix, guint32 object)
{
    g_string_append(text, ",{\\\"p\\\":\\\"");
    append_word(text, relation);
    g_string_append(g_string_append(text, "\\\",\\\"o\\\":[\\\""), prefix);
    size_t start = text->len;
    append_word(text, object);
    if (!*prefix) {
        text->str[start] = g_ascii_toupper(text->str[start]);
        g_string_append(text, ENTITY_SUFFIX);
    }
    g_string_append(text, "\\\"]}");
}

static void append_facts(GString *text, guint32 entity)
{
    guint64 state = entity * 0x9E3779B97F4A7C15U;
    g_string_append_printf(text, "{\\\"facts\\\":[{\\\"p\\\":\\\"instanceOf\\\",\\\"o\\\":[\\\"kind %u\\\"]}",
                           draw(&state, CLASS_COUNT));
    guint32 relation = 0;
    for (guint32 i = 1; i <= NEW_ENTITIES; i++)
        append_fact(text, relation++, "", entity * NEW_ENTITIES + i);
    for (guint32 i = 0; i < KNOWN_ENTITIES; i++)
        append_fact(text, relation++, "", 1 + draw(&state, entity + 1));
    for (guint32 i = 0; i < NEW_LITERALS; i++)
        append_fact(text, relation + draw(&state, RELATION_COUNT), "known for ", entity * NEW_LITERALS + i);
    for (guint32 i = 0; i < KNOWN_LITERALS; i++)
        append_fact(text, relation++, "a ", draw(&state, LITERAL_COUNT));
    g_string_append(text, "]}");
}

static void append_entities(GString *text, const char *numbered)
{
    g_string_append(text, "{\\\"entities\\\":[");
    const char *separator = "";
    for (const char *line = numbered; *line; line += strspn(line, "\n")) {
        size_t digits = strspn(line, "0123456789");
        if (g_str_has_prefix(line + digits, ". ") && g_ascii_isupper(line[digits + 2])) {
            g_string_append_len(g_string_append(text, separator), line, (gssize)digits);
            separator = ",";
        }
        line += strcspn(line, "\n");
    }
    g_string_append(text, "]}");
}

static bool write_reply(const char *body, struct evbuffer *reply)
{
    json_object *request = json_tokener_parse(body), *message = NULL;
    bool is_question = json_pointer_get(request, "/messages/1/content", &message) == 0 && message;
    if (is_question) {
        g_autoptr(GString) text = g_string_sized_new(4096);
        if (json_pointer_get(request, "/response_format/json_schema/schema/properties/facts", NULL) == 0)
            append_facts(text, number_of_entity(json_object_get_string(message)));
        else
            append_entities(text, json_object_get_string(message));
        evbuffer_expand(reply, text->len + 512);
        evbuffer_add_printf(reply,
                            "{\"id\":\"1\",\"object\":\"chat.completion\",\"created\":0,\"model\":\"mock\","
                            "\"choices\":[{\"index\":0,\"finish_reason\":\"stop\",\"message\":"
                            "{\"role\":\"assistant\",\"content\":\"%s\"}}],\"usage\":{\"prompt_tokens\":%zu,"
                            "\"completion_tokens\":%zu}}",
                            text->str, strlen(body) / 4, text->len / 4);
    }
    json_object_put(request);
    return is_question;
}

static void send_reply(evutil_socket_t socket G_GNUC_UNUSED, short events G_GNUC_UNUSED, void *request)
{
    evhttp_add_header(evhttp_request_get_output_headers(request), "Content-Type", "application/json");
    evhttp_send_reply(request, HTTP_OK, "OK", NULL);
}

static void send_later(Mock *mock, struct evhttp_request *request)
{
    event_base_once(mock->base, -1, EV_TIMEOUT, send_reply, request, &mock->latency);
    if (++mock->request_count % 1000 == 0) {
        printf("%.3f\n", (double)g_get_monotonic_time() / G_USEC_PER_SEC);
        fflush(stdout);
    }
}

static void answer(struct evhttp_request *request, void *context)
{
    Mock *mock = context;
    struct evbuffer *body = evhttp_request_get_input_buffer(request);
    evbuffer_add(body, "", 1);
    if (!write_reply((const char *)evbuffer_pullup(body, -1), evhttp_request_get_output_buffer(request)))
        evhttp_send_error(request, HTTP_BADREQUEST, "Not a question of the crawl");
    else if (evutil_timerisset(&mock->latency))
        send_later(mock, request);
    else
        send_reply(-1, 0, request);
}

int main(int argc, char **argv)
{
    gint64 milliseconds = argc > 1 ? g_ascii_strtoll(argv[1], NULL, 10) : 0;
    Mock mock = {event_base_new(), {milliseconds / 1000, milliseconds % 1000 * 1000}, 0};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    struct evconnlistener *listener = evconnlistener_new_bind(
        mock.base, NULL, NULL, LEV_OPT_CLOSE_ON_FREE, BACKLOG, (struct sockaddr *)&address, (int)size);
    if (!listener || getsockname(evconnlistener_get_fd(listener), (struct sockaddr *)&address, &size) != 0) {
        perror("mock-model");
        return 1;
    }
    setsockopt(evconnlistener_get_fd(listener), IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    signal(SIGPIPE, SIG_IGN);
    struct evhttp *http = evhttp_new(mock.base);
    evhttp_bind_listener(http, listener);
    evhttp_set_gencb(http, answer, &mock);
    printf("http://127.0.0.1:%d/v1\n", ntohs(address.sin_port));
    fflush(stdout);
    return event_base_dispatch(mock.base);
}
