#pragma once

#include <string>

namespace lockstep::test {

/// Gives the bytes to a reader, and uses what it makes of them as Lockstep would. A refusal is
/// fine; anything else that is thrown is a fault.
///
/// `reader` is results, regex, plan, tersoff, baseline, bisect, run, rules or report.
void feed(const std::string& reader, const std::string& bytes);

}  // namespace lockstep::test
