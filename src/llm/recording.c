/* The file stays mapped, and memory holds only an index of its lines, sorted by a digest of the question. */
#include "llm/recording.h"

#include "llm/json_fields.h"
#include "llm/ledger_write.h"

typedef struct {
    uint64_t key;
    Text text;
} Line;

struct Recording {
    GMappedFile *file;
    char *model;
    GArray *lines;       /* in the order of their keys, then of the file */
    GHashTable *by_task; /* a GArray of Text for each name */
};

static uint64_t key_of(const Question *question)
{
    return (uint64_t)ledger_subject_key(question->task->name, question->subject) + question->sample;
}

static int compare_lines(const void *first, const void *second)
{
    const Line *a = first;
    const Line *b = second;
    return (a->key > b->key) - (a->key < b->key);
}

/* The entry borrows from `line` and `task`. */
static LedgerEntry read_entry(json_object *line, Task *task)
{
    *task = (Task){.name = json_field_string(line, "task")};
    json_object *answer = json_field(line, "answer");
    json_object *logprobs = json_field(line, "logprobs");
    Text text = answer ? json_as_text(answer) : TEXT("");
    return (LedgerEntry){
        .question = {.task = task,
                     .subject = json_field_string(line, "subject"),
                     .sample = (unsigned)json_field_count(line, "sample")},
        .model = json_field_string(line, "model"),
        .answer = {.outcome = answer ? OUTCOME_ANSWERED : OUTCOME_FAILED,
                   .text = text.data ? text : json_format(answer),
                   .truncated = json_object_get_boolean(json_field(line, "truncated")),
                   .problem = answer ? NULL : json_field_string(line, "problem"),
                   .logprobs = logprobs ? json_format(logprobs).data : NULL,
                   .time = json_object_get_int64(json_field(line, "time"))},
    };
}

static GArray *lines_of_task(Recording *recording, const char *task)
{
    GArray *lines = g_hash_table_lookup(recording->by_task, task);
    if (!lines) {
        lines = g_array_new(false, false, sizeof(Text));
        g_hash_table_insert(recording->by_task, g_strdup(task), lines);
    }
    return lines;
}

static bool index_line(Recording *recording, Text text, GError **error)
{
    g_autoptr(json_object) line = json_parse(text);
    if (!json_object_is_type(line, json_type_object))
        return fail(error, ERROR_SYNTAX, "a line of a recording must be one JSON object");
    Task task;
    LedgerEntry entry = read_entry(line, &task);
    if (!recording->model)
        recording->model = g_strdup(entry.model);
    if ((!task.name && !entry.question.subject) || json_object_get_boolean(json_field(line, "unused")))
        return true;
    if (!task.name || !entry.question.subject ||
        (entry.answer.outcome == OUTCOME_FAILED && !entry.answer.problem))
        return fail(error, ERROR_SYNTAX,
                    "the line needs \"task\", \"subject\", and \"answer\" or \"problem\"");
    g_array_append_vals(recording->lines, &(Line){key_of(&entry.question), text}, 1);
    g_array_append_val(lines_of_task(recording, task.name), text);
    return true;
}

static bool index_lines(Recording *recording, const char *path, GError **error)
{
    Text rest = {g_mapped_file_get_contents(recording->file), g_mapped_file_get_length(recording->file)};
    if (text_has_prefix(rest, TEXT("\uFEFF")))
        rest = text_from(rest, strlen("\uFEFF"));
    for (size_t number = 1; rest.length; number++) {
        Text line = json_take_line(&rest);
        if (line.length && !index_line(recording, line, error)) {
            g_prefix_error(error, "%s:%zu: ", path, number);
            return false;
        }
    }
    g_array_sort(recording->lines, compare_lines);
    return recording->lines->len || fail(error, ERROR_INVALID, "the recording %s holds no answers", path);
}

Recording *recording_open(const char *path, GError **error)
{
    g_autoptr(Recording) recording = g_new0(Recording, 1);
    recording->lines = g_array_new(false, false, sizeof(Line));
    recording->by_task =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    recording->file = g_mapped_file_new(path, false, error);
    return recording->file && index_lines(recording, path, error) ? g_steal_pointer(&recording) : NULL;
}

