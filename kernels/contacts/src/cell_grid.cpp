#include <sagitta/cell_grid.hpp>
#include <sagitta/transfer.hpp>

#include "sphere_checks.hpp"

namespace sagitta {

template <class Space, class T>
void CellGrid<Space, T>::build_from(const Space& exec, Workspace<Space>& work,
                                    const detail::SphereInput<T>& input,
                                    const ContactOptions& options) {
  constexpr const char* label = "sagitta::contacts::cell_grid";
  offsets_.resize(label, 0);
  if (options.time_step != 0) throw Error("CellGrid: time_step must be 0; use a skin instead");
  detail::check_shape(input, options);
  Scratch scratch(exec, work);
  scratch.wait(label);  // the caller's kernels may still read the arrays that are replaced here
  keys_.resize(label, input.size());
  const auto sorted = detail::sort_spheres(exec, work, scratch, input, options, keys_.data());

  const auto keep = [&](auto& buffer, const auto* values, int size) {
    using Memory = typename Space::memory_space;
    buffer.resize(label, size);
    detail::copy<Memory, Memory>(exec, buffer.data(), values, size);
  };
  layout_ = sorted.layout;
  keep(balls_, sorted.balls, input.size() + detail::spare_balls);
  keep(order_, sorted.order, input.size());
  keep(offsets_, sorted.offsets, layout_.key_count + 1);
  scratch.wait(label);
}

#define SAGITTA_CELL_GRID(Space, T) template class CellGrid<Space, T>;
#define SAGITTA_INSTANTIATE(Space) SAGITTA_FOR_EACH_REAL(SAGITTA_CELL_GRID, Space)
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta
