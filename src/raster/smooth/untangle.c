#include "raster/smooth/untangle.h"

#include "base/sort.h"

/* What happens along an edge, from top to bottom. An event's key is its edge and then its height, and its
 * index is one of these. */
typedef enum event_kind {
    WINDING_FALLS,
    WINDING_RISES,
    TOUCHED /* Some vertex lies on an edge nearby, so nothing can be carried past here. */
} event_kind;

typedef SPF_LIST(spf_keyed) event_list;

typedef struct untangling {
    spf_tangle *tangle;
    const spf_compact *compact;
    spf_pieces *pieces;
    event_list events;
    spf_indices found;
    event_list local_events; /* Of one touched edge. */
} untangling;

/* Positive on the side of an edge where the winding number is higher: the right, if it runs down. */
static inline int64_t side_of(const spf_compact *c, size_t edge, size_t slot) {
    return (int64_t)(c->x[slot] - c->x[edge]) * (c->y[edge + 1] - c->y[edge]) -
           (int64_t)(c->y[slot] - c->y[edge]) * (c->x[edge + 1] - c->x[edge]);
}

/* In fine steps, where an edge whose ends are at these sides of a line meets it. */
static int64_t crossing_y(const spf_compact *c, size_t edge, int64_t start_side, int64_t end_side) {
    return (int64_t)c->y[edge] * SPF_FINE +
           spf_share((int64_t)(c->y[edge + 1] - c->y[edge]) * SPF_FINE, start_side, start_side - end_side);
}

static void add_event(event_list *events, size_t edge, int64_t y, size_t kind) {
    events->items[events->count++] = (spf_keyed){(int64_t)edge << 32 | y, kind};
}

/* Finding the events */

typedef struct ring_edges {
    size_t first, last;
} ring_edges;

static ring_edges ring_of(const spf_compact *c, size_t edge) {
    const size_t *end = c->ring_ends;
    for (size_t count = c->ring_count; count > 1; count -= count / 2)
        end += end[count / 2 - 1] <= edge ? count / 2 : 0;
    return (ring_edges){end > c->ring_ends ? end[-1] : 0, *end - 2};
}

/* The neighbours too, since an edge that doubles back on the one before is in no pair with it. */
static void mark_touched(untangling *u, size_t edge) {
    ring_edges ring = ring_of(u->compact, edge);
    add_event(&u->events, edge, 0, TOUCHED);
    add_event(&u->events, edge > ring.first ? edge - 1 : ring.last, 0, TOUCHED);
    add_event(&u->events, edge < ring.last ? edge + 1 : ring.first, 0, TOUCHED);
}

/* The first and last edges of a ring always meet. That is nothing, unless they make a flat triangle. */
static bool only_closes_ring(const spf_compact *c, spf_pair pair) {
    if (c->weight[pair.second + 1])
        return false;
    ring_edges ring = ring_of(c, pair.second);
    return pair.first == ring.first && (ring.last - ring.first > 2 || side_of(c, pair.first, pair.second));
}

static void mark_crossing(untangling *u, size_t a, size_t b, int64_t a_start, int64_t a_end) {
    const spf_compact *c = u->compact;
    int64_t y = spf_nearest_step(crossing_y(c, a, a_start, a_end));
    bool rises_along_a = a_end > 0;
    add_event(&u->events, a, y, rises_along_a != (c->y[a] > c->y[a + 1]));
    add_event(&u->events, b, y, rises_along_a == (c->y[b] > c->y[b + 1]));
}

static bool strictly_one_side(int64_t a, int64_t b) {
    return ((a > 0) & (b > 0)) | ((a < 0) & (b < 0));
}

static spf_status find_events(untangling *u) {
    const spf_compact *c = u->compact;
    spf_pair *pairs = u->tangle->pairs.items;
    size_t count = 0;
    for (size_t i = 0; i < u->tangle->pairs.count; i++) {
        spf_pair pair = pairs[count] = pairs[i];
        bool apart =
            strictly_one_side(side_of(c, pair.second, pair.first), side_of(c, pair.second, pair.first + 1));
        apart |=
            strictly_one_side(side_of(c, pair.first, pair.second), side_of(c, pair.first, pair.second + 1));
        count += !apart;
    }
    for (size_t i = 0; i < count; i++) {
        size_t a = pairs[i].first, b = pairs[i].second;
        if (only_closes_ring(c, pairs[i]))
            continue;
        if (!SPF_RESERVE(u->tangle->arena, u->events, 2 * (count - i) + 4))
            return SPF_ERROR_MEMORY;
        int64_t a_start = side_of(c, b, a), a_end = side_of(c, b, a + 1);
        if (a_start && a_end && side_of(c, a, b) && side_of(c, a, b + 1)) {
            mark_crossing(u, a, b, a_start, a_end);
        } else {
            mark_touched(u, a);
            mark_touched(u, b);
        }
    }
    return spf_sort_keyed(u->tangle->arena, u->events.items, u->events.count);
}

