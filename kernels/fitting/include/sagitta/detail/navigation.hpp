#pragma once

#include <sagitta/detail/geometry.hpp>
#include <sagitta/detail/propagation.hpp>
#include <sagitta/search.hpp>

namespace sagitta::detail {

struct NextLayer {
  int layer;  ///< −1 when the track meets no more.
  Real path;
};

/// Lists the layers that a track meets while it moves away from the beam line, in that order or
/// in reverse. It merges the cylinders, by radius, with the discs, by z.
class Navigator {
 public:
  Navigator() = default;

  /// Starts behind `surface`. `sense` is +1 along the direction of flight and −1 against it.
  KOKKOS_FORCEINLINE_FUNCTION Navigator(const Geometry& geometry, const Trajectory& track,
                                        const Surface& surface, int sense)
      : sense_(sense), z_sense_(track.slope < 0 ? -sense : sense) {
    cylinder_ = surface.is_disc ? first_beyond(geometry.cylinders, length(track.xy), sense_)
                                : surface.rank + sense_;
    disc_ =
        surface.is_disc ? surface.rank + z_sense_ : first_beyond(geometry.discs, track.z, z_sense_);
  }

  KOKKOS_FORCEINLINE_FUNCTION NextLayer next(const Geometry& geometry, const Trajectory& track) {
    const NextLayer cylinder = next_cylinder(geometry.cylinders, track);
    const NextLayer disc = next_disc(geometry.discs, track, cylinder);
    if (disc.layer >= 0) {
      disc_ += z_sense_;
      return disc;
    }
    cylinder_ += sense_;
    return cylinder;
  }

 private:
  /// A track that only just misses a layer is still brought there, since it is known imperfectly.
  KOKKOS_FORCEINLINE_FUNCTION static bool within(const Wall& wall, Real v, Real margin) {
    return v >= wall.min_v - margin && v <= wall.max_v + margin;
  }

  KOKKOS_FORCEINLINE_FUNCTION static int first_beyond(const Walls& walls, Real position,
                                                      int sense) {
    const Wall* above =
        sagitta::lower_bound(walls.sorted, walls.sorted + walls.count, position,
                             [](const Wall& wall, Real value) { return wall.position < value; });
    return static_cast<int>(above - walls.sorted) - (sense > 0 ? 0 : 1);
  }

  /// Looks ahead without using a cylinder up, since a disc may come first and change the track.
  KOKKOS_FORCEINLINE_FUNCTION NextLayer next_cylinder(const Walls& walls, const Trajectory& track) {
    for (; cylinder_ >= 0 && cylinder_ < walls.count; cylinder_ += sense_) {
      const Wall wall = walls.sorted[cylinder_];
      const Real path = path_to_radius(track, wall.position);
      if (!is_finite(path.value)) break;
      const Real margin = 5 + abs(track.slope) * (3 + 0.02F * abs(path));
      if (within(wall, track.z + track.slope * path, margin)) return {wall.layer, path};
    }
    return {-1, 0};
  }

  /// The next disc that comes before `cylinder`.
  KOKKOS_FORCEINLINE_FUNCTION NextLayer next_disc(const Walls& walls, const Trajectory& track,
                                                  const NextLayer& cylinder) {
    const Real curvature = track.curvature();
    for (; disc_ >= 0 && disc_ < walls.count; disc_ += z_sense_) {
      const Wall wall = walls.sorted[disc_];
      const Real path = (wall.position - track.z) / track.slope;
      const bool ahead = track.slope * static_cast<float>(z_sense_ * sense_) > 0;
      if (!ahead || !(abs(path * curvature) < pi<float>)) break;
      if (cylinder.layer >= 0 && abs(path) > abs(cylinder.path)) break;
      const Arc arc(curvature, path);
      const Vec2 along_chord = rotated(track.direction, arc.half_turn);
      const Vec2 point = track.xy + arc.chord * along_chord;
      if (!(dot(point, rotated(along_chord, arc.half_turn)) > 0)) break;
      const Real margin = 2 + 5 / abs(track.slope) + 0.03F * abs(path);
      if (within(wall, length(point), margin)) return {wall.layer, path};
    }
    return {-1, 0};
  }

  int sense_ = 1;
  int z_sense_ = 1;
  int cylinder_ = 0;
  int disc_ = 0;
};

}  // namespace sagitta::detail
