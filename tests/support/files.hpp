#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sagitta/error.hpp>
#include <set>
#include <sstream>
#include <string>

namespace sagitta::test {

/// A new folder, which goes with its contents when the test ends.
class Folder {
 public:
  Folder() : path_(testing::TempDir() + "sagitta-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw Error("cannot make " + path_);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path_); }

  [[nodiscard]] std::string path(const std::string& name = "") const { return path_ + "/" + name; }

  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& text) const {
    std::ofstream(path(name), std::ios::binary) << text;
    return path(name);
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(path(name), std::ios::binary).rdbuf();
    return text.str();
  }

  [[nodiscard]] std::set<std::string> names(const std::string& subfolder = "") const {
    std::set<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(path(subfolder))) {
      found.insert(entry.path().filename());
    }
    return found;
  }

 private:
  std::string path_;
};

/// The message of the Error that `call` throws.
template <class Call>
std::string error_of(Call call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace sagitta::test
