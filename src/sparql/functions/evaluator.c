/* An expression becomes a tree of nodes, each with the step that evaluates it and a place for its result.
 * Steps pass pointers, so variables and constants are never copied. Constant parts are evaluated once.
 */
#include "sparql/functions/call.h"

#include <stdlib.h>

enum { SHORT_LIST = 8, CALLS_BETWEEN_CHECKS = 16 };

typedef struct Node Node;
typedef const Value *(*Step)(Node *node, Evaluator *evaluator);

struct Node {
    Step step;
    const Expression *expression;
    size_t count;
    Node *children;
    Call call;
    Value result;
};

struct Evaluator {
    Node root;
    Arena arena;
    const EvaluationContext *context;
    unsigned unchecked_calls;
    /* The current run: */
    const Value *bindings;
    uint64_t solution;
    Arena *scratch;
    GError *error;
};

static const Value truths[] = {
    [TRUTH_FALSE] = {.kind = VALUE_BOOLEAN, .boolean = false},
    [TRUTH_TRUE] = {.kind = VALUE_BOOLEAN, .boolean = true},
    [TRUTH_ERROR] = {.kind = VALUE_NONE},
};
static const Value *const type_error = &truths[TRUTH_ERROR];

static const Value *evaluate(Node *node, Evaluator *evaluator)
{
    return node->step(node, evaluator);
}

static Truth evaluate_truth(Node *node, Evaluator *evaluator)
{
    const Value *value = evaluate(node, evaluator);
    return value->kind == VALUE_BOOLEAN ? truth_of(value->boolean) : value_truth(value);
}

static const Value *negate(Truth truth)
{
    return truth == TRUTH_ERROR ? type_error : &truths[truth == TRUTH_FALSE];
}

/* ---- Steps ---- */

static const Value *step_constant(Node *node, G_GNUC_UNUSED Evaluator *evaluator)
{
    return &node->result;
}

static const Value *step_variable(Node *node, Evaluator *evaluator)
{
    return &evaluator->bindings[node->expression->variable];
}

static const Value *step_bound(Node *node, Evaluator *evaluator)
{
    return &truths[step_variable(node, evaluator)->kind != VALUE_NONE];
}

static const Value *step_not(Node *node, Evaluator *evaluator)
{
    return negate(evaluate_truth(node->children, evaluator));
}

/* AND and OR: one argument with the deciding truth outweighs errors in the others. */
static const Value *step_connective(Node *node, Evaluator *evaluator)
{
    Truth deciding = truth_of(node->expression->kind == EXPRESSION_OR);
    const Value *result = negate(deciding);
    for (size_t i = 0; i < node->count; i++) {
        Truth truth = evaluate_truth(&node->children[i], evaluator);
        if (truth == deciding)
            return &truths[deciding];
        if (truth == TRUTH_ERROR)
            result = type_error;
    }
    return result;
}

static const Value *find_in_list(const Value *sought, Node *node, Evaluator *evaluator)
{
    const Value *result = &truths[TRUTH_FALSE];
    for (size_t i = 1; i < node->count; i++) {
        Truth truth = value_equal(sought, evaluate(&node->children[i], evaluator));
        if (truth == TRUTH_TRUE)
            return &truths[TRUTH_TRUE];
        if (truth == TRUTH_ERROR)
            result = type_error;
    }
    return result;
}

/* `a = b` is also `a IN (b)`. */
static const Value *step_in(Node *node, Evaluator *evaluator)
{
    return find_in_list(evaluate(node->children, evaluator), node, evaluator);
}

/* Whether `=` between such values is never an error, and true just where they tie in value_order(). */
static bool is_searchable(const Value *value)
{
    return value->kind == VALUE_IRI || value_is_string(value) || value->kind == VALUE_INTEGER ||
           value->kind == VALUE_DECIMAL;
}

static int order_with_node(const void *value, const void *node)
{
    return value_order(value, &((const Node *)node)->result);
}

/* IN, where the list is sorted constants. */
static const Value *step_search(Node *node, Evaluator *evaluator)
{
    const Value *sought = evaluate(node->children, evaluator);
    if (!is_searchable(sought))
        return find_in_list(sought, node, evaluator);
    return &truths[bsearch(sought, node->children + 1, node->count - 1, sizeof(Node), order_with_node) !=
                   NULL];
}

static const Value *step_not_equal(Node *node, Evaluator *evaluator)
{
    const Value *left = evaluate(&node->children[0], evaluator);
    return negate(value_equal(left, evaluate(&node->children[1], evaluator)));
}

static const Value *step_compare(Node *node, Evaluator *evaluator)
{
    const Value *left = evaluate(&node->children[0], evaluator);
    Comparison comparison = value_compare(left, evaluate(&node->children[1], evaluator));
    ExpressionKind kind = node->expression->kind;
    switch (comparison) {
    case COMPARISON_LESS: return &truths[kind == EXPRESSION_LESS || kind == EXPRESSION_LESS_OR_EQUAL];
    case COMPARISON_EQUAL:
        return &truths[kind == EXPRESSION_LESS_OR_EQUAL || kind == EXPRESSION_GREATER_OR_EQUAL];
    case COMPARISON_GREATER:
        return &truths[kind == EXPRESSION_GREATER || kind == EXPRESSION_GREATER_OR_EQUAL];
    case COMPARISON_UNORDERED: return &truths[TRUTH_FALSE];
    default: return type_error;
    }
}

static const Value *step_if(Node *node, Evaluator *evaluator)
{
    Truth truth = evaluate_truth(node->children, evaluator);
    return truth == TRUTH_ERROR ? type_error
                                : evaluate(&node->children[truth == TRUTH_TRUE ? 1 : 2], evaluator);
}

