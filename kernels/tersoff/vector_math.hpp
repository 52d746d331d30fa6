#pragma once

/// Functions of many numbers at once, on the host. Where the CPU has AVX2 they use glibc's vector
/// routines, which are several times as fast as the plain ones and within 4 ulp of them.
namespace lockstep::kernels::tersoff {

void exp_in_place(double* values, int count);
void log_in_place(double* values, int count);

}  // namespace lockstep::kernels::tersoff
