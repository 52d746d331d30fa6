#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/build_record.hpp"

namespace lockstep {

std::string build_to_json(const BuildRecord& record);

/// Nothing if the text is damaged or too new. The build is then simply made again.
std::optional<BuildRecord> build_from_json(const std::string& text);

}  // namespace lockstep
