#pragma once

#include <vector>

/// One step of the heat equation on a rod.
void diffuse(const std::vector<double>& now, std::vector<double>& next, double spacing);

double total_heat(const std::vector<double>& rod);
