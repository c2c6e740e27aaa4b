#include "scree/postproc/survey/steps.hpp"

#include <fmt/format.h>

#include <chrono>

#include "scree/io/write/geometry_files.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/postproc/survey/case_text.hpp"
#include "scree/postproc/survey/folder.hpp"
#include "scree/postproc/survey/numbers.hpp"
#include "scree/survey/surface.hpp"

namespace scree::survey {
namespace {

constexpr const char* kStagedLabel = "Sampled from a staged fall, and not measured";

class Surveyor {
 public:
  Surveyor(const io::Survey& input, const std::filesystem::path& folder, Workers workers)
      : input_(input), workers_(std::move(workers)), folder_(folder) {
    workers_.warn = [this, warn = workers_.warn](const std::string& message) {
      Json& given = numbers_["warnings"];
      if (std::ranges::count(given, Json(message)) == 0) given.push_back(message);
      warn(message);
    };
  }

  void carry_out(Step step) {
    const bool has_two = input_.scans() > 1;
    const bool aligns =
        step == Step::kAlign || (has_two && input_.align.is_wanted && step != Step::kClean);
    timed("scans", [&] { take(aligns); });
    if (step == Step::kClean) write_scan("before", scans_.before);
    if (step <= Step::kAlign && has_two) write_scan("after", scans_.after);
    if (step >= Step::kChange && step != Step::kJoints && has_two) find_change(step);
    if (step == Step::kRock || step == Step::kCase) write_rock();
    if (step == Step::kMesh || step == Step::kCase) timed("mesh", [&] { make_mesh(); });
    if (step == Step::kJoints || step == Step::kCase) timed("joints", [&] { find_joints(step); });
    if (step == Step::kCase)
      io::replace_text(folder_ / "case.toml",
                       case_text(input_, rock(), *sets_, cell_, workers_.warn));

    if (input_.is_staged())
      numbers_["staged"] = staged_numbers(input_, scans_, sets_ ? &*sets_ : nullptr);
    io::replace_text(folder_ / "settings.toml", io::resolved_survey(input_));
    write_json(folder_ / "survey.json", numbers_, 1);
    folder_.publish();
  }

