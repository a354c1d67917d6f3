#include <gmock/gmock.h>
#include <sys/stat.h>

#include <charconv>
#include <random>
#include <sagitta/io/event.hpp>
#include <sagitta/io/output_file.hpp>
#include <sagitta/io/table_reader.hpp>
#include <thread>

#include "support/command.hpp"
#include "support/files.hpp"

namespace sagitta::io {
namespace {

namespace fs = std::filesystem;
using test::error_of;
using test::Folder;
using testing::ElementsAre;
using testing::HasSubstr;
using Rows = std::vector<std::pair<int, double>>;

Rows rows_of(const std::string& text) {
  const Folder folder;
  TableReader table("f", read_text(folder.write("f", text)), {"hit_id", "x"});
  Rows rows;
  while (table.next()) rows.emplace_back(table.get<int>(0), table.get<double>(1));
  return rows;
}

void save(const std::string& path, const std::string& text) {
  OutputFile file = Outputs({}).open(path);
  file.write(text);
  commit({&file});
}

TEST(TableReader, ReadsFilesAsPeopleSaveThem) {
  for (const char* text : {
           "hit_id,x\n1,2.5\n3,-4\n",
           "hit_id,x\n1,2.5\n3,-4",
           "hit_id,x\r\n1,2.5\r\n3,-4\r\n",
           "hit_id,x\r1,2.5\r3,-4\r",
           "\xEF\xBB\xBFhit_id,x\n1,2.5\n3,-4\n",
           "Hit ID,X\n1,2.5\n3,-4\n",
           "hit_id;x\n1;2.5\n3;-4\n",
           "sep=;\nhit_id;x\n1;2.5\n3;-4\n",
           "\thit_id\tx\n\t1\t2.5\n\t\"3\"\t-4\n",
           "hit_id|x\n1|2.5\n3|-4\n",
           "  hit_id    x\n  1  2.5\n  3 \t-4 \n",
           "\"hit_id\"  \"x\"\n1 2.5\n3 -4\n",
           "# hit_id x\n1 2.5\n# a remark, in the middle\n3 -4\n",
           " hit_id , x \n 1 , 2.5\n3, -4 \n",
           "\"hit_id\",\"x\"\n\"1\", \"2.5\"\n\"3\",\"-4\"\n",
           "\n\nhit_id,x\n\n1,2.5\n,\n  \n3,-4\n\n",
           "Run 7, x in mm, \"final\n\nhit_id,x\n1,2.5\n3,-4\n",
           "x,note,hit_id\n2.5,\"a,\"\"b\"\"\n\nc\",1\n-4,,3\n",
           ",hit_id,x,,\n0,1,2.5,,\n1,3,-4\n",
           "hit_id,x\n+1,+25e-1\n3.0,-4.\n",
       }) {
    EXPECT_EQ(rows_of(text), (Rows{{1, 2.5}, {3, -4}})) << text;
  }
  EXPECT_EQ(rows_of("hit_id,x\n"), Rows{});
}

TEST(TableReader, RefusesWithCauseAndLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "f:1: the file is empty"},
      {"1,2\n", "f:1: found no header row with the columns hit_id, x"},
      {"title\nhit_id,y\n1,2\n", "f:2: the header has no column x"},
      {"hit_id,x,X\n1,2,3\n", "f:1: the header has the column x more than once"},
      {"1,2\nhit_id,x\n3,4\n", "f:1: a row of data stands above the header on line 2"},
      {"hit_id,x,y\n1,2,3\n\n4,5", "f:4: the row has 2 fields but the header has 3; is it cut"},
      {"hit_id,x\n1,2,5\n", "f:2: the row has 3 fields but the header has 2"},
      {"hit_id;x\n1;2,5\n", "f:2: x is '2,5', which has a comma"},
      {"hit_id,x\r\n1,\r\n", "f:2: x is empty"},
      {"hit_id,x\r1,2\r2,nan\r", "f:3: x is 'nan', which is not finite"},
      {"hit_id,x\n1,1e999\n", "f:2: x is '1e999', which is not finite"},
      {"hit_id,x\n1,2 mm\n", "f:2: x is '2 mm', which is not a number"},
      {"hit_id,x\n#N/A,2\n", "f:2: hit_id is '#N/A', which is not a number"},
      {"hit_id,x\n1.5,2\n", "f:2: hit_id is '1.5', which is not a whole number"},
      {"hit_id,x\n2147483648,2\n", "f:2: hit_id is '2147483648', which is not a whole number"},
      {"hit_id,x\n1,\"2\n3,4\n", "f:2: a quote is misplaced or never closed"},
      {"hit_id,x,n\n1,2,\"a\nb\"\n3,?,c\n", "f:4: x is '?'"},
      {std::string("\xFF\xFEh\0i\0", 6), "f:1: holds a zero byte, so it is binary or UTF-16"},
      {"hit_id,x\n" + std::string(max_row_bytes + 1, ','), "f:2: the row is longer than the limit"},
  };
  for (const auto& entry : cases) {
    EXPECT_THAT(error_of([&] { rows_of(entry.first); }), HasSubstr(entry.second));
  }
}

