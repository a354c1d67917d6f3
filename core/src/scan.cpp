#include <sagitta/detail/fused_scan.hpp>
#include <sagitta/scan.hpp>

namespace sagitta::detail {
namespace {

constexpr const char* label = "sagitta::scan";
constexpr std::int64_t long_tiles_from = std::int64_t{1} << 21;

template <class Array>
struct Read {
  Array in;
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(std::int64_t i) const { return in[i]; }
};

template <class Array>
struct Write {
  Array out;
  ScanKind kind;
  template <class Sum, class Item>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i, Sum before, Item item) const {
    out[i] = before + (kind == ScanKind::inclusive ? static_cast<Sum>(item) : 0);
  }
};

/// The same order on every back end: runs of 16 elements, bundles of 16 runs, tiles of 16 bundles
/// and then the tiles, each from the left.
template <class Space, class T>
struct FloatScan {
  using Team = detail::Team<Space, 256>;
  static constexpr int fan = 16;
  static constexpr int runs = fan * fan;
  static constexpr int tile_size = runs * fan;

  struct Shared {
    double run_sums[fan][fan + 1];  // the spare column keeps rows on different memory banks
    double bundle_sums[fan];
    double tile_prefix;
    T values[runs][fan + 1];
    Ticket ticket;
  };

  TileChain<double> chain;
  Span<const T, Space> in;
  Span<T, Space> out;
  ScanKind kind;
  T* total;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    if (team.rank() == 0) shared.ticket = chain.draw();
    team.barrier();
    const std::int64_t first = std::int64_t{shared.ticket.tile} * tile_size;
    const int filled = static_cast<int>(min<std::int64_t>(in.size() - first, tile_size));
    SAGITTA_UNROLL
    for (int k = 0; k < tile_size / Team::size; ++k) {
      const int i = k * Team::size + team.rank();
      shared.values[i / fan][i % fan] = i < filled ? in[first + i] : 0;
    }
    team.barrier();
    sum_upward(team, shared, first + filled == in.size());
    scan_runs(team, shared);
    for (int i = team.rank(); i < filled; i += Team::size) {
      out[first + i] = shared.values[i / fan][i % fan];
    }
  }

  static KOKKOS_FORCEINLINE_FUNCTION double scan_row(double* row) {
    double sum = 0;
    for (int k = 0; k < fan; ++k) {
      const double value = row[k];
      row[k] = sum;
      sum += value;
    }
    return sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION void sum_upward(const Team& team, Shared& shared, bool last) const {
    for (int run = team.rank(); run < runs; run += Team::size) {
      double sum = 0;
      for (int k = 0; k < fan; ++k) sum += shared.values[run][k];
      shared.run_sums[run / fan][run % fan] = sum;
    }
    team.barrier();
    if (team.group() == 0) {
      for (int bundle = team.lane(); bundle < fan; bundle += Team::width) {
        shared.bundle_sums[bundle] = scan_row(shared.run_sums[bundle]);
      }
      lanes::sync();
      const double own = lanes::shuffle(team.lane() == 0 ? scan_row(shared.bundle_sums) : 0, 0);
      const double before = chain.prefix(shared.ticket, own);
      if (team.lane() == 0) {
        shared.tile_prefix = before;
        if (last && total) *total = static_cast<T>(before + own);
      }
    }
    team.barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION void scan_runs(const Team& team, Shared& shared) const {
    for (int run = team.rank(); run < runs; run += Team::size) {
      double sum = shared.tile_prefix +
                   (shared.bundle_sums[run / fan] + shared.run_sums[run / fan][run % fan]);
      for (int k = 0; k < fan; ++k) {
        const double next = sum + shared.values[run][k];
        shared.values[run][k] = static_cast<T>(kind == ScanKind::inclusive ? next : sum);
        sum = next;
      }
    }
    team.barrier();
  }
};

}  // namespace

template <class Space, class In, class Out>
void scan_numbers(const Space& exec, Workspace<Space>& work, ScanKind kind,
                  Span<const In, Space> in, Span<Out, Space> out, Out* total) {
  require_same_size("scan", {"in", in}, {"out", out});
  require_same_or_apart("scan", {"in", in}, {"out", out});
  if constexpr (std::is_floating_point_v<Out>) {
    using Kernel = FloatScan<Space, Out>;
    Scratch scratch(exec, work);
    const std::int64_t tiles = max<std::int64_t>(divide_up(in.size(), Kernel::tile_size), 1);
    for_each_team(label, exec, tiles, Kernel{{scratch, tiles}, in, out, kind, total});
  } else if (in.stride() == 1 && out.stride() == 1 &&
             (runs_on_host<Space> || in.size() >= long_tiles_from)) {
    fused_scan<Out, LongTiles<sizeof(Out)>>(label, exec, work, in.size(),
                                            Read<const In*>{in.data()},
                                            Write<Out*>{out.data(), kind}, total);
  } else {
    fused_scan<Out>(label, exec, work, in.size(), Read<decltype(in)>{in},
                    Write<decltype(out)>{out, kind}, total);
  }
}

#define SAGITTA_SCAN(Space, In, Out)                                                           \
  template void scan_numbers(const Space&, Workspace<Space>&, ScanKind, Span<const In, Space>, \
                             Span<Out, Space>, Out*);
#define SAGITTA_INSTANTIATE(Space)                  \
  SAGITTA_SCAN(Space, std::uint32_t, std::uint32_t) \
  SAGITTA_SCAN(Space, std::uint32_t, std::uint64_t) \
  SAGITTA_SCAN(Space, std::int32_t, std::uint64_t)  \
  SAGITTA_SCAN(Space, std::uint64_t, std::uint64_t) \
  SAGITTA_SCAN(Space, float, float)                 \
  SAGITTA_SCAN(Space, double, double)
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
