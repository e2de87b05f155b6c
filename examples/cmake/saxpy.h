#pragma once

// y += a * x, on n floats in device memory.
void saxpy(int n, float a, const float *x, float *y);
