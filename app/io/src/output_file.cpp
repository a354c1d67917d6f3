#include <sys/stat.h>
#define ZLIB_CONST
#include <zlib.h>

#include <new>
#include <sagitta/io/output_file.hpp>
#include <sagitta/io/text_file.hpp>

#include "sink.hpp"

namespace sagitta::io {
namespace {

/// A file of several members reads as their texts in a row.
std::string gzip_member(std::string_view text) {
  constexpr int with_gzip_header = 16;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + with_gzip_header, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> guard(&stream, deflateEnd);
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(text.data());
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);  // cannot fail within the bound
  packed.resize(stream.total_out);
  return packed;
}

}  // namespace

OutputFile::OutputFile(std::unique_ptr<Sink> sink, bool compressed)
    : sink_(std::move(sink)), compressed_(compressed), buffer_(new char[buffer_bytes]) {}

OutputFile::OutputFile(OutputFile&& other) noexcept = default;

OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view text) {
  while (!text.empty()) {
    if (used_ == buffer_bytes) flush();
    const std::size_t taken = text.copy(buffer_.get() + used_, buffer_bytes - used_);
    used_ += taken;
    text.remove_prefix(taken);
  }
}

void OutputFile::flush() {
  const std::string_view text(buffer_.get(), std::exchange(used_, 0));
  if (compressed_) return sink_->write(gzip_member(text));
  sink_->write(text);
}

void commit(std::vector<OutputFile*> files) {
  std::erase(files, nullptr);
  for (OutputFile* file : files) {
    file->flush();
    file->sink_->finish();
  }
  for (OutputFile* file : files) file->sink_->put_in_place();
}

Outputs::Outputs(const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    if (struct stat status{}; stat(input.c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
      inputs_[{status.st_dev, status.st_ino}] = input;
    }
  }
}

OutputFile Outputs::open(const std::string& path) {
  auto sink = std::make_unique<Sink>(path);
  const std::filesystem::path& target = sink->target();
  if (struct stat status{}; stat(target.c_str(), &status) == 0) {
    if (const auto input = inputs_.find({status.st_dev, status.st_ino}); input != inputs_.end()) {
      throw FileError(path, "writing it would overwrite the input " + input->second);
    }
  }
  std::shared_ptr<HiddenNames>& names = hidden_names_[target.parent_path()];
  if (!names) names = std::make_shared<HiddenNames>(target.parent_path());
  sink->prepare(names);
  if (sink->is_replaced_whole() && !targets_.insert(target).second) {
    throw FileError(path, "two outputs would go to this one file");
  }
  return {std::move(sink), lower_case(path).ends_with(".gz")};
}

}  // namespace sagitta::io
