/* bitset.h: sets of small numbers, of a size fixed when they are made. */
#ifndef MINIC_BITSET_H
#define MINIC_BITSET_H

#include <stdbool.h>
#include <stdint.h>

#include "lang/base/arena.h"

typedef struct {
    uint64_t *words;
    size_t word_count;
} Bitset;

#define BITSET_END SIZE_MAX

/* An empty set with room for the numbers below `limit`. Two sets that meet in one call have the same limit. */
Bitset bitset_new(Arena *arena, size_t limit);
bool bitset_has(Bitset set, size_t number);
bool bitset_add(Bitset set, size_t number);     /* Whether it was absent. */
bool bitset_add_all(Bitset set, Bitset others); /* Whether `set` grew. */
/* The least member that is at least `from`, or BITSET_END. */
size_t bitset_next(Bitset set, size_t from);

#define BITSET_EACH(number, set) \
    for (size_t number = bitset_next(set, 0); (number) != BITSET_END; (number) = bitset_next(set, (number) + 1))

#endif
