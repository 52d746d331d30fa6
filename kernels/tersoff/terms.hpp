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

/// The last factor of zeta, as a function of r_ij - r_ik.
KOKKOS_FORCEINLINE_FUNCTION Term length_weight(const Parameters& p, double difference) {
  const double scaled = p.lambda3 * difference;
  const bool cubic = p.m == 3;
  const double value = math::exp(cubic ? scaled * scaled * scaled : scaled);
  return {value, value * p.lambda3 * (cubic ? 3 * scaled * scaled : 1)};
}

/// b(zeta), through logarithms: with n near 23, the power itself overflows easily.
KOKKOS_FORCEINLINE_FUNCTION Term bond_order(const Parameters& p, double zeta) {
  if (p.beta * zeta <= 0) return {1, 0};
  const double log_power = p.n * math::log(p.beta * zeta);
  const bool above_one = log_power > 0;
  const double lesser = math::exp(above_one ? -log_power : log_power);
  const double log_sum = math::log1p(lesser) + (above_one ? log_power : 0);
  const double value = math::exp(-0.5 * log_sum / p.n);
  return {value, -0.5 * value * (above_one ? 1 : lesser) / ((1 + lesser) * zeta)};
}

}  // namespace lockstep::kernels::tersoff
