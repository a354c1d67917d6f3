// Seeded mutations of good files. Each must give a result or a FileError that names the file;
// ci/sanitize looks for anything worse.

#include <gmock/gmock.h>

#include <functional>
#include <random>
#include <sagitta/io/builtin_detectors.hpp>
#include <sagitta/io/candidates.hpp>
#include <sagitta/io/detector_file.hpp>
#include <sagitta/io/event.hpp>
#include <sagitta/io/points.hpp>
#include <sagitta/io/spheres.hpp>
#include <sagitta/io/text_file.hpp>

#include "documented_detector.hpp"
#include "support/files.hpp"

namespace sagitta::io {
namespace {

const std::vector<std::string> awkward_words = [] {
  std::vector<std::string> words{"\n", "\r", "\t", " ", "\xEF\xBB\xBF", std::string(1, '\0')};
  std::vector<std::string_view> parts;
  split_words(
      ", ; | \" # . - + e = [ ] { } : ... 0 -1 -0 nan inf 1e38 1e39 1e308 1e-320 0x10 2147483647 "
      "-2147483648 4294967296 9223372036854775807 -9223372036854775808 18446744073709551616",
      parts);
  words.insert(words.end(), parts.begin(), parts.end());
  return words;
}();

void mutate(std::string& text, std::mt19937& random) {
  if (text.empty()) return;
  const std::size_t at = random() % text.size();
  const std::string& word = awkward_words[random() % awkward_words.size()];
  const std::size_t line = text.rfind('\n', at) + 1;
  const std::size_t line_length = std::min(text.find('\n', line), text.size()) + 1 - line;
  const std::size_t number = std::min(text.find_first_of("0123456789", at), text.size());
  switch (random() % 8) {
    case 0:
      text[at] = static_cast<char>(random());
      break;
    case 1:
      text.erase(at, 1 + random() % 8);
      break;
    case 2:
      text.insert(at, word);
      break;
    case 3:
      text.resize(at);
      break;
    case 4:
      text.erase(line, line_length);
      break;
    case 5:
      text.insert(line, text.substr(line, line_length));
      break;
    default:
      text.replace(number, text.find_first_not_of("0123456789.", number) - number, word);
  }
}

class Fuzz : public testing::Test {
 protected:
  void fuzz(const std::string& good, const std::function<void(const std::string&)>& read,
            int trials = 1000) {
    read(folder.write("input", good));
    std::mt19937 random(1);
    int refused = 0;
    for (int trial = 0; trial < trials; ++trial) {
      std::string text = good;
      for (int i = 0; i <= trial % 3; ++i) mutate(text, random);
      std::filesystem::remove(folder.path("input"));  // some file systems flush what is overwritten
      try {
        read(folder.write("input", text));
      } catch (const FileError& error) {
        ASSERT_THAT(error.what(), testing::StartsWith(folder.path())) << text;
        ++refused;
      } catch (const std::exception& error) {
        FAIL() << error.what() << " for\n" << text;
      }
    }
    EXPECT_GT(refused, 0);
    EXPECT_LT(refused, trials);
  }

  test::Folder folder;
};

TEST_F(Fuzz, Hits) {
  const Detector detector = load_detector("trackml");
  fuzz("run 7\nhit_id,x,y,z,volume_id,layer_id,note\n1,32,0,-5.5,8,2,\"a,b\"\r\n2,0,72,1e1,8,4,c\n",
       [&](const std::string& path) {
         const HitTable hits = read_hits(path, detector);
         for (std::size_t i = 0; i < hits.id.size(); ++i) {
           EXPECT_TRUE(std::isfinite(hits.x.at(i)) && std::isfinite(hits.z.at(i)));
           EXPECT_LT(hits.layer.at(i), std::ssize(detector.layers));
         }
       });
}

TEST_F(Fuzz, TruthParticlesAndTracks) {
  const std::string truth = "hit_id;particle_id;weight\n1;10;0.5\n2;0;0\n3;11;0.5\n";
  const std::string particles = "particle_id\tpx\tpy\tpz\n10\t1\t0\t2\n11\t0\t-1\t0\n12\t1\t1\t1\n";
  const std::string truth_path = folder.write("truth", truth);
  const std::string particles_path = folder.write("particles", particles);
  fuzz(truth, [&](const std::string& path) { read_truth(path, particles_path); });
  fuzz(particles, [&](const std::string& path) { read_truth(truth_path, path); });
  const Truth known = read_truth(truth_path, particles_path);
  fuzz("hit_id track_id\n3 1\n1 1\n2 0\n",
       [&](const std::string& path) { EXPECT_EQ(read_tracks(path, known).size(), 3); });
}

TEST_F(Fuzz, Points) {
  fuzz("x|y|z|variance_r\n1|2|3|0.1\n-4|5.5|6|0\n", [](const std::string& path) {
    const PointTable points = read_points(path);
    EXPECT_EQ(points.x.size(), points.z.size());
  });
}

TEST_F(Fuzz, SphereTablesAndDumps) {
  const auto read = [](const std::string& path) {
    for (const auto& row : read_spheres<float>(path, {.frame = -1}).rows) {
      for (const float value : row) EXPECT_TRUE(std::isfinite(value));
    }
  };
  const std::string frame =
      "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp ff\n-5 5\n-5 5\n0 9\n"
      "ITEM: ATOMS id xs ys zs radius\n7 0.5 0 0 1\n8 0.25 0.1 0.9 1.5\n";
  fuzz(frame + frame, read);
  fuzz("x,y,z,radius\n1,2,3,0.5\n-4,5.5,6,1\n",
       [](const std::string& path) { read_spheres<double>(path); });
}

TEST_F(Fuzz, Candidates) {
  fuzz("# p ids\n0.5 1 2 3\n\n0.25\t3 4 18446744073709551615\n", [](const std::string& path) {
    const CandidateList list = read_candidates(path);
    EXPECT_EQ(list.offsets.back(), list.ids.size());
  });
}

TEST_F(Fuzz, Detectors) {
  const auto read = [](const std::string& path) { validate(load_detector(path)); };
  fuzz(documented_detector, read);
  for (const BuiltinDetector& builtin : builtin_detectors()) {
    fuzz(std::string(builtin.text), read, 300);
  }
}

}  // namespace
}  // namespace sagitta::io
