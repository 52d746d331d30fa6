#pragma once

#include <cmath>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

/// This file holds what Lockstep's JSON formats share. Each type has one `map_fields`, which serves
/// for writing it and for reading it.
namespace lockstep {

using Json = nlohmann::ordered_json;

Json new_document(const std::string& format, int version);

/// Gives the text less the known secrets, and in valid UTF-8.
std::string to_text(Json json, int indent = 2);

/// This is thrown while reading. It names the place, as in "/cases/3/name is missing".
class JsonFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// This is one JSON value that is being written or read.
class JsonMapping {
 public:
  /// `lenient` leaves a member alone whose field is missing or null, as old answers lack the later
  /// ones.
  enum class Mode { write, strict, lenient };

  JsonMapping(Json& json, Mode mode, std::string path = "")
      : json_(json), mode_(mode), key_(std::move(path)) {}

  bool is_reading() const { return mode_ != Mode::write; }
  bool has(const char* name) const { return json_.contains(name) && !json_.at(name).is_null(); }

  template <class T>
  void operator()(const std::string& name, T& member) {
    within(name, [&](JsonMapping& field) { field.map(member); });
  }

  /// For a field that is no member: writes `value`, or returns what is read in its place.
  template <class T>
  T exchange(const std::string& name, T value) {
    (*this)(name, value);
    return value;
  }

  /// Maps a field that follows from the others, and is never read.
  template <class Compute>
  void derived(const std::string& name, const Compute& compute) {
    if (!is_reading()) exchange(name, compute());
  }

  /// Maps a field that holds a whole number, 0 or more, or perhaps null.
  template <class T>
  void count(const std::string& name, T& member) {
    within(name, [&](JsonMapping& field) {
      field.require(!field.json_.is_number() || field.json_ >= 0, not_a_count);
      field.map(member);
    });
  }

  /// Maps a field with `map_field(mapping)`.
  template <class Map>
  void within(const std::string& name, const Map& map_field) {
    if (is_reading()) {
      require(json_.is_object(), wrong_type);
      if (mode_ == Mode::lenient && !has(name.c_str())) return;
      if (!json_.contains(name)) throw JsonFault(path() + "/" + name + " is missing");
    }
    JsonMapping field(json_[name], *this, name);
    map_field(field);
  }

  /// Maps each element of a list with `map_element(mapping, element)`.
  template <class T, class Map>
  void list(const std::string& name, std::vector<T>& elements, const Map& map_element) {
    within(name, [&](JsonMapping& field) { field.map_list(elements, map_element); });
  }

  template <class T>
  void map(std::vector<T>& elements) {
    map_list(elements, [](JsonMapping& io, T& element) { io.map(element); });
  }

  template <class T>
  void map(std::optional<T>& value) {
    if (is_reading() && !json_.is_null()) value.emplace();
    if (value) map(*value);
  }

  template <class T>
  void map(std::map<std::string, T>& values) {
    if (!is_reading()) json_ = values;
    require(json_.is_object(), wrong_type);
    if (!is_reading()) return;
    for (const auto& field : json_.items())
      JsonMapping(field.value(), *this, field.key()).map(values[field.key()]);
  }

  template <class T>
  void map(T& value) {
    if constexpr (std::is_enum_v<T>) {
      map_enum(value);
    } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
      is_reading() ? read_scalar(value) : void(json_ = value);
    } else {
      map_fields(*this, value);
    }
  }

  void require(bool holds, const char* fault) const {
    if (!holds) throw JsonFault(path() + " " + fault);
  }

 private:
  static constexpr const char* wrong_type = "has the wrong type";
  static constexpr const char* not_a_count = "must be a whole number, 0 or more";

  JsonMapping(Json& json, const JsonMapping& parent, std::string key)
      : json_(json), mode_(parent.mode_), parent_(&parent), key_(std::move(key)) {}

  std::string path() const { return parent_ == nullptr ? key_ : parent_->path() + "/" + key_; }

  template <class T, class Map>
  void map_list(std::vector<T>& elements, const Map& map_element) {
    if (!is_reading()) json_ = Json::array_t(elements.size());
    require(json_.is_array(), wrong_type);
    elements.resize(json_.size());
    for (std::size_t i = 0; i < elements.size(); ++i) {
      JsonMapping element(json_[i], *this, std::to_string(i));
      map_element(element, elements[i]);
    }
  }

  /// By its to_string, which throws past the last value.
  template <class T>
  void map_enum(T& value) {
    std::string word(to_string(value));
    map(word);
    try {
      for (int i = 0; to_string(value) != word; ++i) value = static_cast<T>(i);
    } catch (const std::out_of_range&) {
      require(false, "is unknown");
    }
  }

  template <class T>
  void read_scalar(T& value) const {
    if constexpr (std::is_same_v<T, std::string>) {
      require(json_.is_string(), wrong_type);
    } else {
      require(std::is_same_v<T, bool> ? json_.is_boolean() : json_.is_number(), wrong_type);
    }
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      const auto number = json_.get<double>();
      require(number == std::floor(number) &&
                  number >= static_cast<double>(std::numeric_limits<T>::min()) &&
                  number < static_cast<double>(std::numeric_limits<T>::max()),
              not_a_count);
    }
    value = json_.get<T>();
  }

  Json& json_;
  Mode mode_;
  const JsonMapping* parent_ = nullptr;
  std::string key_;
};

template <class T>
Json to_json(T value) {
  Json json;
  JsonMapping(json, JsonMapping::Mode::write).map(value);
  return json;
}

}  // namespace lockstep
