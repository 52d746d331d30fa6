#pragma once

#include <string>
#include <vector>

#include "model/explanation.hpp"
#include "report/document.hpp"

namespace lockstep::report {

/// Gives a sentence for each of the two largest causes, to follow "Likely cause: ".
std::vector<std::string> cause_sentences(const Explanation& explanation);

/// Gives what is to be said where a profile found no cause, or nothing if it found one, or there is
/// none.
std::string without_cause(const Explanation& explanation);

/// Says where a debugger or another profiler finds them. Nothing is added for a command.
void add_executables(Section& section, const std::string& before, const std::string& after);

/// Gives the causes with a chart, the counts, the time by label and by function, and the machine
/// code. `subject` names the case.
Section causes_section(const std::string& subject, const Explanation& explanation);

}  // namespace lockstep::report
