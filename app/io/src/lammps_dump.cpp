#include "lammps_dump.hpp"

#include <algorithm>
#include <sagitta/io/table_reader.hpp>

#include "large_arrays.hpp"
#include "sphere_rows.hpp"

namespace sagitta::io {
namespace {

using Words = std::vector<std::string_view>;
constexpr std::string_view axis_names = "xyz";

bool is_item(std::string_view line) { return trim(line).starts_with("ITEM:"); }

/// An ITEM line and what follows it up to the next.
struct Section {
  Words heading;  // the words after the item's name
  Lines lines;    // at the ITEM line
  std::int64_t rows = 0;
};

struct Frame {
  std::optional<Section> count;
  std::optional<Section> box;
  std::optional<Section> atoms;
};

struct Box {
  std::array<double, 3> origin{};
  std::array<double, 3> sides{};
  std::array<double, 3> tilts{};  // xy, xz, yz
  Words flags;

  [[nodiscard]] std::array<double, 3> point_at(const std::array<double, 3>& share) const {
    return {origin[0] + share[0] * sides[0] + share[1] * tilts[0] + share[2] * tilts[1],
            origin[1] + share[1] * sides[1] + share[2] * tilts[2], origin[2] + share[2] * sides[2]};
  }
};

class DumpReader {
 public:
  DumpReader(const std::string& path, const SphereFileOptions& options)
      : path_(path), options_(options) {}

  template <class T>
  SphereTable<T> read(std::string_view text) {
    const Frame frame = chosen_frame(text);
    if (!frame.atoms || !frame.count || !frame.box) {
      throw FileError(
          path_,
          fmt::format(
              "the frame has no ITEM: {}; the dump is cut short, or that line has stray characters",
              !frame.count ? "NUMBER OF ATOMS"
              : !frame.box ? "BOX BOUNDS"
                           : "ATOMS"));
    }
    check_count(*frame.count, *frame.atoms);
    const Box box = read_box(*frame.box);
    SphereTable<T> spheres = read_atoms<T>(*frame.atoms, box);
    if (!options_.periodic) {
      // LAMMPS gives a flat simulation a thin periodic z, which keeps no two spheres apart.
      const bool flat = std::all_of(spheres.rows.begin(), spheres.rows.end(),
                                    [&](const auto& row) { return row[2] == spheres.rows[0][2]; });
      spheres.periodic = periodic_sides(*frame.box, box, flat ? 2 : 3);
    }
    return spheres;
  }

 private:
  [[noreturn]] void fail(const Lines& at, const std::string& problem) const {
    throw FileError(path_, at.number(), problem);
  }

  /// Moves to the next line with content, and splits it into `words_`.
  void next_row(Lines& lines) {
    while (lines.next() && trim(lines.text()).empty()) {
    }
    split_words(lines.text(), words_);
  }

  template <class T>
  [[nodiscard]] T number(const Lines& at, std::size_t column, std::string_view name) const {
    if (const auto value = parse_number<T>(words_.at(column))) return *value;
    fail(at, fmt::format("{} {}", name, number_problem<T>(words_.at(column))));
  }

  /// Moves past the next frame, which ends with its atoms. `lines` is at an ITEM line.
  Frame next_frame(Lines& lines, bool& more) {
    Frame frame;
    while (more && !frame.atoms) {
      split_words(trim(lines.text()).substr(std::string_view("ITEM:").size()), words_);
      Section section{words_, lines};
      while ((more = lines.next()) && !is_item(lines.text())) {
        section.rows += trim(lines.text()).empty() ? 0 : 1;
      }
      const auto keep_if_named = [&](std::optional<Section>& kept, const Words& name) {
        if (words_.size() < name.size() || !std::equal(name.begin(), name.end(), words_.begin())) {
          return;
        }
        if (kept) fail(section.lines, "this item comes a second time before ITEM: ATOMS");
        section.heading.erase(section.heading.begin(), section.heading.begin() + std::ssize(name));
        kept = section;
      };
      keep_if_named(frame.count, {"NUMBER", "OF", "ATOMS"});
      keep_if_named(frame.box, {"BOX", "BOUNDS"});
      keep_if_named(frame.atoms, {"ATOMS"});
    }
    return frame;
  }

  Frame chosen_frame(std::string_view text) {
    Lines lines(text);
    while (lines.next() && !is_item(lines.text())) {
    }
    Frame frame;
    std::int64_t frames = 0;
    for (bool more = true; more; ++frames) {
      frame = next_frame(lines, more);
      if (options_.frame == frames) return frame;
    }
    if (options_.frame ? *options_.frame == -1 : frames == 1) return frame;
    throw FileError(path_, fmt::format("the dump has {} frame{}; choose with --frame, from 0 to {} "
                                       "or last",
                                       frames, frames == 1 ? "" : "s", frames - 1));
  }

  void check_count(const Section& count, const Section& atoms) {
    Lines lines = count.lines;
    next_row(lines);
    if (count.rows != 1 || words_.size() != 1) fail(count.lines, "one number must follow this");
    const auto stated = number<std::int64_t>(lines, 0, "the number of atoms");
    if (stated == atoms.rows) return;
    fail(atoms.lines, fmt::format("{} rows follow, but line {} announces {} atoms", atoms.rows,
                                  lines.number(), stated));
  }

