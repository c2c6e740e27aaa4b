// The simulated deposit goes through the same measure as the scanned one.
#include <fmt/format.h>

#include "scree/io/case/loaded_case.hpp"
#include "scree/io/read/frame_file.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/postproc/report/falls.hpp"
#include "scree/postproc/survey/numbers.hpp"
#include "scree/postproc/survey/steps.hpp"
#include "scree/solver/terrain/plan_index.hpp"
#include "scree/survey/simulated_scan.hpp"

namespace scree::survey {
namespace {

namespace fs = std::filesystem;

using Meshes = std::vector<TriangleMesh>;

struct Volumes {
  Meshes losses, gains;
};

TriangleMesh mesh_in(const fs::path& file) {
  return io::read_terrain(file, {}, [](const std::string&) {}, *single_rank()).mesh;
}

Volumes measured_bodies(const fs::path& folder, const Json& change) {
  Volumes bodies;
  for (const Json& row : change.at("clusters")) {
    (row.at("kind") == "loss" ? bodies.losses : bodies.gains)
        .push_back(mesh_in(folder / body_name(row.at("kind"), row.at("cluster"))));
  }
  return bodies;
}

io::ChangeSettings settings_from(const Json& change) {
  return {.normal_radii = change.at("normal_radii"),
          .radius = change.at("radius").get<double>(),
          .error = change.at("error").get<double>(),
          .least = change.at("least").get<double>(),
          .least_volume = change.at("least_volume").get<double>(),
          .depth = change.at("depth")};
}

TriangleMesh last_blocks(const report::Folder& run) {
  const std::vector<report::Frame> frames = run.frames("blocks");
  if (!run.has("final/blocks.hdf") && frames.empty())
    throw bad_input(run.path().string() +
                    ": the run has no frame of its blocks. Set output.frames");
  TriangleMesh blocks;
  const std::string name = run.has("final/blocks.hdf") ? "final/blocks.hdf" : frames.back().file;
  for (const auto& [a, b, c] : io::read_block_frame(run.path() / name))
    append(blocks, {{a, b, c}, {{0, 1, 2}}});
  return blocks;
}

// Without the faces along which they touch. A beam could reach those through the crack.
PointCloud joined(const PointCloud& first, const PointCloud& second, double reach) {
  Points points;
  for (const auto& [own, other] : {std::pair(&first, &second), std::pair(&second, &first)}) {
    for (const Vec3 point : own->points()) {
      if (!other->any_within(point, reach)) points.push_back(point);
    }
  }
  return PointCloud(std::move(points));
}

Json zone_row(const std::string& name, const std::function<bool(Vec3)>& holds,
              const Volumes& measured, const Volumes& simulated, const report::Falls& falls,
              double density, std::int64_t run) {
  const auto within = [&](const Meshes& bodies) {
    double volume = 0;
    for (const TriangleMesh& body : bodies) volume += volume_over(body, holds);
    return max(volume, 0.0);
  };
  double solid = 0;
  for (const report::Fall& fall : falls.all) {
    if (fall.key.run == run && fall.has_stopped() && holds(fall.end)) solid += fall.mass / density;
  }
  return {{"zone", name},
          {"measured_loss", within(measured.losses)},
          {"simulated_loss", within(simulated.losses)},
          {"measured_gain", within(measured.gains)},
          {"simulated_gain", within(simulated.gains)},
          {"simulated_solid", solid}};
}

class Comparer {
 public:
  Comparer(fs::path folder, const fs::path& results, const Workers& workers)
      : folder_(std::move(folder)),
        survey_(read_json(folder_ / "survey.json")),
        run_(results, workers.warn),
        workers_(workers) {
    if (!survey_.contains("rock"))
      throw bad_input(folder_.string() +
                      ": this survey has no rock. Make it with scree survey case");
    if (!run_.is_complete() || run_.input().is_staged || run_.input().blocks.empty())
      throw bad_input(results.string() +
                      ": this is no completed run of blocks. Run the survey's case to its end");
  }