TEST(TableReader, RandomDamageGivesRowsOrAFileError) {
  const std::string clean = "title\nhit_id,x,note\n1,2.5,\"a,b\"\r\n3,-4,c\n";
  const std::string_view alphabet = ",;\t \"\r\n#.-1x";
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text = clean.substr(0, clean.size() - random() % 4);
    for (int i = 0; i < 2; ++i) text[random() % text.size()] = alphabet[random() % alphabet.size()];
    try {
      TableReader table("f", text, {"hit_id", "x"});
      while (table.next()) EXPECT_TRUE(std::isfinite(table.get<double>(1)));
    } catch (const FileError& error) {
      EXPECT_THAT(error.what(), testing::ContainsRegex("^f:[1-7]: "));
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, 5000);
}

TEST(TableReader, WrittenNumbersReadBackExactly) {
  const Folder folder;
  std::mt19937_64 random(2);
  std::vector<std::pair<std::uint64_t, float>> rows(30'000);
  OutputFile file = Outputs({}).open(folder.path("t.csv.gz"));
  file.write("id,x\n");
  for (auto& row : rows) {
    row.first = random();
    row.second = std::ldexp(static_cast<float>(static_cast<int>(random())),
                            static_cast<int>(random() % 200) - 120);
    file.write_row(row.first, row.second);
  }
  commit({&file});

  TableReader table(folder.path("t.csv.gz"), {"id", "x"});
  for (const auto& row : rows) {
    ASSERT_TRUE(table.next());
    ASSERT_EQ(std::pair(table.get<std::uint64_t>(0), table.get<float>(1)), row);
  }
  EXPECT_FALSE(table.next());
}

template <class T>
void expect_number_of_from_chars(const std::string& text) {
  T expected{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), expected);
  const std::optional<T> parsed = parse_number<T>(text);
  ASSERT_EQ(parsed.has_value(), error == std::errc() && end == text.data() + text.size()) << text;
  if (!parsed) return;
  ASSERT_EQ(*parsed, expected) << text;
  ASSERT_EQ(std::signbit(*parsed), std::signbit(expected)) << text;
}

TEST(ParseNumber, AgreesWithTheStandardLibrary) {
  std::mt19937 random(3);
  const auto digits = [&](std::size_t count) {
    std::string text(count, '0');
    for (char& c : text) c = static_cast<char>('0' + random() % 10);
    return text;
  };
  const std::string_view strays = "/:.-, *\x10\xB5\xFF";
  for (int trial = 0; trial < 200'000 && !HasFailure(); ++trial) {
    std::string whole = trial % 2 == 0 ? "-" : "";
    whole += digits(random() % 21);
    std::string real = whole.substr(0, random() % 10) + "." + digits(random() % 11);
    if (trial % 5 == 0) {
      real[random() % real.size()] = strays[random() % strays.size()];
      whole.insert(random() % (whole.size() + 1), 1, "/:-\xB5"[random() % 4]);
    }
    expect_number_of_from_chars<float>(real);
    expect_number_of_from_chars<double>(real);
    expect_number_of_from_chars<int>(whole);
    expect_number_of_from_chars<std::int64_t>(whole);
    expect_number_of_from_chars<std::uint64_t>(whole);
  }
  // Zero, and values at and beside the middle between two floats.
  for (const char* text : {"-0.0000", "1048576.0625", "1048576.1875", "1048576.06250001",
                           "1048576.18749999", "8388608.5", "8388609.50000001"}) {
    expect_number_of_from_chars<float>(text);
  }
}