static const Value *step_coalesce(Node *node, Evaluator *evaluator)
{
    for (size_t i = 0; i < node->count; i++) {
        const Value *value = evaluate(&node->children[i], evaluator);
        if (value->kind)
            return value;
    }
    return type_error;
}

/* One solution can need any number of calls, and one call a good part of a second. */
static bool may_call(Evaluator *evaluator)
{
    if (evaluator->error)
        return false;
    if (++evaluator->unchecked_calls < CALLS_BETWEEN_CHECKS)
        return true;
    if (!run_options_check(evaluator->context->options, &evaluator->error))
        return false;
    evaluator->unchecked_calls = 0;
    return true;
}

static const Value *step_call(Node *node, Evaluator *evaluator)
{
    Call *call = &node->call;
    for (size_t i = 0; i < node->count; i++) {
        call->arguments[i] = evaluate(&node->children[i], evaluator);
        if (!call->arguments[i]->kind)
            return type_error;
    }
    if (!may_call(evaluator))
        return type_error;
    call->solution = evaluator->solution;
    call->scratch = evaluator->scratch;
    node->result = call->function->apply(call);
    return &node->result;
}

/* ---- Preparing ---- */

static Step choose_step(const Expression *expression)
{
    static const Step by_expression[] = {
        [EXPRESSION_CONSTANT] = step_constant,
        [EXPRESSION_VARIABLE] = step_variable,
        [EXPRESSION_BOUND] = step_bound,
        [EXPRESSION_EXISTS] = step_variable,
        [EXPRESSION_NOT] = step_not,
        [EXPRESSION_AND] = step_connective,
        [EXPRESSION_OR] = step_connective,
        [EXPRESSION_EQUAL] = step_in,
        [EXPRESSION_NOT_EQUAL] = step_not_equal,
        [EXPRESSION_LESS] = step_compare,
        [EXPRESSION_LESS_OR_EQUAL] = step_compare,
        [EXPRESSION_GREATER] = step_compare,
        [EXPRESSION_GREATER_OR_EQUAL] = step_compare,
        [EXPRESSION_IN] = step_in,
        [EXPRESSION_CALL] = step_constant, /* an unknown function is always an error */
    };
    static const Step by_function[] = {
        [FUNCTION_STRICT] = step_call,
        [FUNCTION_VOLATILE] = step_call,
        [FUNCTION_IF] = step_if,
        [FUNCTION_COALESCE] = step_coalesce,
    };
    const Function *function = expression->function;
    return function ? by_function[function->kind] : by_expression[expression->kind];
}

static bool depends_on_solution(const Node *node)
{
    const Function *function = node->expression->function;
    if (node->step == step_variable || node->step == step_bound ||
        (function && function_is_volatile(function)))
        return true;
    for (size_t i = 0; i < node->count; i++)
        if (node->children[i].step != step_constant)
            return true;
    return false;
}

/* A part that passes a limit stays as it is, and fails the query only if it is reached. */
static void fold_constant(Node *node, Evaluator *evaluator)
{
    node->result = *evaluate(node, evaluator);
    if (!evaluator->error)
        node->step = step_constant;
    g_clear_error(&evaluator->error);
}

static int order_nodes(const void *a, const void *b)
{
    return order_with_node(&((const Node *)a)->result, b);
}

static void sort_constant_list(Node *node)
{
    for (size_t i = 1; i < node->count; i++)
        if (node->children[i].step != step_constant || !is_searchable(&node->children[i].result))
            return;
    qsort(node->children + 1, node->count - 1, sizeof(Node), order_nodes);
    node->step = step_search;
}

static void prepare(Node *node, const Expression *expression, Evaluator *evaluator)
{
    size_t count = expression->argument_count;
    *node = (Node){.step = choose_step(expression), .expression = expression, .count = count};
    node->children = arena_new(&evaluator->arena, Node, count);
    for (size_t i = 0; i < count; i++)
        prepare(&node->children[i], expression->arguments[i], evaluator);
    if (node->step == step_call)
        node->call = (Call){.function = expression->function,
                            .context = evaluator->context,
                            .count = count,
                            .arguments = arena_new(&evaluator->arena, const Value *, count),
                            .error = &evaluator->error};
    if (expression->kind == EXPRESSION_CONSTANT)
        value_from_term(&expression->term, &node->result);
    else if (!depends_on_solution(node))
        fold_constant(node, evaluator);
    else if (expression->kind == EXPRESSION_IN && count > SHORT_LIST)
        sort_constant_list(node);
}

Evaluator *evaluator_new(const Expression *expression, const EvaluationContext *context)
{
    Evaluator *evaluator = g_new0(Evaluator, 1);
    evaluator->context = context;
    evaluator->arena.limit = context->memory;
    evaluator->scratch = &evaluator->arena;
    prepare(&evaluator->root, expression, evaluator);
    return evaluator;
}

static void free_regexes(Node *node)
{
    regex_free(node->call.regex);
    for (size_t i = 0; i < node->count; i++)
        free_regexes(&node->children[i]);
}

void evaluator_free(Evaluator *evaluator)
{
    if (!evaluator)
        return;
    free_regexes(&evaluator->root);
    arena_clear(&evaluator->arena);
    g_free(evaluator);
}

bool evaluator_run(Evaluator *evaluator, const Value *bindings, uint64_t solution, Arena *scratch,
                   Value *result, GError **error)
{
    evaluator->bindings = bindings;
    evaluator->solution = solution;
    evaluator->scratch = scratch;
    *result = *evaluate(&evaluator->root, evaluator);
    if (!evaluator->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&evaluator->error));
    return false;
}
