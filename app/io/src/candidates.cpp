#include <sagitta/io/candidates.hpp>
#include <sagitta/io/text_file.hpp>

namespace sagitta::io {
namespace {

template <class T>
T number_in(const std::string& path, const Lines& lines, const std::string& name,
            std::string_view word) {
  if (const auto value = parse_number<T>(word)) return *value;
  const bool other_separator = word.find_first_of(",;|") != std::string_view::npos;
  throw FileError(path, lines.number(),
                  name + " " +
                      (other_separator ? "is " + quote(word) +
                                             "; separate numbers by spaces or tabs alone, and "
                                             "write them with a decimal point and no grouping"
                                       : number_problem<T>(word)));
}

}  // namespace

CandidateList read_candidates(const std::string& path, const std::string& quality_name) {
  const std::string text = read_text(path);
  const std::string id_name = "measurement id";
  CandidateList list;
  std::vector<std::string_view> words;
  for (Lines lines(text); lines.next();) {
    split_words(lines.text(), words);
    if (words.empty() || words[0].starts_with('#')) continue;
    const auto quality = number_in<float>(path, lines, quality_name, words[0]);
    for (std::size_t i = 1; i < words.size(); ++i) {
      list.ids.push_back(number_in<std::uint64_t>(path, lines, id_name, words[i]));
    }
    list.end_candidate(quality);
  }
  return list;
}

}  // namespace sagitta::io
