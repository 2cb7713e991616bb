/* A search tree that random priorities keep balanced. Its nodes are the first members of the user's own
 * structs, and the user does the searching. */
#ifndef SPF_BASE_TREAP_H
#define SPF_BASE_TREAP_H

#include <stdint.h>

typedef struct spf_treap_node spf_treap_node;
struct spf_treap_node {
    spf_treap_node *children[2], *parent;
    uint32_t priority;
};

typedef struct spf_treap {
    spf_treap_node *root;
    uint32_t random;
} spf_treap;

/* Makes `node` the missing child on that side of `parent`, or the first node if `parent` is NULL. */
void spf_treap_insert(spf_treap *treap, spf_treap_node *node, spf_treap_node *parent, int side);

void spf_treap_remove(spf_treap *treap, spf_treap_node *node);

#endif
