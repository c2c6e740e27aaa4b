#include "scree/io/read/legacy_vtk_guard.hpp"

#include <vtkCellType.h>

#include <algorithm>
#include <map>

#include "scree/io/read/legacy_vtk_cursor.hpp"
#include "scree/io/read/text.hpp"

namespace scree::io::reading {
namespace {

using legacy_vtk::Count;

const std::map<std::string, int> kComponentsOfAttribute{
    {"vectors", 3},    {"normals", 3},      {"tensors", 9},   {"tensors6", 6},
    {"global_ids", 1}, {"pedigree_ids", 1}, {"edge_flags", 1}};

// Whether the list is so many runs, of which each starts with the length of its rest.
bool is_made_of_runs(std::span<const Count> list, Count runs) {
  for (; runs > 0 && !list.empty() && list[0] < std::ssize(list); --runs)
    list = list.subspan(1 + list[0]);
  return runs == 0 && list.empty();
}

class Sections {
 public:
  explicit Sections(std::string& bytes) : file_(bytes) {}

  void check() {
    file_.require(file_.keyword() == "dataset" && !file_.word().empty());
    for (auto name = file_.next_section(); !name.empty(); name = file_.next_section())
      file_.require(skip_geometry(name) || skip_attribute(name));
  }

 private:
  bool skip_geometry(const std::string& name) {
    if (name == "dimensions" || name == "extent") {
      Count nodes = 1;
      for (int axis = 0; axis < 3; ++axis)
        nodes = file_.checked(nodes * (name == "extent" ? nodes_of_extent() : file_.count()));
    } else if (name == "origin" || name == "spacing" || name == "aspect_ratio") {
      for (int axis = 0; axis < 3; ++axis) file_.skip_real();
    } else if (name == "points" || name.substr(1) == "_coordinates") {
      skip_typed(file_.count(), name == "points" ? 3 : 1);
    } else if (name == "cells" || name == "vertices" || name == "lines" || name == "polygons" ||
               name == "triangle_strips") {
      read_cells();
      check_cell_types();
    } else if (name == "cell_types") {
      types_ = file_.indices(file_.count(), "int");
      check_cell_types();
    } else {
      return false;
    }
    return true;
  }

  bool skip_attribute(const std::string& name) {
    const std::string colour_type = file_.is_binary() ? "unsigned_char" : "float";
    if (name == "point_data" || name == "cell_data") {
      tuples_ = file_.count();
      return true;
    }
    file_.word();  // Its own name.
    if (kComponentsOfAttribute.contains(name)) {
      skip_typed(tuples_, kComponentsOfAttribute.at(name));
    } else if (name == "texture_coordinates") {
      skip_typed(tuples_, components());
    } else if (name == "color_scalars") {
      file_.skip_array(tuples_, components(), colour_type);
    } else if (name == "lookup_table") {
      file_.skip_array(file_.count(), 4, colour_type);
    } else if (name == "scalars") {
      const std::string type = file_.keyword();
      const Count each = file_.next_keyword() == "lookup_table" ? 1 : components();
      file_.require(file_.keyword() == "lookup_table" && !file_.word().empty());
      file_.skip_array(tuples_, each, type);
    } else if (name == "field") {
      for (Count left = file_.count(); left > 0; --left) {
        if (file_.word() == "NULL_ARRAY") continue;
        const Count each = components();
        skip_typed(file_.count(), each);
      }
    } else {
      return false;
    }
    return true;
  }

  void skip_typed(Count tuples, Count each) { file_.skip_array(tuples, each, file_.keyword()); }

  Count components() {
    const Count count = file_.count();
    file_.require(count > 0);
    return count;
  }

  Count nodes_of_extent() {
    const auto index = [&] {
      const Count value = to_integer(file_.word()).value_or(INT32_MAX);
      file_.require(value > -1'000'000'000 && value < 1'000'000'000);
      return value;
    };
    const Count first = index();
    return file_.checked(index() - first + 1);
  }

  void read_cells() {
    const Count first = file_.count(), size = file_.count();
    cells_.emplace();
    if (!file_.has_offsets()) {
      corners_ = file_.indices(size, "int");
      file_.require(is_made_of_runs(corners_, first));
      for (Count at = 0; at < size; at += 1 + corners_[at])
        cells_->emplace_back(corners_.begin() + at + 1, corners_[at]);
      return;
    }
    if (first == 0) return;
    file_.require(file_.keyword() == "offsets");
    const std::vector<Count> ends = file_.indices(first, file_.keyword());
    file_.require(file_.keyword() == "connectivity");
    corners_ = file_.indices(size, file_.keyword());
    file_.require(ends.front() == 0 && ends.back() == size && std::ranges::is_sorted(ends));
    for (Count n = 1; n < first; ++n)
      cells_->emplace_back(corners_.begin() + ends[n - 1], ends[n] - ends[n - 1]);
  }

  // A polyhedron counts its faces, and each of those its corners.
  void check_cell_types() const {
    if (!types_ || !cells_) return;
    const std::vector<Count>& types = *types_;
    file_.require(types.size() == cells_->size());
    for (std::size_t n = 0; n < types.size(); ++n) {
      const std::span<const Count> cell = (*cells_)[n];
      file_.require(types[n] < VTK_NUMBER_OF_CELL_TYPES);
      if (types[n] == VTK_POLYHEDRON)
        file_.require(!cell.empty() && is_made_of_runs(cell.subspan(1), cell[0]));
    }
  }

  legacy_vtk::Cursor file_;
  Count tuples_ = 0;
  std::vector<Count> corners_;
  // Either may come first.
  std::optional<std::vector<std::span<const Count>>> cells_;
  std::optional<std::vector<Count>> types_;
};

}  // namespace

void make_legacy_vtk_safe(std::string& bytes) { Sections(bytes).check(); }

}  // namespace scree::io::reading