/* Counting the winding afresh */

static spf_status search_left_of(untangling *u, int64_t x, int64_t top, int64_t bottom) {
    spf_tangle *t = u->tangle;
    SPF_TRY(t->kernels->search(t->arena, &t->tree,
                               (spf_int_box){0, (int32_t)top, (int32_t)x, (int32_t)bottom}, &u->found));
    if (u->found.count > t->budget)
        return SPF_ERROR_LIMIT;
    t->budget -= u->found.count;
    return SPF_OK;
}

/* The winding number just left of an edge and just below its top, from the edges found. */
static int32_t winding_at_top(const untangling *u, size_t edge) {
    const spf_compact *c = u->compact;
    size_t down = c->y[edge] < c->y[edge + 1], top = edge + !down, bottom = edge + down;
    int32_t winding = 0;
    for (size_t i = 0; i < u->found.count; i++) {
        size_t other = u->found.items[i];
        int32_t direction = (c->y[other] <= c->y[top]) - (c->y[other + 1] <= c->y[top]);
        int64_t side = side_of(c, other, top);
        side = side ? side : side_of(c, other, bottom);
        winding += side * direction > 0 ? direction : 0;
    }
    return winding;
}

/* Writing pieces */

typedef struct cutter {
    spf_pieces *pieces;
    spf_line line;
    int64_t top;
    int32_t weight;
} cutter;

static void weigh_from(cutter *cut, int64_t y, int32_t weight) {
    if (weight == cut->weight)
        return;
    if (cut->weight && y > cut->top)
        spf_pieces_add(cut->pieces, &cut->line, cut->top, y, cut->weight);
    cut->top = y;
    cut->weight = weight;
}

static int32_t weight_between(const untangling *u, int32_t left, int32_t right) {
    return spf_rule_selects(u->tangle->rule, right) - spf_rule_selects(u->tangle->rule, left);
}

static bool last_at_its_height(const spf_keyed *event, const spf_keyed *end) {
    return event + 1 == end || event[1].key != event->key;
}

static int32_t change_of(const spf_keyed *event) {
    return event->index == WINDING_RISES ? 1 : -1;
}

static void cut_crossed_edge(untangling *u, size_t edge, int32_t left, const spf_keyed *event,
                             const spf_keyed *end) {
    int32_t direction = spf_edge_direction(u->compact, edge);
    cutter cut = {u->pieces, spf_edge_line(u->compact, edge), 0, 0};
    weigh_from(&cut, cut.line.y0, weight_between(u, left, left + direction));
    for (; event < end; event++) {
        left += change_of(event);
        if (last_at_its_height(event, end))
            weigh_from(&cut, event->key & UINT32_MAX, weight_between(u, left, left + direction));
    }
    weigh_from(&cut, cut.line.y1, 0);
}

/* A touched edge is weighed on its own. It is thought of as moved a hair to the left, which settles every
 * tie but that with an edge that lies along it. Of those, the one that ranks first takes the weight of all.
 * An event's index holds three changes, each plus 1, in two bits apiece. */
enum { LEFT_WINDING = 0, OWN_WINDING = 2, OUTRANKED = 4, NO_CHANGES = 0x15 };

static size_t changes(int left_winding, int own_winding, int outranked) {
    return (size_t)(NO_CHANGES + left_winding * (1 << LEFT_WINDING) + own_winding * (1 << OWN_WINDING) +
                    outranked * (1 << OUTRANKED));
}

static void add_local_events(untangling *u, size_t edge, const spf_line *line, size_t other) {
    const spf_compact *c = u->compact;
    int32_t direction = spf_edge_direction(c, edge);
    int64_t start = direction * side_of(c, edge, other), end = direction * side_of(c, edge, other + 1);
    if ((start < 0) != (end < 0)) {
        int64_t y = crossing_y(c, other, start, end);
        if (y > line->y0 * SPF_FINE && y < line->y1 * SPF_FINE)
            add_event(&u->local_events, 0, spf_nearest_step(y), changes(start < 0 ? -1 : 1, 0, 0));
    } else if (!start && !end) {
        spf_line along = spf_edge_line(c, other);
        int outranks =
            spf_line_ranks_before(&along, line) || (other < edge && !spf_line_ranks_before(line, &along));
        int winding = spf_edge_direction(c, other);
        add_event(&u->local_events, 0, SPF_CLAMP(along.y0, line->y0, line->y1),
                  changes(0, winding, outranks));
        add_event(&u->local_events, 0, SPF_CLAMP(along.y1, line->y0, line->y1),
                  changes(0, -winding, -outranks));
    }
}

