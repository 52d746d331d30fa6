#pragma once

#include "tersoff/potential.hpp"
#include "tersoff/vec3.hpp"

/// The functions of J. Tersoff, Phys. Rev. B 37, 6991 (1988) and 39, 5566 (1989):
///
///   E       = 1/2 sum_i sum_j f_C(r_ij) [A exp(-lambda1 r_ij) - b_ij B exp(-lambda2 r_ij)]
///   b_ij    = (1 + (beta zeta_ij)^n)^(-1/2n)
///   zeta_ij = sum_k f_C(r_ik) g(theta_ijk) exp((lambda3 (r_ij - r_ik))^m)
namespace lockstep::kernels::tersoff {

/// A function's value and its derivative.
struct Term {
  double value;
  double slope;
};

/// f_C(r), for r below R + D.
KOKKOS_FORCEINLINE_FUNCTION Term taper(const Parameters& p, double r) {
  if (r <= p.R - p.D) return {1, 0};
  const double rate = 1.5707963267948966 / p.D;
  const double angle = rate * (r - p.R);
  return {0.5 - 0.5 * math::sin(angle), -0.5 * rate * math::cos(angle)};
}

/// g, as a function of cos(theta). The paper's form subtracts two terms near 1e7; this one does
/// not.
KOKKOS_FORCEINLINE_FUNCTION Term angular(const Parameters& p, double cos_theta) {
  const double offset = cos_theta - p.cos_theta0;
  const double c2 = p.c * p.c;
  const double d2 = p.d * p.d;
  const double inverse = 1 / (d2 + offset * offset);
  return {p.gamma * (1 + c2 / d2 * offset * offset * inverse),
          2 * p.gamma * c2 * offset * inverse * inverse};
}

/// The logarithm of zeta's last factor, as a function of r_ij - r_ik.
KOKKOS_FORCEINLINE_FUNCTION Term length_exponent(const Parameters& p, double difference) {
  const double scaled = p.lambda3 * difference;
  const bool cubic = p.m == 3;
  return {cubic ? scaled * scaled * scaled : scaled, p.lambda3 * (cubic ? 3 * scaled * scaled : 1)};
}

KOKKOS_FORCEINLINE_FUNCTION Term length_weight(const Parameters& p, double difference) {
  const Term exponent = length_exponent(p, difference);
  const double value = math::exp(exponent.value);
  return {value, value * exponent.slope};
}

/// The last step of bond_order. `lesser` is (beta zeta)^n, or its inverse if it is above one.
KOKKOS_FORCEINLINE_FUNCTION Term sloped_bond_order(double value, bool above_one, double lesser,
                                                   double zeta) {
  return {value, -0.5 * value * (above_one ? 1 : lesser) / ((1 + lesser) * zeta)};
}

/// b(zeta), through logarithms: with n near 23, the power itself overflows easily.
KOKKOS_FORCEINLINE_FUNCTION Term bond_order(const Parameters& p, double zeta) {
  if (p.beta * zeta <= 0) return {1, 0};
  const double log_power = p.n * math::log(p.beta * zeta);
  const bool above_one = log_power > 0;
  const double lesser = math::exp(above_one ? -log_power : log_power);
  const double log_sum = math::log1p(lesser) + (above_one ? log_power : 0);
  return sloped_bond_order(math::exp(-0.5 * log_sum / p.n), above_one, lesser, zeta);
}

/// The energy of the bond from i to j, which is half the pair's, and its derivatives.
struct BondEnergy {
  double value;
  double by_length;
  double by_zeta;
};

/// The decays are exp(-lambda1 r) and exp(-lambda2 r).
KOKKOS_FORCEINLINE_FUNCTION BondEnergy bond_energy(const Parameters& p, Term cut, Term order,
                                                   double first_decay, double second_decay) {
  const double repulsion = 0.5 * p.A * first_decay;
  const double attraction = 0.5 * p.B * second_decay;
  const double uncut = repulsion - order.value * attraction;
  const double uncut_slope = p.lambda2 * order.value * attraction - p.lambda1 * repulsion;
  return {cut.value * uncut, cut.slope * uncut + cut.value * uncut_slope,
          -cut.value * attraction * order.slope};
}

KOKKOS_FORCEINLINE_FUNCTION BondEnergy bond_energy(const Parameters& p, double r, double zeta) {
  const Term cut = taper(p, r);
  const Term order = bond_order(p, zeta);
  return bond_energy(p, cut, order, math::exp(-p.lambda1 * r), math::exp(-p.lambda2 * r));
}

}  // namespace lockstep::kernels::tersoff
