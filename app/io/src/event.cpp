#include <fmt/format.h>

#include <array>
#include <cmath>
#include <filesystem>
#include <sagitta/io/event.hpp>
#include <sagitta/io/table_reader.hpp>

#include "unique_ids.hpp"

namespace sagitta::io {
namespace {

std::vector<Particle> read_particles(const std::string& path) {
  std::vector<Particle> particles;
  TableReader table(path, {"particle_id", "px", "py", "pz"});
  IdColumn ids(table);
  while (table.next()) {
    particles.push_back({.id = ids.read(table, 0),
                         .px = table.get<float>(1),
                         .py = table.get<float>(2),
                         .pz = table.get<float>(3)});
    if (particles.back().id == 0) table.fail("particle_id is 0, which stands for noise");
  }
  require_unique(path, "particle_id", ids.values, ids.lines);
  return particles;
}

}  // namespace

double Particle::pt() const { return std::hypot(double{px}, double{py}); }

double Particle::eta() const { return pz == 0 ? 0 : std::asinh(pz / pt()); }

std::string event_file(const std::string& prefix, const std::string& kind) {
  const std::string plain = prefix + "-" + kind + ".csv";
  std::error_code ignored;
  const bool zipped =
      !std::filesystem::exists(plain, ignored) && std::filesystem::exists(plain + ".gz", ignored);
  return zipped ? plain + ".gz" : plain;
}

Truth read_truth(const std::string& truth_path, const std::string& particles_path) {
  TableReader table(truth_path, {"hit_id", "particle_id"});
  const int weight = table.add_optional("weight");
  Truth truth{.hits = {}, .particles = read_particles(particles_path)};
  const IdIndex known(truth.particles, &Particle::id);

  IdColumn ids(table);
  reserve_large(truth.hits, table.likely_rows());
  while (table.next()) {
    TrueHit hit{.hit_id = ids.read(table, 0), .particle_id = table.get<std::int64_t>(1)};
    hit.weight = weight >= 0 ? table.get<double>(weight) : hit.particle_id != 0;
    if (hit.weight < 0) table.fail("weight is negative");
    if (hit.particle_id != 0 && known.row_of(hit.particle_id) == IdIndex::absent) {
      table.fail(fmt::format("particle_id {} is not in {}", hit.particle_id, particles_path));
    }
    truth.hits.push_back(hit);
  }
  require_unique(truth_path, "hit_id", ids.values, ids.lines);
  return truth;
}

std::vector<std::int64_t> read_tracks(const std::string& path, const Truth& truth) {
  const IdIndex rows(truth.hits, &TrueHit::hit_id);
  std::vector<std::int64_t> tracks(truth.hits.size());
  std::vector<std::uint32_t> lines(truth.hits.size());  // 0 until a line names that hit
  TableReader table(path, {"hit_id", "track_id"});
  while (table.next()) {
    const auto id = table.get<std::int64_t>(0);
    const int row = rows.row_of(id);
    if (row == IdIndex::absent) {
      table.fail(
          fmt::format("hit_id {} is not in the truth; are these another event's tracks?", id));
    }
    tracks[row] = table.get<std::int64_t>(1);
    if (lines[row] != 0) table.fail(repeat_problem("hit_id", id, lines[row]));
    lines[row] = static_cast<std::uint32_t>(table.line());
  }
  return tracks;
}

void write_hits(OutputFile& file, const HitTable& hits, const Detector& detector) {
  constexpr int module_id = 1;  // a layer is not divided into modules
  file.write("hit_id,x,y,z,volume_id,layer_id,module_id\n");
  for (std::size_t i = 0; i < hits.id.size(); ++i) {
    const Layer& layer = detector.layers[hits.layer[i]];
    file.write_row(hits.id[i], hits.x[i], hits.y[i], hits.z[i], layer.volume_id, layer.layer_id,
                   module_id);
  }
}

void write_true_hits(OutputFile& file, std::span<const TrueHit> hits) {
  file.write("hit_id,particle_id,tx,ty,tz,tpx,tpy,tpz,weight\n");
  for (const TrueHit& h : hits) {
    file.write_row(h.hit_id, h.particle_id, h.x, h.y, h.z, h.px, h.py, h.pz, h.weight);
  }
}

void write_particles(OutputFile& file, std::span<const Particle> particles) {
  file.write("particle_id,particle_type,vx,vy,vz,px,py,pz,q,nhits\n");
  for (const Particle& p : particles) {
    file.write_row(p.id, p.type, p.vx, p.vy, p.vz, p.px, p.py, p.pz, p.charge, p.hit_count);
  }
}

void write_tracks(OutputFile& file, const HitTable& hits, std::span<const int> labels) {
  file.write("hit_id,track_id\n");
  for (std::size_t i = 0; i < hits.id.size(); ++i) file.write_row(hits.id[i], labels[i]);
}

void write_parameters(OutputFile& file, std::span<const TrackFit> fits) {
  constexpr std::string_view names[] = {"d0", "z0", "phi", "theta", "q_over_p"};
  file.write(fmt::format("track_id,status,{},chi2,ndf", fmt::join(names, ",")));
  for (int i = 0; i < 5; ++i) {
    for (int j = 0; j <= i; ++j) file.write(fmt::format(",cov_{}_{}", names[j], names[i]));
  }
  file.write("\n");
  for (std::size_t track = 0; track < fits.size(); ++track) {
    const TrackFit& fit = fits[track];
    file.write(fmt::format("{},{},", track + 1, name_of(fit.status)));
    std::apply(
        [&](auto... covariance) {
          file.write_row(fit.d0, fit.z0, fit.phi, fit.theta, fit.q_over_p, fit.chi2, fit.ndf,
                         covariance...);
        },
        std::to_array(fit.covariance));
  }
}

}  // namespace sagitta::io
