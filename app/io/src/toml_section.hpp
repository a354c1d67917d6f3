#pragma once

#include <toml++/toml.h>

#include <cmath>
#include <limits>
#include <sagitta/detector.hpp>
#include <sagitta/io/text_file.hpp>
#include <set>
#include <string>
#include <vector>

namespace sagitta::io {

/// One table of a TOML file. Every problem becomes a FileError with the key and its line.
class Section {
 public:
  Section(const toml::table& table, std::string name, const std::string& path)
      : table_(table), name_(std::move(name)), path_(path) {}

  [[noreturn]] void fail(const toml::node& at, std::string_view key,
                         const std::string& problem) const {
    const std::string full = name_.empty() ? std::string(key) : name_ + "." + std::string(key);
    throw FileError(path_, std::max<std::int64_t>(at.source().begin.line, 1), full + " " + problem);
  }

  /// At the key's line, or the table's if it is absent.
  [[noreturn]] void fail(std::string_view key, const std::string& problem) const {
    const toml::node* node = table_.get(key);
    fail(node ? *node : table_, key, problem);
  }

  /// Null if the key is absent.
  const toml::node* find(std::string_view key) {
    known_.emplace(key);
    return table_.get(key);
  }

  const toml::node& require(std::string_view key) {
    const toml::node* node = find(key);
    if (!node) fail(key, "is missing");
    return *node;
  }

  template <class T>
  [[nodiscard]] T value_of(const toml::node& node, std::string_view key) const {
    if constexpr (std::is_same_v<T, std::string>) {
      if (!node.is_string()) fail(node, key, "must be text in quotes");
      return node.as_string()->get();
    } else if constexpr (std::is_same_v<T, bool>) {
      if (!node.is_boolean()) fail(node, key, "must be true or false");
      return node.as_boolean()->get();
    } else {
      if (!node.is_number()) fail(node, key, "must be a number");
      return narrowed<T>(node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                           : node.as_floating_point()->get(),
                         node, key);
    }
  }

  template <class T>
  [[nodiscard]] T narrowed(double number, const toml::node& node, std::string_view key) const {
    if (!(std::abs(number) <= std::numeric_limits<T>::max()))
      fail(node, key, "is too large or not finite");
    if (std::is_integral_v<T> && number != std::floor(number))
      fail(node, key, "must be a whole number");
    return static_cast<T>(number);
  }

  template <class T>
  T get(std::string_view key) {
    return value_of<T>(require(key), key);
  }

  /// Leaves `value` as it is if the key is absent.
  template <class T>
  void read(std::string_view key, T& value) {
    if (const toml::node* node = find(key)) value = value_of<T>(*node, key);
  }

  [[nodiscard]] const toml::array& list_of(const toml::node& node, std::string_view key) const {
    if (!node.is_array()) fail(node, key, "must be a list in brackets");
    return *node.as_array();
  }

  template <class T>
  [[nodiscard]] std::vector<T> values_of(const toml::node& node, std::string_view key) const {
    std::vector<T> values;
    for (const toml::node& element : list_of(node, key))
      values.push_back(value_of<T>(element, key));
    return values;
  }

  [[nodiscard]] Section section_of(const toml::node& node, std::string_view key) const {
    if (!node.is_table()) fail(node, key, "must be a table");
    return {*node.as_table(), name_.empty() ? std::string(key) : name_ + "." + std::string(key),
            path_};
  }

  /// The tables written as [[key]].
  std::vector<Section> sections(std::string_view key) {
    std::vector<Section> found;
    const toml::node* node = find(key);
    if (!node) return found;
    if (!node->is_array()) fail(key, "must be written as [[" + std::string(key) + "]]");
    for (const toml::node& element : *node->as_array()) found.push_back(section_of(element, key));
    return found;
  }

  /// Refuses any key that was not asked for, since it is likely a misspelling.
  void finish() const {
    for (const auto& [key, node] : table_) {
      if (known_.contains(key.str())) continue;
      std::string choices;
      for (const std::string& known : known_) choices += (choices.empty() ? "" : ", ") + known;
      fail(node, quote(key.str()), "is not a known key; here they are " + choices);
    }
  }

  /// Finishes, and then gives any SettingError from `check` its line.
  template <class Check>
  void finish(Check check) const {
    finish();
    try {
      check();
    } catch (const SettingError& error) {
      fail(error.key(), error.problem());
    }
  }

  [[nodiscard]] const toml::table& table() const { return table_; }

 private:
  const toml::table& table_;
  std::string name_;
  const std::string& path_;
  std::set<std::string, std::less<>> known_;
};

}  // namespace sagitta::io