void recording_close(Recording *recording)
{
    if (!recording)
        return;
    g_clear_pointer(&recording->file, g_mapped_file_unref);
    g_array_unref(recording->lines);
    g_hash_table_unref(recording->by_task);
    g_free(recording->model);
    g_free(recording);
}

const char *recording_model(const Recording *recording)
{
    return recording->model;
}

static bool visit_line(Text text, bool with_partials, LedgerVisit visit, void *context, GError **error)
{
    g_autoptr(json_object) line = json_parse(text);
    Task task;
    LedgerEntry entry = read_entry(line, &task);
    if (!task.name || !entry.question.subject)
        return fail(error, ERROR_IO, "the recording was changed during the replay");
    json_object *partials = with_partials ? json_field(line, "partial") : NULL;
    for (size_t i = 0; i < json_length(partials); i++) {
        LedgerEntry partial = entry;
        partial.answer = (Answer){.outcome = OUTCOME_RETRIED,
                                  .text = json_as_text(json_item(partials, i)),
                                  .truncated = true,
                                  .time = entry.answer.time};
        if (!visit(context, &partial, error))
            return false;
    }
    return visit(context, &entry, error);
}

bool recording_each(const Recording *recording, const char *task, LedgerVisit visit, void *context,
                    GError **error)
{
    const GArray *lines = g_hash_table_lookup(recording->by_task, task);
    for (unsigned i = 0; lines && i < lines->len; i++)
        if (!visit_line(g_array_index(lines, Text, i), false, visit, context, error))
            return false;
    return true;
}

bool recording_find(const Recording *recording, const Question *question, LedgerVisit visit, void *context,
                    GError **error)
{
    const Line *first = &g_array_index(recording->lines, Line, 0);
    const Line *end = first + recording->lines->len;
    const Line *line =
        bsearch(&(Line){.key = key_of(question)}, first, recording->lines->len, sizeof *first, compare_lines);
    while (line && line + 1 < end && line[1].key == line->key)
        line++;
    return !line || visit_line(line->text, true, visit, context, error);
}

typedef struct {
    Ledger *ledger;
    Output *output;
    const AnswerUse *use;
    const LedgerEntry *entry;
    json_object *line;
} Export;

static bool add_partial(void *context, const LedgerEntry *entry, GError **error G_GNUC_UNUSED)
{
    const Export *export = context;
    const Answer *answer = &entry->answer;
    if (!answer->truncated || answer->number >= export->entry->answer.number ||
        entry->question.sample != export->entry->question.sample)
        return true;
    json_object *partials = json_field(export->line, "partial");
    if (!partials)
        partials = json_set(export->line, "partial", json_object_new_array());
    json_object_array_add(partials, json_object_new_string_len(answer->text.data, (int)answer->text.length));
    return true;
}

static bool export_entry(void *context, const LedgerEntry *entry, GError **error)
{
    Export *export = context;
    const Answer *answer = &entry->answer;
    if (answer->outcome == OUTCOME_RETRIED)
        return true;
    g_autoptr(json_object) line = json_object_new_object();
    json_set_string(line, "task", entry->question.task->name);
    json_set_string(line, "subject", entry->question.subject);
    if (entry->question.sample)
        json_set(line, "sample", json_object_new_int64(entry->question.sample));
    if (answer->outcome == OUTCOME_FAILED)
        json_set_string(line, "problem", answer->problem ? answer->problem : "");
    else
        json_set(line, "answer", json_object_new_string_len(answer->text.data, (int)answer->text.length));
    if (answer->truncated)
        json_set(line, "truncated", json_object_new_boolean(true));
    if (answer->logprobs)
        json_set(line, "logprobs", json_parse(text_of(answer->logprobs)));
    json_set_string(line, "model", entry->model);
    json_set(line, "time", json_object_new_int64(answer->time));
    if (!export->use->is_used(export->use->context, entry))
        json_set(line, "unused", json_object_new_boolean(true));
    export->entry = entry;
    export->line = line;
    if (!ledger_each_about(export->ledger, entry->question.task->name, entry->question.subject, add_partial,
                           export, error))
        return false;
    output_text(export->output, json_format(line));
    output_char(export->output, '\n');
    return output_check(export->output, error);
}

bool recording_export(Ledger *ledger, const AnswerUse *use, Output *output, GError **error)
{
    Export export = {.ledger = ledger, .output = output, .use = use};
    return ledger_each(ledger, 1, INT64_MAX, export_entry, &export, error);
}
