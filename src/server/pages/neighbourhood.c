/* A drawing of an entity between some that point at it, on the left, and some that it points at. The
 * origin is the middle of the entity; web/neighbourhood.html has the horizontal positions. */
#include "server/pages/entity.h"

enum { MAX_PER_SIDE = 9, ROW_HEIGHT = 42, MARGIN = 6, SIDE_WIDTH = 440, CENTRE_WIDTH = 80 };
enum { NODE_CHARACTERS = 24, CENTRE_CHARACTERS = 18, EDGE_CHARACTERS = 17 };

typedef struct {
    const Link *relations[MAX_PER_SIDE], *nodes[MAX_PER_SIDE];
    size_t count;
} Side;

static void consider(Side *side, const Entity *entity, const Link *relation, const Link *node)
{
    for (size_t i = 0; i < side->count; i++)
        if (text_equal(side->nodes[i]->address, node->address))
            return;
    if (side->count == MAX_PER_SIDE || !node->is_node || text_equal(node->address, entity->link.address))
        return;
    side->relations[side->count] = relation;
    side->nodes[side->count++] = node;
}

/* One of each relation in turn; and those that lead on before those that are unexplored. */
static Side choose_side(const Page *page, const Entity *entity, Groups groups)
{
    Side side = {0};
    for (int unexplored = 0; unexplored <= 1; unexplored++)
        for (size_t turn = 0; turn < MAX_PER_SIDE && side.count < MAX_PER_SIDE; turn++)
            for (const Group *group = groups.items; group < groups.items + groups.count; group++)
                if (turn < group->other_count && group->others[turn].unexplored == unexplored &&
                    page_is_fact(page, group->relation) && group->relation != page->class_relation)
                    consider(&side, entity, &group->name, &group->others[turn]);
    return side;
}

static void draw_side(Page *page, View *drawing, const char *name, const Side *side)
{
    for (size_t i = 0; i < side->count; i++) {
        View *node = view_append_link(drawing, name, *side->nodes[i]);
        view_set(node, "y", page_format(page, "%d", (2 * (int)i + 1 - (int)side->count) * ROW_HEIGHT / 2));
        view_set(node, "short", page_shorten(page, side->nodes[i]->text, NODE_CHARACTERS));
        view_set(node, "relation", page_shorten(page, side->relations[i]->text, EDGE_CHARACTERS));
    }
}

bool add_neighbourhood(Page *page, const Entity *entity, G_GNUC_UNUSED GError **error)
{
    Side left = choose_side(page, entity, entity->incoming),
         right = choose_side(page, entity, entity->outgoing);
    if (!left.count && !right.count)
        return true;
    View *drawing = view_append(page->view, "neighbourhood");
    int height = (int)MAX(left.count, right.count) * ROW_HEIGHT + 2 * MARGIN;
    int start = left.count ? -SIDE_WIDTH : -CENTRE_WIDTH, end = right.count ? SIDE_WIDTH : CENTRE_WIDTH;
    view_set(drawing, "extent", page_format(page, "%d %d %d %d", start, -height / 2, end - start, height));
    view_set(drawing, "is_one_sided", left.count && right.count ? TEXT("") : TEXT("yes"));
    view_set(drawing, "centre", page_shorten(page, entity->link.text, CENTRE_CHARACTERS));
    draw_side(page, drawing, "sources", &left);
    draw_side(page, drawing, "targets", &right);
    return true;
}
