#include "consolidate/class_questions.h"

#include "consolidate/class_update.h"
#include "consolidate/words.h"
#include "llm/answer_text.h"

enum { MAX_BRANCHES_SHOWN = 80, MOST_SPECIFIC = 10 };

#define OBJECT(required, properties)                                                                         \
    "{\"type\":\"object\",\"additionalProperties\":false,\"required\":[" required                            \
    "],\"properties\":{" properties "}}"
#define CLASS_SCHEMA                                                                                         \
    OBJECT("\"name\",\"parent\"", "\"name\":{\"type\":\"string\"},\"parent\":{\"type\":\"string\"}")
#define CLASSES_SCHEMA OBJECT("\"classes\"", "\"classes\":{\"type\":\"array\",\"items\":" CLASS_SCHEMA "}")

/* One question of a round. */
typedef struct {
    char *subject;
    UpdateScope scope;   /* the branches are its own */
    json_object *answer; /* NULL unless it passed its check */
} Asked;

typedef struct {
    Task task; /* without instructions, which are in the prompt of the task's name */
    bool (*check)(const Asked *asked, json_object *answer);
} QuestionKind;

typedef struct {
    const QuestionKind *kind;
    GArray *questions;
    const Task *task;
    size_t given;
} Round;

/* ---- Asking a round ---- */

static void asked_clear(void *item)
{
    Asked *asked = item;
    g_free(asked->subject);
    if (asked->scope.branches)
        g_ptr_array_unref(asked->scope.branches);
    json_object_put(asked->answer);
}

static GArray *questions_new(void)
{
    GArray *questions = g_array_new(false, false, sizeof(Asked));
    g_array_set_clear_func(questions, asked_clear);
    return questions;
}

static Asked *asked_at(const GArray *questions, size_t index)
{
    return &g_array_index(questions, Asked, index);
}

static bool next_question(void *context, Question *question, GError **error G_GNUC_UNUSED)
{
    Round *round = context;
    if (round->given < round->questions->len) {
        const char *subject = asked_at(round->questions, round->given)->subject;
        *question = (Question){.task = round->task, .subject = subject, .tag = (int64_t)round->given++};
    }
    return true;
}

static bool is_usable(void *context, const Question *question, const Answer *answer)
{
    const Round *round = context;
    g_autoptr(json_object) reply = answer_json(answer->text);
    return round->kind->check(asked_at(round->questions, (size_t)question->tag), reply);
}

static bool keep_answer(void *context, const Question *question, const Answer *answer,
                        GError **error G_GNUC_UNUSED)
{
    const Round *round = context;
    if (answer->outcome == OUTCOME_ANSWERED && is_usable(context, question, answer))
        asked_at(round->questions, (size_t)question->tag)->answer = answer_json(answer->text);
    return true;
}

/* The answers are used only once all are in, so the order in which they come changes nothing. */
static bool ask_round(StepRun *run, const QuestionKind *kind, GArray *questions, GError **error)
{
    const Task *task = step_run_task(run, &kind->task, error);
    Round round = {kind, questions, task, 0};
    Interview interview = {
        .next = next_question, .usable = is_usable, .answered = keep_answer, .context = &round};
    if (!task || (questions->len && !step_run_ask(run, &interview, error)))
        return false;
    for (guint i = 0; i < questions->len; i++)
        run->unanswered += !asked_at(questions, i)->answer;
    return true;
}

/* ---- Showing a part of the tree ---- */

static bool share_a_word(const ClassNode *a, const ClassNode *b)
{
    g_autofree char *a_text = words_spaced(text_of(a->label));
    g_autofree char *b_text = words_spaced(text_of(b->label));
    g_auto(GStrv) a_words = words_split(a_text);
    g_auto(GStrv) b_words = words_split(b_text);
    for (char **word = a_words; *word; word++)
        if (g_strv_contains((const char *const *)b_words, *word) &&
            !word_is(*word, WORD_PREPOSITION | WORD_ARTICLE))
            return true;
    return false;
}

/* The children of `node`. Of too many, those likeliest to take `class`: with children of their own or with
 * a word of its name, and then the earliest, which are the most general. */
static GPtrArray *choose_branches(const ClassNode *node, const ClassNode *class)
{
    GPtrArray *branches = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    bool all_fit = node->children->len <= MAX_BRANCHES_SHOWN;
    for (guint i = 0; i < node->children->len && branches->len < MAX_BRANCHES_SHOWN; i++) {
        ClassNode *child = node->children->pdata[i];
        g_ptr_array_add(all_fit || child->children->len || share_a_word(child, class) ? branches : others,
                        child);
    }
    for (guint i = 0; i < others->len && branches->len < MAX_BRANCHES_SHOWN; i++)
        g_ptr_array_add(branches, others->pdata[i]);
    return branches;
}

static json_object *list_labels(const GPtrArray *nodes)
{
    json_object *labels = json_object_new_array();
    for (guint i = 0; i < nodes->len; i++)
        json_object_array_add(labels, json_object_new_string(((ClassNode *)nodes->pdata[i])->label));
    return labels;
}

