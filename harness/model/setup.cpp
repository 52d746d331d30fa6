#include "model/setup.hpp"

#include <map>

namespace lockstep {
namespace {

const std::map<std::string, std::string Setup::*>& fields() {
  static const std::map<std::string, std::string Setup::*> all = {
      {"project", &Setup::project},    {"worker", &Setup::worker},
      {"command", &Setup::command},    {"kokkos", &Setup::kokkos},
      {"preset", &Setup::preset},      {"compiler", &Setup::compiler},
      {"modules", &Setup::modules},    {"launch", &Setup::launch},
      {"launcher", &Setup::launcher},  {"container", &Setup::container},
      {"libraries", &Setup::libraries}};
  return all;
}

}  // namespace

void Setup::set(const std::string& key, const std::string& value) {
  const std::string variable = key.substr(key.find('.') + 1);
  if (key.starts_with("env.")) {
    env[variable] = value;
  } else if (key.starts_with("cmake.")) {
    cmake[variable] = value;
    if (value.empty()) cmake.erase(variable);
  } else {
    this->*fields().at(key) = value;
  }
}

Properties Setup::values() const {
  Properties all;
  for (const auto& [key, field] : fields()) {
    if (!(this->*field).empty()) all[key] = this->*field;
  }
  for (const auto& [variable, value] : env) all["env." + variable] = value;
  for (const auto& [variable, value] : cmake) all["cmake." + variable] = value;
  return all;
}

std::vector<std::string> setup_keys() {
  std::vector<std::string> keys;
  for (const auto& field : fields()) keys.push_back(field.first);
  return keys;
}

bool is_build_key(const std::string& key) {
  return key == "kokkos" || key == "preset" || key == "compiler" || key.starts_with("cmake.");
}

}  // namespace lockstep
