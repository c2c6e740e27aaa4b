// From a file of material points to the fills that take them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "scree/io/case/earlier_run.hpp"
#include "scree/io/case/key.hpp"
#include "scree/io/case/load_fills.hpp"
#include "scree/io/read/file.hpp"
#include "scree/io/read/intake.hpp"
#include "scree/io/read/point_file.hpp"
#include "scree/io/read/value_raster.hpp"

namespace scree::io {
namespace {

// These are in every row of a scene's table, or have done their work before.
bool is_common(const std::string& array) {
  return array == "position" || array == "mass" || array == "volume" || array == "id" ||
         array == "material";
}

std::vector<PointArray> common_arrays() {
  return {{"position", 3, "m"},
          {"mass", 1, "kg"},
          {"volume", 1, "m3"},
          {"id"},
          {"material"},
          {"velocity", 3, "m/s"},
          {"stress", 6, "Pa"},
          {"pressure", 1, "Pa"},
          {"plastic_strain"},
          {"displacement", 3, "m"},
          {"saturation"},
          {"porosity"},
          {"velocity_gradient", 9}};
}

template <class Law>
void add_variables(const Law* /*kind*/, std::vector<PointArray>& arrays) {
  typename Law::State().each_variable([&]<class Variable>(const char* name, const Variable&) {
    if (std::ranges::count(arrays, name, &PointArray::name) == 0)
      arrays.push_back({name, std::is_same_v<Variable, Sym3> ? 6 : 1});
  });
}

template <class... Laws>
void add_variables(const LawVariant<Laws...>* /*kind*/, std::vector<PointArray>& arrays) {
  (add_variables(static_cast<const Laws*>(nullptr), arrays), ...);
}

// A file of points, and the names of their materials where those are known.
struct PointSource {
  explicit PointSource(const std::filesystem::path& path)
      : file(path, known_point_arrays()), run(file.is_table() ? std::nullopt : earlier_run(path)) {}

  bool names_materials() const { return file.rows().has("material") && (run || file.is_table()); }
  std::string name_of(double material) const {
    const auto count = static_cast<double>(run ? run->materials.size() : file.materials().size());
    if (material < 0 || material >= count)
      throw bad_input(fmt::format("the case.toml of its run has no material {}", material));
    const auto index = static_cast<std::size_t>(material);
    return run ? run->materials[index].name : file.materials()[index];
  }
  // Each name once, in the order of their numbers.
  std::vector<std::string> material_names() const {
    std::map<double, std::string> found;
    const int column = file.rows().find("material");
    file.rows().each_row([&](const double* row) {
      if (!found.contains(row[column])) found[row[column]] = name_of(row[column]);
    });
    std::vector<std::string> names;
    names.reserve(found.size());
    for (const auto& [number, name] : found) names.push_back(name);
    return names;
  }
  const std::set<std::string>* bodies_of(const std::string& material) const {
    if (!run) return nullptr;
    const auto found = std::ranges::find(run->materials, material, &EarlierRun::Material::name);
    return found == run->materials.end() ? nullptr : &found->bodies;
  }

  PointFile file;
  std::optional<EarlierRun> run;
};

void require_same_frame(const EarlierRun& run, const Scene& scene, const Georeference& place) {
  const bool is_slice = scene.domain && scene.domain->plane_strain;
  const double width = is_slice ? scene.domain->box.size().y : 0;
  if (fabs(run.slice.value_or(0) - width) > 1e-9 * width) {
    const auto kind = [](double slice) {
      return slice > 0 ? fmt::format("a slice {:g} m wide", slice) : "in three dimensions";
    };
    throw bad_input(fmt::format("{} was {}, and this case is {}; give both the same domain",
                                run.folder.string(), kind(run.slice.value_or(0)), kind(width)));
  }
  // The points themselves state no CRS.
  std::error_code ignored;
  if (!exists(run.in_its_crs, ignored) || !names_raster(run.in_its_crs)) return;
  if (const std::optional<std::string> difference = crs_difference(run.in_its_crs, place)) {
    throw bad_input(fmt::format("the points of {} are {}; run both on terrains in one CRS",
                                run.folder.string(), *difference));
  }
}

// Makes the rows of one fill from those of its file, which hold all materials.
class PointSelection {
 public:
  PointSelection(std::shared_ptr<const PointSource> source, const Material& material,
                 const Fill& fill, bool takes_all)
      : source_(std::move(source)),
        name_(takes_all ? "" : material.name),
        density_(material.moist_density()) {
    const PointTable& all = source_->file.rows();
    if (all.has("mass") == all.has("volume")) {
      throw bad_input(all.file + (all.has("mass") ? ": it has both `mass` and `volume`; remove one"
                                                  : ": it has no `mass` or `volume`; add one"));
    }
    layout_.file = all.file;
    for (const PointTable::Array& array : all.arrays) {
      if (is_common(array.name) || (array.name == "saturation" && fill.saturation > 0)) continue;
      layout_.arrays.push_back({array.name, layout_.width, array.size});
      layout_.width += array.size;
      for (int c = 0; c < array.size; ++c) copied_.push_back(array.first + c);
    }
  }