/* The question shows `label` under `key`, and then the scope. */
static void add_question(GArray *questions, UpdateScope scope, const char *key, const char *label)
{
    g_autoptr(json_object) view = json_object_new_object();
    json_object_object_add(view, key, json_object_new_string(label));
    json_object_object_add(view, "branches", list_labels(scope.branches));
    if (scope.classes)
        json_object_object_add(view, "add", list_labels(scope.classes));
    const char *subject =
        json_object_to_json_string_ext(view, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE);
    Asked asked = {g_strdup(subject), scope, NULL};
    g_array_append_val(questions, asked);
}

/* ---- The questions ---- */

static bool check_update(const Asked *asked, json_object *answer)
{
    return class_update_is_sound(&asked->scope, answer);
}

bool ask_for_seed(StepRun *run, ClassTree *tree, GError **error)
{
    static const QuestionKind kind = {
        {.name = "taxonomy-seed", .schema = CLASSES_SCHEMA, .max_tokens = 2000, .usual_tokens = 200},
        check_update};
    ClassNode *root = class_tree_root(tree);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(GArray) questions = questions_new();
    g_array_append_vals(questions, &(Asked){g_strdup(root->label), {root, g_ptr_array_new(), none}, NULL}, 1);
    if (!ask_round(run, &kind, questions, error))
        return false;
    const Asked *asked = asked_at(questions, 0);
    if (!asked->answer)
        return fail(
            error, ERROR_NOT_FOUND,
            "the model gave no usable categories to start from; try --retry-failed, or another --model");
    class_update_apply(&asked->scope, asked->answer, tree);
    return true;
}

static int read_score(json_object *answer)
{
    return json_object_get_int(json_object_object_get(answer, "score"));
}

static bool check_score(const Asked *asked G_GNUC_UNUSED, json_object *answer)
{
    return read_score(answer) >= 1 && read_score(answer) <= MOST_SPECIFIC;
}

bool ask_for_scores(StepRun *run, GPtrArray *insertions, GError **error)
{
    static const QuestionKind kind = {{.name = "taxonomy-score",
                                       .schema = OBJECT("\"score\"", "\"score\":{\"type\":\"integer\"}"),
                                       .max_tokens = 32,
                                       .usual_tokens = 6},
                                      check_score};
    g_autoptr(GArray) questions = questions_new();
    for (guint i = 0; i < insertions->len; i++)
        g_array_append_vals(
            questions, &(Asked){.subject = g_strdup(((Insertion *)insertions->pdata[i])->class->label)}, 1);
    if (!ask_round(run, &kind, questions, error))
        return false;
    for (guint i = 0; i < insertions->len; i++) {
        json_object *answer = asked_at(questions, i)->answer;
        ((Insertion *)insertions->pdata[i])->score = answer ? read_score(answer) : MOST_SPECIFIC;
    }
    return true;
}

/* The branch that an answer names, or NULL. */
static ClassNode *read_branch(const Asked *asked, json_object *answer)
{
    const char *name = json_object_get_string(json_object_object_get(answer, "branch"));
    return name ? class_nodes_find(asked->scope.branches, name) : NULL;
}

static bool check_branch(const Asked *asked, json_object *answer)
{
    json_object *name = NULL;
    return json_object_object_get_ex(answer, "branch", &name) &&
           (!name || read_branch(asked, answer) ||
            g_ascii_strcasecmp(json_object_get_string(name), "null") == 0);
}

bool ask_for_branches(StepRun *run, GPtrArray *insertions, GError **error)
{
    static const QuestionKind kind = {
        {.name = "taxonomy-branch",
         .schema = OBJECT("\"branch\"", "\"branch\":{\"type\":[\"string\",\"null\"]}"),
         .max_tokens = 128,
         .usual_tokens = 8},
        check_branch};
    g_autoptr(GArray) questions = questions_new();
    for (guint i = 0; i < insertions->len; i++) {
        const Insertion *insertion = insertions->pdata[i];
        UpdateScope scope = {insertion->node, choose_branches(insertion->node, insertion->class), NULL};
        add_question(questions, scope, "class", insertion->class->label);
    }
    if (!ask_round(run, &kind, questions, error))
        return false;
    for (guint i = 0; i < insertions->len; i++) {
        Insertion *insertion = insertions->pdata[i];
        ClassNode *branch = read_branch(asked_at(questions, i), asked_at(questions, i)->answer);
        insertion->node = branch ? branch : insertion->node;
        insertion->has_arrived = !branch;
    }
    return true;
}

bool ask_for_updates(StepRun *run, ClassTree *tree, GPtrArray *additions, GError **error)
{
    static const QuestionKind kind = {
        {.name = "taxonomy-update", .schema = CLASSES_SCHEMA, .max_tokens = 2500, .usual_tokens = 80},
        check_update};
    g_autoptr(GArray) questions = questions_new();
    for (guint i = 0; i < additions->len; i++) {
        const Addition *addition = additions->pdata[i];
        UpdateScope scope = {addition->node, choose_branches(addition->node, addition->classes->pdata[0]),
                             addition->classes};
        add_question(questions, scope, "node", addition->node->label);
    }
    if (!ask_round(run, &kind, questions, error))
        return false;
    for (guint i = 0; i < questions->len; i++) {
        const Asked *asked = asked_at(questions, i);
        if (asked->answer)
            class_update_apply(&asked->scope, asked->answer, tree);
        for (guint j = 0; j < asked->scope.classes->len; j++)
            if (!class_tree_has_placed(tree, asked->scope.classes->pdata[j]))
                class_node_move(asked->scope.classes->pdata[j], asked->scope.node);
    }
    return true;
}
