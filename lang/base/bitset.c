#include "lang/base/bitset.h"

enum { WORD_BITS = 64 };

static uint64_t bit_of(size_t number)
{
    return (uint64_t)1 << (number % WORD_BITS);
}

Bitset bitset_new(Arena *arena, size_t limit)
{
    size_t word_count = limit / WORD_BITS + 1;
    return (Bitset){ARENA_ARRAY(arena, uint64_t, word_count), word_count};
}

bool bitset_has(Bitset set, size_t number)
{
    return set.words[number / WORD_BITS] & bit_of(number);
}

bool bitset_add(Bitset set, size_t number)
{
    bool was_absent = !bitset_has(set, number);
    set.words[number / WORD_BITS] |= bit_of(number);
    return was_absent;
}

bool bitset_add_all(Bitset set, Bitset others)
{
    uint64_t added = 0;
    for (size_t i = 0; i < set.word_count; i++) {
        added |= others.words[i] & ~set.words[i];
        set.words[i] |= others.words[i];
    }
    return added != 0;
}

size_t bitset_next(Bitset set, size_t from)
{
    uint64_t wanted = ~(bit_of(from) - 1);
    for (size_t i = from / WORD_BITS; i < set.word_count; i++, wanted = UINT64_MAX)
        if (set.words[i] & wanted)
            return i * WORD_BITS + (size_t)__builtin_ctzll(set.words[i] & wanted);
    return BITSET_END;
}
