// Splits a periodic box into slabs along x, one for each MPI rank. Ranks send each other ghosts,
// copies of the spheres near their borders, and together find exactly one process's pairs.
//
//     mpirun -n 4 ghost_spheres

#include <mpi.h>

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <random>
#include <sagitta/contacts.hpp>
#include <sagitta/transfer.hpp>
#include <vector>

constexpr int sphere_count = 20'000;
constexpr double side = 30;
constexpr double max_radius = 0.6;
constexpr double skin = 0.1;

/// The longest contact, and a margin for rounding. A ghost too many does no harm.
constexpr double ghost_depth = 1.001 * (2 * max_radius + skin);

struct Sphere {
  double x, y, z, radius;
  int id;
};

using Pair = std::array<int, 2>;

struct Slabs {
  int count;

  [[nodiscard]] int owner(const Sphere& sphere) const {
    return std::min(static_cast<int>(sphere.x / side * count), count - 1);
  }
  [[nodiscard]] bool is_ghost_of(int slab, const Sphere& sphere) const {
    const double width = side / count;
    const double from_middle = std::remainder(sphere.x - (slab + 0.5) * width, side);
    return slab != owner(sphere) && std::abs(from_middle) < width / 2 + ghost_depth;
  }
};

/// Sends `outgoing[r]` to rank r, and returns all that the ranks sent to this one.
template <class T>
std::vector<T> exchange(const std::vector<std::vector<T>>& outgoing) {
  const std::size_t ranks = outgoing.size();
  std::vector<T> sent;
  std::vector<int> sent_bytes(ranks), sent_at(ranks), received_bytes(ranks), received_at(ranks);
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    sent_at[rank] = sent.size() * sizeof(T);
    sent_bytes[rank] = outgoing[rank].size() * sizeof(T);
    sent.insert(sent.end(), outgoing[rank].begin(), outgoing[rank].end());
  }
  MPI_Alltoall(sent_bytes.data(), 1, MPI_INT, received_bytes.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::exclusive_scan(received_bytes.begin(), received_bytes.end(), received_at.begin(), 0);
  std::vector<T> received((received_at.back() + received_bytes.back()) / sizeof(T));
  MPI_Alltoallv(sent.data(), sent_bytes.data(), sent_at.data(), MPI_BYTE, received.data(),
                received_bytes.data(), received_at.data(), MPI_BYTE, MPI_COMM_WORLD);
  return received;
}

/// The pairs, by id, whose lower id is among the first `owned` spheres: one rank reports each.
/// Ghosts keep their coordinates and the whole box's period. Shifting them would round differently.
std::vector<Pair> find_pairs(const std::vector<Sphere>& spheres, int owned) {
  const Kokkos::DefaultExecutionSpace exec;
  sagitta::Workspace work(exec);
  const auto column = [&](double Sphere::*field) {
    std::vector<double> values(spheres.size());
    std::transform(spheres.begin(), spheres.end(), values.begin(),
                   [field](const Sphere& sphere) { return sphere.*field; });
    return sagitta::to_device(exec, values);
  };
  const sagitta::Spheres input{
      sagitta::Columns{column(&Sphere::x), column(&Sphere::y), column(&Sphere::z)},
      column(&Sphere::radius)};
  const auto contacts =
      sagitta::find_contacts(exec, work, input, {.skin = skin, .periodic = {side, side, side}});

  std::vector<Pair> pairs;
  for (auto [i, j] : sagitta::to_host(exec, contacts)) {
    if (spheres[i].id > spheres[j].id) std::swap(i, j);
    if (i < owned) pairs.push_back({spheres[i].id, spheres[j].id});
  }
  return pairs;
}

std::vector<Sphere> whole_box() {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> place(0, side), radius(0.2, max_radius);
  std::vector<Sphere> spheres(sphere_count);
  for (int id = 0; id < sphere_count; ++id) {
    spheres[id] = {place(random), place(random), place(random), radius(random), id};
  }
  return spheres;
}

bool split_box_agrees(int rank, const Slabs& slabs) {
  std::vector<Sphere> local = whole_box();
  std::erase_if(local, [&](const Sphere& sphere) { return slabs.owner(sphere) != rank; });
  const int owned = static_cast<int>(local.size());

  std::vector<std::vector<Sphere>> ghosts(slabs.count);
  for (const Sphere& sphere : local) {
    for (int slab = 0; slab < slabs.count; ++slab) {
      if (slabs.is_ghost_of(slab, sphere)) ghosts[slab].push_back(sphere);
    }
  }
  for (const Sphere& ghost : exchange(ghosts)) local.push_back(ghost);

  std::vector<std::vector<Pair>> for_checking(slabs.count);
  for_checking[0] = find_pairs(local, owned);
  std::vector<Pair> pairs = exchange(for_checking);
  if (rank > 0) return true;

  std::vector<Pair> expected = find_pairs(whole_box(), sphere_count);
  std::sort(pairs.begin(), pairs.end());
  std::sort(expected.begin(), expected.end());
  std::printf("%d ranks found %zu pairs, and one process %zu: %s\n", slabs.count, pairs.size(),
              expected.size(), pairs == expected ? "the same" : "they differ");
  return !pairs.empty() && pairs == expected;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  Slabs slabs{};
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &slabs.count);
  Kokkos::initialize(argc, argv);
  const bool agrees = split_box_agrees(rank, slabs);
  Kokkos::finalize();
  MPI_Finalize();
  return agrees ? 0 : 1;
}