  Box read_box(const Section& section) {
    Lines lines = section.lines;
    Box box{.flags = section.heading};
    if (!box.flags.empty() && box.flags[0] == "abc") {
      fail(lines, "general triclinic boxes are not read; dump without triclinic/general");
    }
    const bool tilted = box.flags.size() >= 3 && box.flags[0] == "xy";
    if (tilted) box.flags.erase(box.flags.begin(), box.flags.begin() + 3);
    if (section.rows != 3) fail(lines, "three lines of bounds must follow this");

    for (int axis = 0; axis < 3; ++axis) {
      next_row(lines);
      if (words_.size() != (tilted ? 3U : 2U)) {
        fail(lines, tilted ? "expected two bounds and a tilt" : "expected two bounds");
      }
      box.origin.at(axis) = number<double>(lines, 0, "the lower bound");
      box.sides.at(axis) = number<double>(lines, 1, "the upper bound") - box.origin.at(axis);
      if (box.sides.at(axis) < 0) fail(lines, "the upper bound is below the lower");
      if (tilted) box.tilts.at(axis) = number<double>(lines, 2, "the tilt");
    }
    // The bounds enclose the tilted box.
    const auto [xy, xz, yz] = box.tilts;
    box.origin[0] -= std::min(xy, 0.0) + std::min(xz, 0.0);
    box.sides[0] -= std::abs(xy) + std::abs(xz);
    box.origin[1] -= std::min(yz, 0.0);
    box.sides[1] -= std::abs(yz);
    return box;
  }

  [[nodiscard]] std::array<double, 3> periodic_sides(const Section& section, const Box& box,
                                                     int dimensions) const {
    const auto is_flag = [](std::string_view flag) {
      return flag == "pp" || (flag.size() == 2 && flag.find_first_not_of("fsm") == flag.npos);
    };
    if (box.flags.size() != 3 || !std::all_of(box.flags.begin(), box.flags.end(), is_flag)) {
      fail(section.lines, "the box lacks three flags such as pp or ff; give --periodic LX,LY,LZ");
    }
    const std::array<bool, 3> leans{false, box.tilts[0] != 0,
                                    box.tilts[1] != 0 || box.tilts[2] != 0};
    std::array<double, 3> sides{};
    for (int axis = 0; axis < 3; ++axis) {
      if (box.flags[axis] != "pp") continue;
      if (leans.at(axis))
        fail(section.lines, "the box is periodic and tilted; only upright boxes can wrap");
      if (axis >= dimensions) continue;
      if (box.sides.at(axis) <= 0) {
        fail(section.lines, fmt::format("the periodic side along {} is 0", axis_names[axis]));
      }
      sides.at(axis) = box.sides.at(axis);
    }
    return sides;
  }

  /// The heading's size if it has no such column.
  static std::size_t column_of(const Section& atoms, std::string_view name) {
    const auto is_named = [&](std::string_view word) { return lower_case(word) == name; };
    return std::find_if(atoms.heading.begin(), atoms.heading.end(), is_named) -
           atoms.heading.begin();
  }

  /// The columns of the first kind of coordinate that is there for every axis.
  [[nodiscard]] std::vector<std::size_t> centre_columns(const Section& atoms) const {
    for (const char* suffix : {"", "u", "s", "su"}) {
      std::vector<std::size_t> columns;
      for (int axis = 0; axis < options_.dimensions; ++axis) {
        const std::size_t column = column_of(atoms, axis_names[axis] + std::string(suffix));
        if (column < atoms.heading.size()) columns.push_back(column);
      }
      if (std::ssize(columns) == options_.dimensions) return columns;
    }
    fail(atoms.lines,
         "the atoms need the columns x y z, xu yu zu, xs ys zs or xsu ysu zsu; without z, give "
         "--dimensions 2");
  }

  template <class T>
  SphereTable<T> read_atoms(const Section& atoms, const Box& box) {
    const Words& names = atoms.heading;
    const std::vector<std::size_t> centre = centre_columns(atoms);
    const bool scaled = lower_case(names[centre[0]]).starts_with("xs");
    const bool has_radius = column_of(atoms, "radius") < names.size();
    const std::size_t size = column_of(atoms, has_radius ? "radius" : "diameter");
    if (!options_.radius && size == names.size()) {
      fail(atoms.lines, "the atoms have no column radius or diameter; give --radius");
    }

    SphereTable<T> spheres;
    reserve_large(spheres.rows, atoms.rows);
    Lines lines = atoms.lines;
    for (std::int64_t k = 0; k < atoms.rows; ++k) {
      next_row(lines);
      if (words_.size() != names.size()) {
        fail(lines, fmt::format("the row has {} values, but ITEM: ATOMS names {} columns",
                                words_.size(), names.size()));
      }
      std::array<T, 4> row{};
      std::array<double, 3> share{};
      for (int axis = 0; axis < options_.dimensions; ++axis) {
        if (scaled) {
          share.at(axis) = number<double>(lines, centre[axis], names[centre[axis]]);
        } else {
          row.at(axis) = number<T>(lines, centre[axis], names[centre[axis]]);
        }
      }
      if (scaled) std::copy_n(box.point_at(share).begin(), options_.dimensions, row.begin());
      row[3] = options_.radius ? static_cast<T>(*options_.radius)
                               : number<T>(lines, size, names[size]) / (has_radius ? 1 : 2);
      add_sphere(spheres, row, path_, lines.number());
    }
    return spheres;
  }

  const std::string& path_;
  const SphereFileOptions& options_;
  Words words_;
};

}  // namespace

bool is_lammps_dump(std::string_view text) {
  for (Lines lines(text); lines.number() < max_header_depth && lines.next();) {
    if (is_item(lines.text())) return true;
  }
  return false;
}

template <class T>
SphereTable<T> read_lammps_dump(const std::string& path, std::string_view text,
                                const SphereFileOptions& options) {
  return DumpReader(path, options).read<T>(text);
}

template SphereTable<float> read_lammps_dump(const std::string&, std::string_view,
                                             const SphereFileOptions&);
template SphereTable<double> read_lammps_dump(const std::string&, std::string_view,
                                              const SphereFileOptions&);

}  // namespace sagitta::io
