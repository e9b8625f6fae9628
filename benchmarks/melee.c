/* The fight of melee.rules, 4 against 12, as fast as we could write it. It has none of Tenfoot's checks. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct { int hp[16], count, needs, sides; } Side;

static uint64_t chance = 1;

/* wyrand, by Wang Yi. One draw is cut into the target, the d20 and the damage. */
static inline uint64_t draw(void) {
    chance += 0xA0761D6478BD642Full;
    __uint128_t product = (__uint128_t)chance * (chance ^ 0xE7037ED1A0B428DBull);
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

static inline int below(uint64_t bits, int limit) { return (int)(((bits & 0x1FFFFF) * limit) >> 21); }

static inline void side_attacks(const Side *side, Side *foes) {
    for (int attacker = 0; attacker < side->count && foes->count; attacker++) {
        uint64_t bits = draw();
        int target = below(bits, foes->count), hits = below(bits >> 21, 20) + 1 >= side->needs;
        int hp = foes->hp[target] - hits * (below(bits >> 42, side->sides) + 1), dies = hp <= 0;
        int last = foes->hp[foes->count - 1];
        foes->hp[target] = dies ? last : hp;
        foes->count -= dies;
    }
}

int main(int argc, char **argv) {
    long runs = atol(argv[1]), wins = 0;
    clock_t start = clock();
    for (long run = 0; run < runs; run++) {
        Side party = {{13, 13, 13, 13}, 4, 12, 8};
        Side monsters = {{4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4}, 12, 15, 6};
        while (party.count && monsters.count) {
            if (draw() >> 63) {
                side_attacks(&party, &monsters);
                side_attacks(&monsters, &party);
            } else {
                side_attacks(&monsters, &party);
                side_attacks(&party, &monsters);
            }
        }
        wins += party.count > 0;
    }
    printf("%f %f\n", (double)wins / runs, (double)(clock() - start) / CLOCKS_PER_SEC);
}
