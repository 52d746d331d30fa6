#pragma once

#include <string>
#include <vector>

#include "base/process/console.hpp"
#include "model/answer.hpp"
#include "report/document.hpp"

/// This file leads from a command's answer to its reports.
namespace lockstep {

/// Fills in the verdict and the headline.
void conclude(Answer& answer);

std::string terminal_report(const Answer& answer, const Terminal& terminal);

/// Notes as a terminal shows them, for a command that prints no report.
std::string note_lines(const Notes& notes);

report::Document document_of(const Answer& answer);

/// Reads what --json wrote. Throws an Error unless a document can be made of it.
Answer read_saved_answer(const std::string& text, const std::string& file_name);

struct ReportFormat {
  std::string name;  ///< This is the name of its flag.
  std::string help;
  std::string (*render)(const report::Document& document);
  bool is_printed = false;  ///< Its flag takes no file.
};

const std::vector<ReportFormat>& report_formats();

}  // namespace lockstep
