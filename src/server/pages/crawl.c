#include "server/pages/crawl.h"

#include "elicit/crawl/status.h"
#include "kb/folder.h"
#include "kb/vocabulary.h"
#include "server/pages/entity.h"
#include "server/pages/pages.h"

/* A crawl counts as running for so long after an answer. */
enum { RECENT_SECONDS = 60 };

#define TIME_FORMAT "%-d %B %Y, %H:%M UTC"

static Text dollars(Page *page, double amount)
{
    return page_format(page, "$%.*f", amount > 0 && amount < 1 ? 4 : 2, amount);
}

static bool note_time(void *time, const LedgerEntry *entry, G_GNUC_UNUSED GError **error)
{
    *(int64_t *)time = entry->answer.time;
    return true;
}

/* The one that gave most answers. */
static bool add_model(Page *page, Ledger *ledger, GError **error)
{
    g_autoptr(GArray) accounts = ledger_accounts(ledger, error);
    const Account *largest = NULL;
    for (guint i = 0; accounts && i < accounts->len; i++)
        if (!largest || g_array_index(accounts, Account, i).spending.answers > largest->spending.answers)
            largest = &g_array_index(accounts, Account, i);
    if (largest)
        view_set(page->view, "model", arena_copy(page->arena, text_of(largest->model)));
    return accounts != NULL;
}

static void add_totals(Page *page, const CrawlStatus *status, const Spending *spending, int64_t last_time)
{
    View *view = view_append(page->view, "crawl");
    int64_t asked = crawl_status_asked(status), waiting = status->entities[ENTITY_WAITING];
    view_set_count(view, "asked", (uint64_t)asked);
    view_set_count(view, "waiting", (uint64_t)waiting);
    view_set_count(view, "layer", (uint64_t)status->layer);
    view_set_count(view, "unknown", (uint64_t)status->entities[ENTITY_UNKNOWN]);
    view_set_count(view, "tokens", (uint64_t)(spending->tokens.input + spending->tokens.output));
    view_set(view, "percent", page_format(page, "%d", (int)(100 * asked / (asked + waiting))));
    view_set(view, "cost",
             spending->unpriced && spending->dollars == 0 ? TEXT("unknown")
                                                          : dollars(page, spending->dollars));
    view_set(view, "last_answer", page_date(page, last_time, TIME_FORMAT));
    if (waiting && g_get_real_time() / G_USEC_PER_SEC - last_time < RECENT_SECONDS)
        view_set(view, "running", TEXT("yes"));
}

bool add_crawl_progress(Page *page, GError **error)
{
    view_set(page->view, "model", page_setting(page, SETTING_MODEL));
    g_autoptr(Ledger) ledger = NULL;
    if (!kb_find_ledger(page->visit->site->path, &ledger, error))
        return false;
    if (!ledger)
        return true;
    CrawlStatus status;
    Spending spending;
    int64_t last, last_time = 0;
    if (!crawl_status(ledger, &status, error) || !ledger_spending(ledger, NULL, &spending, error) ||
        !ledger_last_number(ledger, &last, error) ||
        !ledger_each(ledger, last, last, note_time, &last_time, error))
        return false;
    view_set(page->view, "has_ledger", TEXT("yes"));
    if (crawl_status_asked(&status))
        add_totals(page, &status, &spending, last_time);
    return add_model(page, ledger, error);
}

bool handle_progress(Visit *visit, GError **error)
{
    g_auto(Page) page = page_open(visit);
    response_add_header(visit->response, "Cache-Control", "no-store");
    return add_crawl_progress(&page, error) && page_send(&page, "progress", error);
}

static Text valid_copy(Page *page, Text text)
{
    g_autofree char *valid = g_utf8_make_valid(text.data ? text.data : "", (gssize)text.length);
    return arena_copy(page->arena, text_of(valid));
}

static bool add_attempt(void *context, const LedgerEntry *entry, G_GNUC_UNUSED GError **error)
{
    Page *page = context;
    const Answer *answer = &entry->answer;
    const Task *task = entry->question.task;
    const struct {
        const char *name, *text;
    } texts[] = {{"model", entry->model},
                 {"parameters", task->parameters},
                 {"instructions", task->instructions},
                 {"question", entry->question.subject},
                 {"problem", answer->problem}};
    View *view = view_append(page->view, "attempts");
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        view_set(view, texts[i].name, valid_copy(page, text_of(texts[i].text ? texts[i].text : "")));
    view_set(view, "answer", valid_copy(page, answer->text));
    view_set(view, "time", page_date(page, answer->time, TIME_FORMAT));
    view_set(view, "cost", answer->dollars > 0 ? dollars(page, answer->dollars) : TEXT(""));
    view_set(view, "truncated", answer->truncated ? TEXT("yes") : TEXT(""));
    view_set_count(view, "number", (uint64_t)answer->number);
    view_set_count(view, "tokens_in", (uint64_t)answer->tokens.input);
    view_set_count(view, "tokens_out", (uint64_t)answer->tokens.output);
    return true;
}

/* Visits the attempts under each of the entity's names, since merged duplicates brought facts too. */
static bool visit_attempts(Page *page, TermId id, EntityState *state, LedgerVisit visit, GError **error)
{
    g_autoptr(Ledger) ledger = NULL;
    if (!kb_find_ledger(page->visit->site->path, &ledger, error))
        return false;
    g_autoptr(GString) label = g_string_new(NULL);
    for (size_t i = 0; ledger && i < NAME_RELATION_COUNT; i++) {
        Row names[PAGE_ITEMS];
        Selection selection = select_two(ORDER_SPO, id, page->reading.name_relations[i]);
        size_t count = reading_rows(&page->reading, selection, 0, PAGE_ITEMS, names);
        for (const Row *name = names; name < names + count; name++) {
            EntityState found = ENTITY_WAITING;
            label_clean(label, page_term(page, name->at[2]).text);
            if (!crawl_provenance(ledger, label->str, &found, visit, page, error))
                return false;
            *state = *state == ENTITY_WAITING ? found : *state;
        }
    }
    return true;
}

bool add_attempts(Page *page, const Entity *entity, GError **error)
{
    return visit_attempts(page, entity->id, &(EntityState){ENTITY_WAITING}, add_attempt, error);
}

/* Opening the ledger costs more than the rest of a page, so only an entity without facts does. */
bool add_crawl_state(Page *page, const Entity *entity, GError **error)
{
    bool has_ledger = kb_has_ledger(page->visit->site->path);
    view_set(page->view, "has_ledger", has_ledger ? TEXT("yes") : TEXT(""));
    if (!entity->link.unexplored)
        return true;
    EntityState state = ENTITY_WAITING;
    if (has_ledger && !visit_attempts(page, entity->id, &state, NULL, error))
        return false;
    View *notice = view_append(page->view, "no_facts");
    view_set(notice, "reason", state == ENTITY_WAITING ? TEXT("") : text_of(entity_state_description(state)));
    return true;
}
