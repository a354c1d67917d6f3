#pragma once

// Outputs that appear whole or not at all.
//
//     Outputs outputs({input_path});
//     OutputFile file = outputs.open(output_path);  // before the work, so a bad path fails early
//     file.write("i,j\n");
//     file.write_row(1, 2);
//     commit({&file});

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sagitta::io {

class HiddenNames;
class Sink;

/// Text on its way to a path. A regular file keeps its earlier contents until `commit`, and
/// a kill leaves no draft; a pipe, a device or "-" (standard output) is written directly.
/// A name that ends in .gz is compressed. Every failure is a FileError.
class OutputFile {
 public:
  OutputFile(OutputFile&& other) noexcept;
  ~OutputFile();

  void write(std::string_view text);

  /// Writes numbers as one line of CSV, each in the fewest digits that read back the same.
  template <class... Numbers>
  void write_row(Numbers... numbers) {
    constexpr std::size_t widest = 32;
    static_assert(sizeof...(numbers) * widest <= buffer_bytes);
    if (used_ + sizeof...(numbers) * widest > buffer_bytes) flush();
    char* at = buffer_.get() + used_;
    ((at = std::to_chars(at, at + widest, numbers).ptr, *at++ = ','), ...);
    at[-1] = '\n';
    used_ = at - buffer_.get();
  }

 private:
  friend class Outputs;
  friend void commit(std::vector<OutputFile*> files);
  static constexpr std::size_t buffer_bytes = std::size_t{1} << 18;

  OutputFile(std::unique_ptr<Sink> sink, bool compressed);
  void flush();

  std::unique_ptr<Sink> sink_;
  bool compressed_;
  std::unique_ptr<char[]> buffer_;
  std::size_t used_ = 0;
};

/// Finishes all the files and only then puts each in its place. Null entries are skipped.
void commit(std::vector<OutputFile*> files);

/// Opens the outputs of one command.
class Outputs {
 public:
  /// `inputs` are the paths that the command reads; those that do not exist are ignored.
  explicit Outputs(const std::vector<std::string>& inputs);

  /// Throws a FileError if `path` cannot be written, is an input or was opened before.
  [[nodiscard]] OutputFile open(const std::string& path);

 private:
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::string> inputs_;  // by device and inode
  std::set<std::string> targets_;
  std::map<std::string, std::shared_ptr<HiddenNames>> hidden_names_;  // by folder
};

}  // namespace sagitta::io
