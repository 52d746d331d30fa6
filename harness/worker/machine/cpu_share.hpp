#pragma once

namespace lockstep {

/// The part of a CPU that a busy thread gets now, with one on each CPU that this process may use: 1
/// on an idle machine. It takes a third of a second.
double available_cpu_share();

}  // namespace lockstep
