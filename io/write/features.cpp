#include "scree/io/write/features.hpp"

#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <numeric>

#include "scree/io/write/csv_reader.hpp"
#include "scree/io/write/geopackage.hpp"
#include "scree/io/write/path_grid.hpp"

namespace scree::io {
namespace {

// The columns that both tables have.
class BlockRows : public CsvReader {
 public:
  using CsvReader::CsvReader;

  std::int64_t run() const { return number<std::int64_t>(run_); }
  std::int64_t id() const { return number<std::int64_t>(id_); }
  double mass() const { return number(mass_); }
  Vec3 place() const { return {number(x_), number(y_), number(z_)}; }

 private:
  std::size_t run_ = column("run"), id_ = column("id"), mass_ = column("mass");
  std::size_t x_ = column("x"), y_ = column("y"), z_ = column("z");
};

// In the order of run and id.
void for_each_path(BlockRows rows, const std::function<void(const Path&)>& visit) {
  const std::size_t speed = rows.column("speed"), spin = rows.column("spin");
  const std::size_t height = rows.column("height"), time = rows.column("time");
  for (bool more = rows.next(); more;) {
    std::map<std::int64_t, Path> paths;
    for (const std::int64_t run = rows.run(); more && rows.run() == run; more = rows.next()) {
      Path& path = paths[rows.id()];
      if (path.places.empty()) path = {run, rows.id(), rows.mass()};
      path.places.push_back(rows.place());
      path.speed.push_back(rows.number(speed));
      path.spin.push_back(rows.number(spin));
      path.height.push_back(rows.number(height));
      path.time.push_back(rows.number(time));
    }
    for (const auto& [id, path] : paths) {
      if (path.places.size() >= 2) visit(path);
    }
  }
}

// NaN only if all are.
double greatest(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), std::numeric_limits<double>::quiet_NaN(),
                         [](double a, double b) { return std::fmax(a, b); });
}

}  // namespace

void write_stops(const std::filesystem::path& blocks_table, const std::filesystem::path& file,
                 const Georeference& place) {
  BlockRows rows(blocks_table, file);
  const std::size_t fate = rows.column("fate"), volume = rows.column("volume");
  const std::size_t released = rows.column("released");
  Geopackage stops(file, "stops", wkbPoint25D, {"mass", "volume"}, place);
  while (rows.next()) {
    if (rows.text(fate) == "stopped" && rows.text(released) == "1")
      stops.add(rows.run(), rows.id(), {rows.mass(), rows.number(volume)},
                std::array{rows.place()});
  }
  stops.publish();
}

void write_envelopes(std::span<const Envelope> envelopes, const std::filesystem::path& file,
                     const Georeference& place) {
  Geopackage polygons(file, "envelopes", wkbPolygon, {"per_cent", "run_out", "area"}, place);
  for (const auto& [per_cent, run_out, area, outline] : envelopes)
    polygons.add_polygon({per_cent, run_out, area}, outline);
  polygons.publish();
}

void write_paths(const std::filesystem::path& trajectories_table,
                 const std::filesystem::path& geopackage, const std::filesystem::path& vtkhdf,
                 const Georeference& place) {
  // The first pass also finds the sizes of the second's arrays.
  std::int64_t paths = 0, points = 0;
  Geopackage lines(geopackage, "paths", wkbLineString25D, {"mass", "top_speed", "greatest_height"},
                   place);
  for_each_path({trajectories_table, geopackage}, [&](const Path& path) {
    lines.add(path.run, path.id, {path.mass, greatest(path.speed), greatest(path.height)},
              path.places);
    ++paths;
    points += std::ssize(path.places);
  });
  lines.publish();

  PathGrid grid(vtkhdf, paths, points);
  for_each_path({trajectories_table, vtkhdf}, [&](const Path& path) { grid.add(path); });
  grid.publish();
}

}  // namespace scree::io