static spf_status cut_touched_edge(untangling *u, size_t edge) {
    cutter cut = {u->pieces, spf_edge_line(u->compact, edge), 0, 0};
    SPF_TRY(search_left_of(u, SPF_MAX(cut.line.x0, cut.line.x1), cut.line.y0, cut.line.y1));
    u->local_events.count = 0;
    if (!SPF_RESERVE(u->tangle->arena, u->local_events, 2 * u->found.count))
        return SPF_ERROR_MEMORY;
    for (size_t i = 0; i < u->found.count; i++)
        add_local_events(u, edge, &cut.line, u->found.items[i]);
    SPF_TRY(spf_sort_keyed(u->tangle->arena, u->local_events.items, u->local_events.count));

    /* The edge lies along itself, so it has events at its own two ends. */
    int32_t left = winding_at_top(u, edge), own = 0, outranked = 0;
    const spf_keyed *end = u->local_events.items + u->local_events.count;
    for (const spf_keyed *event = u->local_events.items; event < end; event++) {
        left += (int32_t)(event->index >> LEFT_WINDING & 3) - 1;
        own += (int32_t)(event->index >> OWN_WINDING & 3) - 1;
        outranked += (int32_t)(event->index >> OUTRANKED & 3) - 1;
        if (last_at_its_height(event, end))
            weigh_from(&cut, event->key, outranked ? 0 : weight_between(u, left, left + own));
    }
    return SPF_OK;
}

/* Carrying the winding along a ring */

/* The lower of the two winding numbers beside the ring, where the walk has got to. */
typedef struct carried {
    bool known;
    int32_t lower;
} carried;

static spf_status count_at_top(untangling *u, size_t edge, carried *winding) {
    spf_line line = spf_edge_line(u->compact, edge);
    SPF_TRY(search_left_of(u, line.x0, line.y0, line.y0));
    *winding = (carried){true, winding_at_top(u, edge) - (spf_edge_direction(u->compact, edge) < 0)};
    return SPF_OK;
}

static spf_status pass_quiet_edges(untangling *u, size_t first, size_t end, carried *winding) {
    for (size_t edge = first; edge < end && !winding->known; edge++)
        if (spf_edge_direction(u->compact, edge))
            SPF_TRY(count_at_top(u, edge, winding));
    int32_t weight = weight_between(u, winding->lower, winding->lower + 1);
    for (size_t edge = first; edge < end && weight != 1; edge++)
        u->compact->weight[edge] = weight;
    return SPF_OK;
}

static spf_status pass_eventful_edge(untangling *u, size_t edge, const spf_keyed *events,
                                     const spf_keyed *end, carried *winding) {
    int32_t direction = spf_edge_direction(u->compact, edge), downward = 0;
    bool touched = false;
    for (const spf_keyed *event = events; event < end; event++) {
        touched |= event->index == TOUCHED;
        downward += change_of(event);
    }
    u->compact->weight[edge] = 0;
    if (touched) {
        winding->known = false;
        return direction ? cut_touched_edge(u, edge) : SPF_OK;
    }
    /* An edge that runs up ends at its top. */
    if (!winding->known && direction)
        SPF_TRY(count_at_top(u, edge, winding));
    else if (direction < 0)
        winding->lower -= downward;
    if (direction)
        cut_crossed_edge(u, edge, winding->lower + (direction < 0), events, end);
    if (direction >= 0)
        winding->lower += downward;
    return SPF_OK;
}

spf_status spf_untangle(spf_tangle *tangle, spf_pieces *pieces) {
    untangling u = {tangle, tangle->compact, pieces};
    SPF_TRY(find_events(&u));
    /* One simple ring is its own boundary. Painting takes no notice of which way it runs. */
    if (!u.events.count && u.compact->full_rings == 1)
        return SPF_OK;
    const spf_keyed *events = u.events.items;
    for (size_t ring = 0, edge = 0, next = 0; ring < u.compact->ring_count;
         edge = u.compact->ring_ends[ring++]) {
        size_t ring_end = u.compact->ring_ends[ring];
        carried winding = {0};
        while (next < u.events.count && (size_t)(events[next].key >> 32) < ring_end) {
            size_t first = next, eventful = (size_t)(events[first].key >> 32);
            while (next < u.events.count && (size_t)(events[next].key >> 32) == eventful)
                next++;
            SPF_TRY(pass_quiet_edges(&u, edge, eventful, &winding));
            SPF_TRY(pass_eventful_edge(&u, eventful, events + first, events + next, &winding));
            edge = eventful + 1;
        }
        if (edge < ring_end)
            SPF_TRY(pass_quiet_edges(&u, edge, ring_end - 1, &winding));
    }
    return SPF_OK;
}