TEST(Lines, EndAtAnyMixOfEndings) {
  std::mt19937 random(4);
  std::vector<std::string> expected(3000);
  std::string text;
  for (std::string& line : expected) {
    line.assign(1 + random() % (random() % 50 == 0 ? 9000 : 40), 'a');
    text += line + (random() % 100 < 97 ? "\n" : random() % 2 == 0 ? "\r" : "\r\n");
  }
  std::vector<std::string> found;
  for (Lines lines(text); lines.next();) found.emplace_back(lines.text());
  EXPECT_EQ(found, expected);
}

TEST(ReadTracks, MatchesIdsOfAnySpreadInAnyOrder) {
  const Folder folder;
  constexpr std::int64_t count = 5000;
  for (const std::int64_t step : {std::int64_t{1}, std::int64_t{1} << 36, INT64_MAX / count * 2}) {
    const auto id = [&](std::int64_t row) { return (row - count / 2) * step; };
    Truth truth;
    std::vector<std::int64_t> expected;
    std::string text = "hit_id,track_id\n";
    for (std::int64_t row = 0; row < count; ++row) {
      truth.hits.push_back({.hit_id = id(row)});
      expected.push_back(row + 1);
      const std::int64_t other = row * 7 % count;
      text += std::to_string(id(other)) + "," + std::to_string(other + 1) + "\n";
    }
    EXPECT_EQ(read_tracks(folder.write("t", text), truth), expected);
    const auto problem_with = [&](std::int64_t extra) {
      return error_of(
          [&] { read_tracks(folder.write("t", text + std::to_string(extra) + ",1\n"), truth); });
    };
    EXPECT_THAT(problem_with(id(7)), testing::EndsWith("is repeated from line 3"));
    EXPECT_THAT(problem_with(id(0) - 1), HasSubstr("is not in the truth"));
    EXPECT_THAT(problem_with(id(count - 1) + 1), HasSubstr("is not in the truth"));
  }
}

TEST(OutputFile, CompressesWhatGzipReadsAndReadsWhatGzipWrites) {
  const Folder folder;
  std::mt19937 random(5);
  std::string text;
  while (text.size() < 3'000'000) (text += std::to_string(random())) += '\n';
  save(folder.path("ours.gz"), text);
  save(folder.path("empty.gz"), "");
  ASSERT_EQ(test::run_in(folder,
                         "gzip -dc ours.gz empty.gz > plain && gzip -1 < plain > one.gz && "
                         "echo end | gzip | cat one.gz - > two.gz")
                .status,
            0);
  for (const char* name : {"plain", "ours.gz", "one.gz"}) {
    EXPECT_TRUE(read_text(folder.path(name)) == text) << name;
  }
  EXPECT_TRUE(read_text(folder.path("two.gz")) == text + "end\n");
  EXPECT_EQ(read_text(folder.path("empty.gz")), "");
  EXPECT_THAT(error_of([&] { read_text(folder.path("ours.gz"), 2'000'000); }),
              HasSubstr("longer than the limit"));
}

