#include "tersoff/reference.hpp"

#include <cmath>

namespace lockstep::kernels::tersoff {
namespace {

double cutoff_function(const Parameters& p, double r) {
  if (r <= p.R - p.D) return 1;
  if (r >= p.R + p.D) return 0;
  return 0.5 - 0.5 * std::sin(std::acos(0.0) * (r - p.R) / p.D);
}

/// In extended precision, because its two large terms nearly cancel.
double angular_function(const Parameters& p, double cos_theta) {
  const long double c2 = p.c * p.c;
  const long double d2 = p.d * p.d;
  const long double offset = cos_theta - p.cos_theta0;
  return p.gamma * static_cast<double>(1 + c2 / d2 - c2 / (d2 + offset * offset));
}

}  // namespace

double reference_site_energy(const Potential& potential, const std::vector<Atom>& cluster,
                             const Atom& center) {
  const double cutoff = potential.cutoff();
  std::vector<Atom> near;
  for (Atom atom : cluster) {
    atom.position = atom.position - center.position;
    if (norm(atom.position) > 0 && norm(atom.position) < cutoff) near.push_back(atom);
  }

  double energy = 0;
  for (const Atom& j : near) {
    const double r_ij = norm(j.position);
    double zeta = 0;
    for (const Atom& k : near) {
      const Parameters& p = potential.entry(center.type, j.type, k.type);
      const double r_ik = norm(k.position);
      if (&k == &j || cutoff_function(p, r_ik) == 0) continue;
      zeta += cutoff_function(p, r_ik) *
              angular_function(p, dot(j.position, k.position) / (r_ij * r_ik)) *
              std::exp(std::pow(p.lambda3 * (r_ij - r_ik), p.m));
    }
    const Parameters& p = potential.entry(center.type, j.type, j.type);
    const double order = p.beta == 0 ? 1 : std::pow(1 + std::pow(p.beta * zeta, p.n), -0.5 / p.n);
    energy += 0.5 * cutoff_function(p, r_ij) *
              (p.A * std::exp(-p.lambda1 * r_ij) - order * p.B * std::exp(-p.lambda2 * r_ij));
  }
  return energy;
}

Vec3 reference_force(const Potential& potential, std::vector<Atom> cluster, std::size_t index) {
  constexpr double nudge = 1e-5;
  const Vec3 home = cluster[index].position;
  const auto energy_with = [&](int axis, double shift) {
    cluster[index].position = home;
    cluster[index].position[axis] += shift;
    double energy = 0;
    for (const Atom& atom : cluster) {
      if (norm(atom.position - home) > potential.cutoff() + 2 * nudge) continue;
      energy += reference_site_energy(potential, cluster, atom);
    }
    return energy;
  };
  Vec3 force;
  for (int axis = 0; axis < 3; ++axis) {
    force[axis] = (energy_with(axis, -nudge) - energy_with(axis, nudge)) / (2 * nudge);
  }
  return force;
}

}  // namespace lockstep::kernels::tersoff