  PointTable table() const {
    PointTable made = layout_;
    made.each_piece = *this;
    return made;
  }

  void operator()(const PointTable::Visit& visit) const {
    const PointTable& all = source_->file.rows();
    const int position = all.find("position"), mass = all.find("mass"), volume = all.find("volume"),
              id = all.find("id"), material = all.find("material");
    double number = -1;
    std::vector<double> rows;
    all.each_piece([&](std::span<const double> piece) {
      rows.clear();
      for (const double* row = piece.data(); row < piece.data() + piece.size(); row += all.width) {
        ++number;
        if (!name_.empty() && source_->name_of(row[material]) != name_) continue;
        rows.insert(rows.end(), {row[position], row[position + 1], row[position + 2],
                                 mass == PointTable::kAbsent ? density_ * row[volume] : row[mass],
                                 id == PointTable::kAbsent ? number : row[id]});
        for (const int column : copied_) rows.push_back(row[column]);
      }
      if (!rows.empty()) visit(rows);
    });
  }

 private:
  std::shared_ptr<const PointSource> source_;
  std::string name_;  // of the material to take; empty for all
  double density_;
  PointTable layout_;
  std::vector<int> copied_;
};

// Checks what belongs to the whole file, and returns the end of its ids.
double check_ids(const PointTable& all, bool is_table) {
  constexpr double kMostId = 1e15;
  const int id = all.find("id");
  double count = 0, end = 0;
  std::vector<double> ids;  // A run's own are unique, and may be too many to hold.
  all.each_row([&](const double* row) {
    const double own = id == PointTable::kAbsent ? count : row[id];
    if (own < 0 || own > kMostId || own != floor(own))
      throw bad_input(fmt::format("the id {} is not a whole number from 0 to 1e15", own));
    ++count, end = max(end, own + 1);
    if (is_table && id != PointTable::kAbsent) ids.push_back(own);
  });
  std::ranges::sort(ids);
  if (const auto twice = std::ranges::adjacent_find(ids); twice != ids.end())
    throw bad_input(
        fmt::format("{}: two points have the id {}; give each its own", all.file, *twice));
  if (count == 0) throw bad_input(all.file + ": it holds no points");
  return end;
}

struct PointSummary {
  Box box;
  double mass = 0;
  double dampest = 0;  // the highest saturation under 1
  bool has_saturated = false;
  std::set<std::string> used;  // the arrays that are not all zero
};

// Checks each point, and sets the table's count and top speed.
PointSummary summarise(PointTable& table, Vec3 added_velocity) {
  constexpr double kLargest = 1e15;
  const int velocity = table.find("velocity"), saturation = table.find("saturation");
  PointSummary summary;
  table.each_row([&](const double* row) {
    const auto require = [&](bool holds, std::string_view rule) {
      if (!holds) throw bad_input(fmt::format("point {} {}", row[PointTable::kId], rule));
    };
    require(std::all_of(row, row + table.width, [&](double x) { return fabs(x) <= kLargest; }),
            "has a number above 1e15; correct it");
    require(row[PointTable::kMass] > 0, "needs a mass or a volume above 0");
    summary.box.include(Vec3{row[0], row[1], row[2]});
    summary.mass += row[PointTable::kMass];
    ++table.count;
    Vec3 moving = added_velocity;
    if (velocity != PointTable::kAbsent)
      moving += Vec3{row[velocity], row[velocity + 1], row[velocity + 2]};
    table.top_speed = max(table.top_speed, norm(moving));
    for (const auto& [name, first, size] : table.arrays) {
      if (name == "saturation" || name == "porosity")
        require(row[first] > -1 && row[first] < 1.001, "has a `" + name + "` outside 0 to 1");
      if (std::any_of(row + first, row + first + size, [](double x) { return x != 0; }))
        summary.used.insert(name);
    }
    if (saturation == PointTable::kAbsent) return;
    require(row[saturation] >= 0, "has a `saturation` outside 0 to 1");
    if (row[saturation] < 1) summary.dampest = max(summary.dampest, row[saturation]);
    summary.has_saturated = summary.has_saturated || row[saturation] >= 1;
  });
  return summary;
}

// Returns whether the fill takes all points of the file, and not only those of its material's name.
bool takes_all(const Case& input, const FillEntry& entry, const PointSource& source,
               const std::string& key, const Warn& warn) {
  const PointTable& all = source.file.rows();
  if (!all.has("material")) return true;
  if (!source.names_materials()) {
    std::set<double> numbers;
    all.each_row(
        [&, column = all.find("material")](const double* row) { numbers.insert(row[column]); });
    if (numbers.size() < 2) return true;
    throw bad_input(all.file +
                    ": it holds several materials, and only its run's case.toml names them; leave "
                    "the file in that run's folder");
  }
  const std::vector<std::string> names = source.material_names();
  if (std::ranges::count(names, entry.material) == 0) {
    if (names.size() == 1) return true;
    throw bad_input(fmt::format(R"({}: none of its points is of "{}"; it has "{}")", all.file,
                                entry.material, fmt::join(names, R"(", ")")));
  }
  const auto shares_file = [&](const FillEntry& other) { return other.from == entry.from; };
  for (const std::string& name : names) {
    // In a table, it is more likely a slip than a material that is to be left out.
    if (source.file.is_table() && std::ranges::count(input.materials, name, &Material::name) == 0) {
      throw bad_input(fmt::format("{}: the case has no material {}; correct the name, or add it",
                                  all.file, in_quotes(name)));
    }
    const auto takes = [&](const FillEntry& other) {
      return shares_file(other) && other.material == name;
    };
    if (&*std::ranges::find_if(input.fills, shares_file) == &entry &&
        std::ranges::none_of(input.fills, takes)) {
      warn(fmt::format(R"({}: its points of "{}" are left out. Remove `material` to take all)",
                       input.place(key + ".from"), name));
    }
  }
  return false;
}

void warn_of_losses(const Case& input, const FillEntry& entry, const PointSource& source,
                    const PointSummary& summary, const std::string& key, const Warn& warn) {
  const Material& material = input.materials[index_named(input.materials, entry.material)];
  std::vector<PointArray> kept = common_arrays();
  material.law().visit([&](const auto& law) { add_variables(&law, kept); });
  for (const std::string& name : summary.used) {
    if (std::ranges::count(kept, name, &PointArray::name) > 0) continue;
    warn(fmt::format("{}: the points' `{}` is left out, as material.{} has no such variable",
                     input.place(key + ".from"), name, material.name));
  }
  const auto is_water = [&](const std::string& name) {
    return input.materials[index_named(input.materials, name)].is_water();
  };
  const auto brings_water = [&](const FillEntry& other) {
    return is_water(other.material) || other.fill.saturation == 1;
  };
  if (summary.has_saturated && std::ranges::none_of(input.fills, brings_water)) {
    warn(input.place(key + ".from") +
         ": its saturated points start without water. Set its `saturation` to 1 to fill their "
         "pores");
  }
  if (const auto* bodies = source.bodies_of(entry.material); bodies && bodies->size() > 1) {
    warn(fmt::format(R"({}: its points of "{}" were {} bodies, and are now one)",
                     input.place(key + ".from"), entry.material, bodies->size()));
  }
}

// A folder of results stands for its last points.
std::filesystem::path file_of_points(const Case& input, const std::string& key,
                                     const std::filesystem::path& given) {
  std::error_code ignored;
  if (!is_directory(given, ignored)) return given;
  std::filesystem::path file = (given / "final" / "points.hdf").lexically_normal();
  if (!exists(file, ignored))
    refuse(input, key,
           "is a folder without final/points.hdf. Name the results of a run with points.");
  return file;
}

}  // namespace

std::vector<PointArray> known_point_arrays() {
  std::vector<PointArray> arrays = common_arrays();
  add_variables(static_cast<const MaterialLaw*>(nullptr), arrays);
  return arrays;
}

void resolve_given_points(Case& input) {
  for (std::size_t n = 0, given = input.fills.size(); n < given; ++n) {
    if (!input.fills[n].from) continue;
    const std::string key = fmt::format("fill.{}", n);
    std::filesystem::path& file = *input.fills[n].from;
    file = file_of_points(input, key + ".from", file);
    if (!input.fills[n].material.empty()) continue;
    const PointSource source = placed(input, key + ".from", [&] { return PointSource(file); });
    if (!source.names_materials())
      refuse(input, key + ".material", "is missing, and the file of points names none. Give it.");
    const FillEntry whole = input.fills[n];
    const auto names = placed(input, key + ".from", [&] { return source.material_names(); });
    if (names.empty()) refuse(input, key + ".from", "holds no points. Name another file.");
    for (const std::string& name : names) {
      const int material = index_named(input.materials, name);
      if (material == std::ssize(input.materials)) {
        refuse(input, key + ".from",
               fmt::format(R"(has points of "{0}", but the case has no [material.{0}]. Add it.)",
                           name));
      }
      const std::size_t index = &name == names.data() ? n : input.fills.size();
      if (index != n) input.fills.push_back(whole);
      FillEntry& entry = input.fills[index];
      entry.material = name;
      if (input.materials[material].is_water()) entry.fill.saturation = 0;
      const auto* bodies = source.bodies_of(name);
      if (!entry.fill.body && bodies && bodies->size() == 1 && !bodies->begin()->empty())
        entry.fill.body = *bodies->begin();
      for (const char* part : {"", ".from", ".material"})
        input.lines[fmt::format("fill.{}{}", index, part)] = input.lines[key + ".from"];
    }
  }
}

void give_points(const Case& input, std::size_t index, const Georeference& place, const Warn& warn,
                 const Scene& scene, Fill& fill) {
  const FillEntry& entry = input.fills[index];
  const std::string key = fmt::format("fill.{}", index);
  const Material& material = scene.materials[fill.material];
  placed(input, key + ".from", [&] {
    const auto source = std::make_shared<const PointSource>(*entry.from);
    if (source->run) require_same_frame(*source->run, scene, place);
    const double id_end = check_ids(source->file.rows(), source->file.is_table());
    const bool is_whole = takes_all(input, entry, *source, key, warn);
    for (std::size_t other = 0; other < input.fills.size(); ++other) {
      if (other != index && input.fills[other].from == entry.from &&
          (is_whole || input.fills[other].material == entry.material))
        throw bad_input(fmt::format("fill.{} takes the same points; remove one of them", other));
    }
    PointTable table = PointSelection(source, material, fill, is_whole).table();
    table.id_end = id_end;
    const PointSummary summary = summarise(table, fill.velocity);
    warn_of_losses(input, entry, *source, summary, key, warn);
    // The points then have a row for their own.
    if (fill.saturation == 0 && !material.is_water()) fill.saturation = summary.dampest;
    Intake::note(*entry.from,
                 fmt::format(R"({} points of "{}", {:.6g} kg, at up to {:.3g} m/s)", table.count,
                             material.name, summary.mass, table.top_speed));
    fill.shape = FillShape::kPoints;
    fill.box =
        summary.box.grown(0.5 * scene.grid.cell / static_cast<double>(scene.grid.points_per_edge));
    fill.points = std::make_shared<const PointTable>(std::move(table));
  });
}

}  // namespace scree::io
