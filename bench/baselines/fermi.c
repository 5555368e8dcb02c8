/* The Monte Carlo loop that papers on the Fermi rule describe, as most people first write it:
 * a 512 x 512 torus, four neighbours and self, b = 1.4, K = 0.1, with rand() and exp().
 * It prints updates a second, and then the share of cooperators. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define SIDE 512
#define CELLS (SIDE * SIDE)
#define STEPS 100

static const double temptation = 1.4, temperature = 0.1;
static char defects[CELLS];

static int neighbour(int cell, int direction) {
    int row = cell / SIDE, column = cell % SIDE;
    switch (direction) {
    case 0: row = (row + SIDE - 1) % SIDE; break;
    case 1: row = (row + 1) % SIDE; break;
    case 2: column = (column + SIDE - 1) % SIDE; break;
    default: column = (column + 1) % SIDE;
    }
    return row * SIDE + column;
}

static double earnings(int cell) {
    int cooperators = !defects[cell];
    for (int direction = 0; direction < 4; direction++) cooperators += !defects[neighbour(cell, direction)];
    return cooperators * (defects[cell] ? temptation : 1);
}

int main(void) {
    for (int cell = 0; cell < CELLS; cell++) defects[cell] = rand() < RAND_MAX / 2;
    clock_t began = clock();
    for (int step = 0; step < STEPS; step++) {
        for (int update = 0; update < CELLS; update++) {
            int learner = rand() % CELLS, model = neighbour(learner, rand() % 4);
            if (defects[learner] != defects[model]) {
                double chance = 1 / (1 + exp((earnings(learner) - earnings(model)) / temperature));
                if (rand() < chance * RAND_MAX) defects[learner] = defects[model];
            }
        }
    }
    double seconds = (double)(clock() - began) / CLOCKS_PER_SEC, cooperators = 0;
    for (int cell = 0; cell < CELLS; cell++) cooperators += !defects[cell];
    printf("%.4g %.3f\n", (double)STEPS * CELLS / seconds, cooperators / CELLS);
    return 0;
}
