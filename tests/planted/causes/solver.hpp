#pragma once

inline constexpr bool planted = PLANTED != 0;

void relax(double* values, int count);
