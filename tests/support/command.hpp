#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "support/files.hpp"

namespace sagitta::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs a shell script in `folder`, where `sagitta` is the command that lies beside these tests.
inline Outcome run_in(const Folder& folder, const std::string& script) {
  const Folder streams;
  const std::string binaries = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::string line = "cd '" + folder.path() + "' && PATH='" + binaries + "':$PATH && (" +
                           script + ") >'" + streams.path("out") + "' 2>'" + streams.path("err") +
                           "'";
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, streams.read("out"), streams.read("err")};
}

}  // namespace sagitta::test