 private:
  void timed(const char* part, const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    numbers_["seconds"][part] =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  std::string label() const { return input_.is_staged() ? kStagedLabel : ""; }

  void write_cloud(const std::string& name, std::span<const Vec3> points,
                   const std::vector<io::CloudColumn>& columns) const {
    workers_.progress("Writing", 0);
    io::write_cloud(folder_ / (name + (input_.writes_csv ? ".csv" : ".ply")), points, columns,
                    label());
  }
  void write_scan(const char* name, const Scan& scan) const {
    write_cloud(name, scan.cloud.points(), {});
  }

  void take(bool aligns) {
    scans_ = take_scans(input_, aligns, workers_);
    numbers_["before"] = numbers_of(scans_.before);
    if (input_.scans() > 1) numbers_["after"] = numbers_of(scans_.after);
    if (!aligns) return;
    numbers_["align"] = numbers_of(*scans_.alignment);
    if (scans_.pairs_rms) numbers_["align"]["pairs_rms"] = *scans_.pairs_rms;
    io::replace_text(folder_ / "motion.txt", matrix_text(scans_.alignment->motion));
  }

  void find_change(Step step) {
    const PointCloud &before = scans_.before.cloud, &after = scans_.after.cloud;
    require_overlap(before, after, input_.change.depth);
    timed("sides", [&] { guide_ = guide_along(before, input_.air, workers_); });
    const double error = scans_.alignment ? scans_.alignment->error : 0;
    timed("distances",
          [&] { change_ = measure_change(before, after, input_.change, error, guide_, workers_); });
    judge_distances(change_, workers_.warn);
    timed("clusters", [&] { find_clusters(before, after, guide_, workers_, change_); });
    numbers_["change"] = numbers_of(change_);
    io::replace_text(folder_ / "clusters.csv",
                     csv_of(numbers_["change"]["clusters"], {"kind", "cluster", "volume", "x", "y",
                                                             "z", "depth", "points", "seen"}));
    workers_.say(
        fmt::format("Change is detected from {:.3g} m, as a median", change_.median_detection()));
    write_bodies("loss", change_.losses);
    write_bodies("gain", change_.gains);
    write_views();
    if (step == Step::kChange || step == Step::kCase) write_distances();
  }

  void write_bodies(const char* kind, const std::vector<Cluster>& clusters) const {
    io::make_folder(folder_ / "bodies");
    double volume = 0;
    for (int number = 0; const Cluster& cluster : clusters) {
      io::write_mesh(folder_ / body_name(kind, ++number), cluster.body.surface, label());
      volume += cluster.body.volume;
    }
    std::string line = fmt::format("Clusters of {}: {}", kind, clusters.size());
    if (!clusters.empty()) {
      const ChangeVolume& largest = clusters.front().body;
      line +=
          fmt::format(", with {:.4g} m3. The largest has {:.4g} m3, at ({:.1f}, {:.1f}, {:.1f})",
                      volume, largest.volume, largest.centre.x, largest.centre.y, largest.centre.z);
    }
    workers_.say(line);
  }

  // The whole, and the surroundings of the largest clusters if those are much smaller.
  void write_views() const {
    const Box& whole = scans_.before.cloud.bounds();
    Box near;
    for (const auto* clusters : {&change_.losses, &change_.gains}) {
      for (const Cluster& each : *clusters) {
        if (each.body.volume > 0.05 * clusters->front().body.volume)
          near.include(each.body.vertices.bounds());
      }
    }
    Json views{{"views", Json::array({view_of(change_, frame_on(change_, whole))})}};
    if (!near.empty() && norm(near.size()) < 0.25 * norm(whole.size()))
      views["views"].push_back(
          view_of(change_, frame_on(change_, near.grown(0.4 * norm(near.size())))));
    write_json(folder_ / "views.json", views, -1);
  }

  void write_distances() const {
    std::vector<float> cluster(change_.cores.size());
    for (const auto& [clusters, sign] : {std::pair{&change_.losses, -1}, {&change_.gains, 1}}) {
      for (int number = 0; const Cluster& each : *clusters) {
        number += sign;
        for (const int core : each.cores) cluster[core] = static_cast<float>(number);
      }
    }
    const std::vector<M3c2Distance>& all = change_.distances;
    write_cloud("change", change_.cores,
                {{"nx", [&](std::size_t i) { return all[i].direction[0]; }},
                 {"ny", [&](std::size_t i) { return all[i].direction[1]; }},
                 {"nz", [&](std::size_t i) { return all[i].direction[2]; }},
                 {"distance", [&](std::size_t i) { return all[i].value; }},
                 {"detection", [&](std::size_t i) { return all[i].detection; }},
                 {"significant", [&](std::size_t i) { return all[i].is_significant; }},
                 {"cluster", [&](std::size_t i) { return cluster[i]; }}});
  }

  const Cluster& rock() const {
    if (change_.losses.empty()) {
      throw bad_input(
          fmt::format("nothing was lost that is over {:.3g} m thick and {:.3g} m3 large{}. Check "
                      "the order of the "
                      "scans, the `viewpoint`, and that change.depth reaches the back of the scar",
                      *change_.settings.least, *change_.settings.least_volume,
                      change_.gains.empty() ? "" : ", though there is gain"));
    }
    if (input_.rock.cluster > std::ssize(change_.losses)) {
      io::refuse(input_, "rock.cluster",
                 fmt::format("is {}, but the losses end at {}. Choose one of those.",
                             input_.rock.cluster, change_.losses.size()));
    }
    return change_.losses[input_.rock.cluster - 1];
  }

  void write_rock() {
    const ChangeVolume& body = rock().body;
    io::write_mesh(folder_ / "rock.ply", body.surface, label());
    numbers_["rock"] = {{"cluster", input_.rock.cluster},
                        {"volume", body.volume},
                        {"centre", json_of(body.centre)},
                        {"seen", body.seen}};
    workers_.say(fmt::format("The rock has {:.4g} m3, and {:.0f} % of its surface was scanned",
                             body.volume, 100 * body.seen));
    if (body.seen < 0.95)
      workers_.warn(
          "over 5 % of the rock's surface is in neither scan. What those shadows hide is missing "
          "from its volume");
  }

  void make_mesh() {
    const PointCloud spliced =
        change_.losses.empty()
            ? PointCloud()
            : with_scars(scans_.before.cloud, scans_.after.cloud, change_.losses);
    const PointCloud& cloud = change_.losses.empty() ? scans_.before.cloud : spliced;
    const io::MeshSettings settings = settled(input_.mesh, cloud);
    const TriangleMesh mesh = mesh_surface(cloud, settings, plain_guide(input_.air), workers_);
    io::write_mesh(folder_ / "terrain.ply", mesh, label());
    cell_ = *settings.cell;
    double area = 0;
    for (int t = 0; t < mesh.triangle_count(); ++t) area += norm(mesh.area_vector(t));
    numbers_["mesh"] = {{"triangles", mesh.triangle_count()},
                        {"area", area},
                        {"cell", cell_},
                        {"gap", *settings.gap},
                        {"holes", *settings.holes}};
    workers_.say(fmt::format("The terrain has {} triangles on {:.0f} m2, from cells of {:.3g} m",
                             mesh.triangle_count(), area, cell_));
  }

  void find_joints(Step step) {
    io::JointSettings settings = input_.joints;
    if (step == Step::kCase && settings.box.empty())
      settings.box = rock().body.vertices.bounds().grown(3 * std::cbrt(rock().body.volume));
    const Scan& scan = input_.scans() > 1 ? scans_.after : scans_.before;
    JointFacets facets = find_facets(scan.cloud, settings, workers_);
    sets_ = find_sets(facets);
    const Json& joints = numbers_["joints"] = numbers_of(facets, *sets_);
    io::replace_text(folder_ / "joints.csv",
                     csv_of(joints["sets"], {"set", "dip", "dip_direction", "spacing", "scatter",
                                             "planes", "area"}));
    io::replace_text(folder_ / "planes.csv",
                     csv_of(joints["planes"], {"plane", "set", "x", "y", "z", "dip",
                                               "dip_direction", "area", "rms"}));
    const std::vector<int>& plane = facets.of_point;
    write_cloud(
        "facets", facets.cloud.points(),
        {{"plane", [&](std::size_t i) { return plane[i] + 1; }},
         {"set", [&](std::size_t i) { return plane[i] < 0 ? 0 : facets.all[plane[i]].set + 1; }}});
    const std::string for_cutter = cutter_sets(*sets_);
    numbers_["joints"]["cut"] = for_cutter;
    workers_.say(fmt::format("Planes: {}. Sets: {}{}", facets.all.size(), sets_->size(),
                             for_cutter.empty() ? "" : ". For a block: cut.sets = " + for_cutter));
  }

  const io::Survey& input_;
  Workers workers_;
  Folder folder_;
  Json numbers_{{"format", 1},
                {"title", input_.title},
                {"threads", workers_.threads},
                {"warnings", Json::array()}};
  Scans scans_;
  NormalGuide guide_;
  Change change_;
  double cell_ = 0;  // m, of the terrain
  std::optional<std::vector<FacetSet>> sets_;
};

}  // namespace

void carry_out(Step step, const io::Survey& input, const std::filesystem::path& folder,
               bool overwrite, const Workers& workers) {
  const bool needs_two = step != Step::kClean && step != Step::kMesh && step != Step::kJoints;
  if (needs_two && input.scans() < 2)
    io::refuse(input, "after", "is missing. Give a later scan too.");
  check_folder(folder, input, overwrite);
  try {
    Surveyor(input, folder, workers).carry_out(step);
  } catch (const std::bad_alloc&) {
    throw bad_input("the scans are too large for the memory. Set clean.crop or clean.thin");
  }
}

}  // namespace scree::survey
