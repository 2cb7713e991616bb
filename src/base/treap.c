#include "base/treap.h"

static spf_treap_node **link_to(spf_treap *treap, const spf_treap_node *node) {
    return node->parent ? &node->parent->children[node->parent->children[1] == node] : &treap->root;
}

static void rotate_up(spf_treap *treap, spf_treap_node *node) {
    spf_treap_node *parent = node->parent;
    int side = parent->children[1] == node;
    spf_treap_node *inner = node->children[!side];
    *link_to(treap, parent) = node;
    node->parent = parent->parent;
    node->children[!side] = parent;
    parent->parent = node;
    parent->children[side] = inner;
    if (inner)
        inner->parent = parent;
}

void spf_treap_insert(spf_treap *treap, spf_treap_node *node, spf_treap_node *parent, int side) {
    treap->random = treap->random * 1664525u + 1013904223u;
    *node = (spf_treap_node){.parent = parent, .priority = treap->random};
    *(parent ? &parent->children[side] : &treap->root) = node;
    while (node->parent && node->parent->priority < node->priority)
        rotate_up(treap, node);
}

void spf_treap_remove(spf_treap *treap, spf_treap_node *node) {
    spf_treap_node **children = node->children;
    while (children[0] && children[1])
        rotate_up(treap, children[children[1]->priority > children[0]->priority]);
    spf_treap_node *only = children[!children[0]];
    *link_to(treap, node) = only;
    if (only)
        only->parent = node->parent;
}
