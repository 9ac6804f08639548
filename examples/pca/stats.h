/* Statistics of a table that is stored row by row. */
#ifndef STATS_H
#define STATS_H

void centre(int rows, int n, double *table, double *mean);
void covariance(int rows, int n, const double *table, double *cov);
/* Finds the direction of the greatest variance, and returns that variance. */
double first_component(int n, const double *cov, double *axis, double *next);
void project(int rows, int n, const double *table, const double *axis, double *score);

#endif
