#pragma once

#include <string>
#include <vector>

namespace lockstep::kernels::tersoff {

/// One entry of a LAMMPS .tersoff file, for the bond from element i to j as disturbed by k. The
/// two-body terms and the bond order come from the entry (i, j, j). Units are eV and Angstrom.
struct Parameters {
  double m;
  double gamma;
  double lambda3;
  double c;
  double d;
  double cos_theta0;
  double n;
  double beta;
  double lambda2;
  double B;
  double R;
  double D;
  double lambda1;
  double A;
};

struct Potential {
  std::vector<std::string> elements;
  std::vector<Parameters> entries;  ///< For all triples, k running fastest.

  int types() const { return static_cast<int>(elements.size()); }
  const Parameters& entry(int i, int j, int k) const {
    return entries[(i * types() + j) * types() + k];
  }
  double cutoff() const;
};

/// J. Tersoff, Phys. Rev. B 37, 6991 (1988).
Potential silicon();

/// Reads the entries for `elements`, or for all in the file, in their order there. Errors name
/// `file_name` and the line.
Potential parse_potential(const std::string& text, const std::string& file_name,
                          std::vector<std::string> elements = {});
Potential read_potential(const std::string& path, std::vector<std::string> elements = {});

}  // namespace lockstep::kernels::tersoff
