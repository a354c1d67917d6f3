#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "hidden_names.hpp"

namespace sagitta::io {

/// Where the bytes of one output go. A regular file is drafted without a name where the file system
/// allows that, so that it vanishes with the process, and else under a hidden one.
class Sink {
 public:
  /// Throws a FileError if `path` is empty or its links lead nowhere. It opens nothing yet.
  explicit Sink(std::string path);
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  ~Sink() { discard(); }

  /// With links followed.
  [[nodiscard]] const std::filesystem::path& target() const { return target_; }
  /// False for a pipe, a device or an open descriptor, which are written directly.
  [[nodiscard]] bool is_replaced_whole() const;

  /// Throws a FileError if writing would fail at once. `names` is for the target's folder.
  void prepare(std::shared_ptr<HiddenNames> names);
  void write(std::string_view bytes);
  /// Throws for a failure that the file system has held back so far.
  void finish();
  void put_in_place();

 private:
  [[noreturn]] void fail() const;
  void open();
  void open_draft();
  [[nodiscard]] bool link_as(const std::string& name) const;
  void discard();

  std::string path_;  // as the user wrote it
  std::filesystem::path target_;
  std::shared_ptr<HiddenNames> names_;
  int descriptor_ = -1;
  bool is_draft_ = false;
  std::string hidden_name_;  // empty while the draft has none
};

}  // namespace sagitta::io
