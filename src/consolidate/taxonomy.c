/* The step "taxonomy": Algorithm 2 of the paper, which has a model put the KB's classes into one tree.
 *
 * Many classes go down the tree at once, in rounds. Going down only reads the tree, and an update changes
 * only one node's children, so a round has one update for each node that classes have arrived at. What is
 * asked depends on earlier answers alone, never on timing, so a run that was stopped finds its questions in
 * the ledger again. With options->paper there is one class at a time.
 */
#include "consolidate/class_questions.h"

/* The early, general classes shape the tree, so the number on their way grows with it. */
enum { MIN_MOVING = 8, MAX_MOVING = 1000, CLASSES_PER_UPDATE = 20 };

/* A root with fewer children, such as one concept hierarchy, has no room for all classes. */
enum { MIN_SEED_CATEGORIES = 3 };

typedef struct {
    StepRun *run;
    ClassTree *tree;
    GPtrArray *queue; /* of Insertions, the most general first */
    size_t started;   /* of those */
    GPtrArray *moving;
} Builder;

static int by_generality(const void *left, const void *right)
{
    return (*(Insertion *const *)left)->score - (*(Insertion *const *)right)->score;
}

static bool is_placed(const Builder *builder, const Insertion *insertion)
{
    return class_tree_has_placed(builder->tree, insertion->class);
}

/* Lets go of the classes that have their place, and starts others from the root. */
static void refill(Builder *builder)
{
    for (guint i = builder->moving->len; i-- > 0;)
        if (is_placed(builder, builder->moving->pdata[i]))
            g_ptr_array_remove_index(builder->moving, i);
    size_t done = builder->started - builder->moving->len;
    size_t wanted = builder->run->options->paper ? 1 : CLAMP(done, MIN_MOVING, MAX_MOVING);
    while (builder->moving->len < wanted && builder->started < builder->queue->len) {
        Insertion *insertion = builder->queue->pdata[builder->started++];
        if (!is_placed(builder, insertion))
            g_ptr_array_add(builder->moving, insertion);
    }
    progress_update(builder->run->options->progress, (double)done / builder->queue->len,
                    "placing %s classes in the taxonomy", progress_count(builder->queue->len).text);
}

static bool descend(Builder *builder, GError **error)
{
    g_autoptr(GPtrArray) undecided = g_ptr_array_new();
    for (guint i = 0; i < builder->moving->len; i++) {
        Insertion *insertion = builder->moving->pdata[i];
        insertion->has_arrived |= !insertion->node->children->len;
        if (!insertion->has_arrived)
            g_ptr_array_add(undecided, insertion);
    }
    return ask_for_branches(builder->run, undecided, error);
}

static void addition_free(void *addition)
{
    g_ptr_array_unref(((Addition *)addition)->classes);
    g_free(addition);
}

static bool update_nodes(Builder *builder, GError **error)
{
    g_autoptr(GPtrArray) additions = g_ptr_array_new_with_free_func(addition_free);
    g_autoptr(GHashTable) by_node = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < builder->moving->len; i++) {
        Insertion *insertion = builder->moving->pdata[i];
        if (!insertion->has_arrived)
            continue;
        Addition *addition = g_hash_table_lookup(by_node, insertion->node);
        if (!addition) {
            addition = g_memdup2(&(Addition){insertion->node, g_ptr_array_new(), 0}, sizeof *addition);
            g_ptr_array_add(additions, addition);
            g_hash_table_insert(by_node, insertion->node, addition);
        }
        /* One that must wait looks at the node's new branches, but only when its turn is near. */
        if (addition->classes->len < CLASSES_PER_UPDATE)
            g_ptr_array_add(addition->classes, insertion->class);
        else if (addition->waiting++ < CLASSES_PER_UPDATE)
            insertion->has_arrived = false;
    }
    return ask_for_updates(builder->run, builder->tree, additions, error);
}

static bool construct_taxonomy(Builder *builder, GError **error)
{
    bool has_seed = class_tree_root(builder->tree)->children->len >= MIN_SEED_CATEGORIES;
    if (!has_seed && !ask_for_seed(builder->run, builder->tree, error))
        return false;
    if (!ask_for_scores(builder->run, builder->queue, error))
        return false;
    g_ptr_array_sort(builder->queue, by_generality);
    for (refill(builder); builder->moving->len; refill(builder))
        if (!descend(builder, error) || !update_nodes(builder, error))
            return false;
    return true;
}

/* ---- The plan ---- */

static void plan_edges(StepPlan *plan, const GPtrArray *nodes)
{
    step_plan_start_rows(plan, "DELETE DATA {", "}");
    for (guint i = 0; i < nodes->len; i++) {
        const ClassNode *node = nodes->pdata[i];
        if (node->stored_parent && node->stored_parent != node->parent)
            step_plan_add_row(plan, "$ rdfs:subClassOf $ .", (Term[]){node->iri, node->stored_parent->iri});
    }
    step_plan_start_rows(plan, "INSERT DATA {", "}");
    for (guint i = 0; i < nodes->len; i++) {
        const ClassNode *node = nodes->pdata[i];
        if (node->stored_parent == node->parent)
            continue;
        step_plan_add_row(plan, "$ rdfs:subClassOf $ .", (Term[]){node->iri, node->parent->iri});
        step_plan_describe(plan, "%s -> %s", node->label, node->parent->label);
    }
}

static void plan_labels(StepPlan *plan, const GPtrArray *nodes)
{
    step_plan_start_rows(plan, "INSERT { ?class rdfs:label ?label } WHERE { VALUES (?class ?label) {",
                         "} FILTER NOT EXISTS { ?class rdfs:label ?own } }");
    for (guint i = 0; i < nodes->len; i++) {
        const ClassNode *node = nodes->pdata[i];
        if (!node->stored_parent && (node->parent || node->children->len))
            step_plan_add_row(plan, "($ $)", (Term[]){node->iri, term_string(text_of(node->label))});
    }
}

bool plan_taxonomy_step(StepRun *run, GError **error)
{
    g_autoptr(GArray) classes = step_run_classes(run, error);
    if (!classes)
        return false;
    g_autoptr(ClassTree) tree = class_tree_read(run->snapshot, run->vocabulary);
    g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) moving = g_ptr_array_new();
    ClassNode *root = class_tree_root(tree);
    for (guint i = 0; i < classes->len; i++) {
        Insertion insertion = {.class = class_tree_add(tree, &g_array_index(classes, Name, i).iri),
                               .node = root};
        if (!class_tree_has_placed(tree, insertion.class))
            g_ptr_array_add(queue, g_memdup2(&insertion, sizeof insertion));
    }
    if (queue->len && !run->options->model)
        return fail(error, ERROR_NOT_FOUND,
                    "the taxonomy needs a language model; give --model, and --llm for its address");
    if (queue->len && !construct_taxonomy(&(Builder){run, tree, queue, 0, moving}, error))
        return false;

    plan_edges(run->plan, class_tree_nodes(tree));
    plan_labels(run->plan, class_tree_nodes(tree));
    step_plan_summarize(run->plan, "%s of %s classes placed", progress_count(queue->len).text,
                        progress_count(classes->len).text);
    if (run->unanswered)
        progress_note(run->options->progress,
                      "Some classes sit higher than they could. Questions with no usable answer: %s.",
                      progress_count(run->unanswered).text);
    return true;
}