TEST(ReadText, RefusesBrokenGzipFoldersAndTooMuchText) {
  const Folder folder;
  save(folder.path("a.gz"), std::string(5000, 'a') + "\nb\n");
  std::string zipped = folder.read("a.gz");
  const auto problem = [](const std::string& path, std::size_t limit = max_file_bytes) {
    return error_of([&] { read_text(path, limit); });
  };
  EXPECT_THAT(problem(folder.write("cut", zipped.substr(0, zipped.size() - 4))),
              HasSubstr("cut:3: the gzip data is cut short"));
  zipped[zipped.size() - 6] ^= 1;
  EXPECT_THAT(problem(folder.write("bad", zipped)), HasSubstr("the gzip data is damaged"));
  save(folder.path("zero.gz"), std::string("a\n\0", 3));
  EXPECT_THAT(problem(folder.path("zero.gz")), HasSubstr("zero.gz:2: holds a zero byte"));
  EXPECT_THAT(problem(folder.path()), HasSubstr("Is a directory"));
  EXPECT_THAT(problem(folder.path("a.gz"), 1000), HasSubstr("longer than the limit of 1000 bytes"));
  fs::resize_file(folder.write("huge", ""), max_file_bytes + 1);
  EXPECT_THAT(problem(folder.path("huge")), HasSubstr("longer than the limit"));
}

TEST(OutputFile, KeepsTheEarlierFileUntilCommitted) {
  const Folder folder;
  const std::string path = folder.write("out", "old");
  const std::string text(1 << 20, 'n');
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  Outputs({}).open(path).write(text);
  EXPECT_EQ(folder.read("out"), "old");
  EXPECT_THAT(folder.names(), ElementsAre("out"));

  save(path, text);
  EXPECT_EQ(folder.read("out"), text);
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_THAT(folder.names(), ElementsAre("out"));
}

TEST(OutputFile, OneFailureKeepsEveryFileOfTheSet) {
  const Folder folder;
  fs::create_directory(folder.path("gone"));
  Outputs outputs({});
  OutputFile first = outputs.open(folder.write("out", "old"));
  OutputFile second = outputs.open(folder.path("gone/out"));
  first.write("new");
  fs::remove(folder.path("gone"));
  EXPECT_THAT(error_of([&] { commit({&first, &second}); }), HasSubstr("gone/out: cannot write"));
  EXPECT_EQ(folder.read("out"), "old");
}

TEST(OutputFile, WritesThroughLinksAndPipes) {
  const Folder folder;
  fs::create_symlink("target", folder.path("link"));
  for (const char* text : {"made", "replaced"}) {
    save(folder.path("link"), text);
    EXPECT_TRUE(fs::is_symlink(folder.path("link")));
    EXPECT_EQ(folder.read("target"), text);
  }

  ASSERT_EQ(mkfifo(folder.path("pipe").c_str(), 0600), 0);
  std::thread writer([&] { save(folder.path("pipe"), "piped"); });
  EXPECT_EQ(read_text(folder.path("pipe")), "piped");
  writer.join();
  EXPECT_TRUE(fs::is_fifo(folder.path("pipe")));
}

TEST(OutputFile, BadPathsFailOnOpening) {
  const Folder folder;
  Outputs outputs({folder.write("in", "input")});
  fs::create_symlink("in", folder.path("soft"));
  fs::create_hard_link(folder.path("in"), folder.path("hard"));
  fs::create_symlink("loop", folder.path("loop"));
  const auto problem = [&](const std::string& name) {
    return error_of([&] { (void)outputs.open(folder.path(name)); });
  };
  for (const char* name : {"in", "./in", "soft", "hard"}) {
    EXPECT_THAT(problem(name), HasSubstr("would overwrite the input"));
  }
  EXPECT_THAT(problem("no/out"), HasSubstr("cannot write: No such file or directory"));
  EXPECT_THAT(problem("in/out"), HasSubstr("cannot write: Not a directory"));
  EXPECT_THAT(problem(""), HasSubstr("cannot write: Is a directory"));
  EXPECT_THAT(problem("loop"), HasSubstr("cannot write: Too many levels"));
  EXPECT_EQ(problem("out"), "no error");
  EXPECT_THAT(problem("./out"), HasSubstr("two outputs"));
}

}  // namespace
}  // namespace sagitta::io
