#include "store/index.h"
#include "store/tree.h"

const Place order_places[ORDER_COUNT][ROW_COLUMNS] = {
    [ORDER_SPO] = {PLACE_SUBJECT, PLACE_PREDICATE, PLACE_OBJECT},
    [ORDER_PSO] = {PLACE_PREDICATE, PLACE_SUBJECT, PLACE_OBJECT},
    [ORDER_OPS] = {PLACE_OBJECT, PLACE_PREDICATE, PLACE_SUBJECT},
    [ORDER_POS] = {PLACE_PREDICATE, PLACE_OBJECT, PLACE_SUBJECT},
};

size_t order_prefix_length(Order order, unsigned places)
{
    size_t length = 0;
    while (length < ROW_COLUMNS && places >> order_places[order][length] & 1)
        length++;
    return length;
}

Order order_for(unsigned places)
{
    Order best = ORDER_SPO;
    for (Order order = best + 1; order < ORDER_COUNT; order++)
        if (order_prefix_length(order, places) > order_prefix_length(best, places))
            best = order;
    return best;
}

Cursor *txn_cursor(Txn *txn, Order order, const TermId *graphs, size_t graph_count)
{
    return cursor_new(txn, order, graphs, graph_count);
}