  void compare() {
    scan();
    const NormalGuide guide = guide_along(bare_, air_, workers_);
    Change change =
        measure_change(before_, after_, settings_from(survey_.at("change")), 0, guide, workers_);
    change.rim = survey_.at("change").value("rim", change.rim);
    find_clusters(before_, after_, guide, workers_, change);

    Json numbers{{"format", 1},
                 {"results", fs::absolute(run_.path()).lexically_normal().string()},
                 {"blocks", run_.summary().at("blocks")},
                 {"zones", zone_rows(change)}};
    const Json measured = read_json(folder_ / "views.json");
    for (const Json& view : measured.at("views"))
      numbers["views"].push_back(view_of(change, frame_from(view)));
    io::replace_text(
        folder_ / "zone_change.csv",
        csv_of(numbers["zones"], {"zone", "measured_loss", "simulated_loss", "measured_gain",
                                  "simulated_gain", "simulated_solid"}));
    write_json(folder_ / "comparison.json", numbers, -1);
    for (const Json& row : numbers["zones"]) {
      workers_.say(fmt::format("Gain in {}: {:.3g} m3 scanned, and {:.3g} m3 simulated",
                               row["zone"].get<std::string>(), row["measured_gain"].get<double>(),
                               row["simulated_gain"].get<double>()));
    }
  }

 private:
  // As densely as the survey, but without noise or shadows, and only around what has moved.
  void scan() {
    TriangleMesh scene;
    for (const TerrainPiece& piece : model_.scene.terrain)
      append(scene, piece.mesh.triangles.empty() ? piece.heights.triangulated() : piece.mesh);
    const TriangleMesh rock = mesh_in(folder_ / "rock.ply"), blocks = last_blocks(run_);
    const double spacing = max(survey_.at("before").at("spacing").get<double>(),
                               survey_.at("after").at("spacing").get<double>());
    Box window = rock.bounds();
    if (!blocks.vertices.empty()) window.include(blocks.bounds());
    const Scanner scanner{{spacing, 0}, {}, window.grown(30 * spacing), true};
    const auto with = [&](const TriangleMesh& more) {
      TriangleMesh whole = scene;
      append(whole, more);
      return PointCloud(sample(whole, scanner, workers_));
    };
    bare_ = with({}), after_ = with(blocks);
    before_ = joined(bare_, PointCloud(sample(rock, scanner, workers_)), 1.5 * spacing);
    if (before_.size() > 4 * bare_.size())
      throw bad_input(run_.path().string() +
                      ": this run's terrain is not where the survey's rock is");
    Vec3 normals;
    for (int t = 0; t < scene.triangle_count(); ++t) {
      if (scanner.window.contains(scene.vertices[scene.triangles[t][0]]))
        normals += scene.area_vector(t);
    }
    air_.viewpoint = window.centre() + 1e3 * norm(window.size()) * unit(normals);
  }

  Json zone_rows(const Change& change) const {
    const Volumes measured = measured_bodies(folder_, survey_.at("change"));
    Volumes simulated;
    for (const Cluster& each : change.losses) simulated.losses.push_back(each.body.surface);
    for (const Cluster& each : change.gains) simulated.gains.push_back(each.body.surface);
    const report::Falls falls = report::read_falls(run_);
    const io::Case& input = run_.input();
    const auto row = [&](const std::string& name, const std::function<bool(Vec3)>& holds) {
      return zone_row(name, holds, measured, simulated, falls,
                      input.blocks.front().recipe.release.density, input.ensemble.show);
    };
    Json rows = Json::array({row("all", [](Vec3) { return true; })});
    for (const io::ZoneEntry& zone : input.zones) {
      const PlanIndex area(
          io::read_drawing(input, zone.drawing, "zone", model_.place, {}, workers_.warn).area);
      const PlanIndexView index = area.view(Side::kHost);
      rows.push_back(row(zone.name, [&](Vec3 place) { return index.holds(plan(place)); }));
    }
    return rows;
  }

  fs::path folder_;
  Json survey_;
  report::Folder run_;
  const Workers& workers_;
  io::LoadedCase model_ = io::read_ground(run_.input(), workers_.warn, *single_rank());
  PointCloud bare_, before_, after_;
  io::AirSettings air_;
};

}  // namespace

void compare(const fs::path& folder, const fs::path& results, const Workers& workers) {
  try {
    Comparer(folder, results, workers).compare();
  } catch (const Json::exception&) {
    throw bad_input(folder.string() + ": its survey.json or views.json is damaged. Survey again");
  }
}

}  // namespace scree::survey
