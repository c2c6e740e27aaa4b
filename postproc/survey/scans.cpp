#include "scree/postproc/survey/scans.hpp"

#include <fmt/format.h>

#include "scree/io/case/loaded_case.hpp"
#include "scree/io/read/cloud_file.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/survey/clean.hpp"
#include "scree/survey/cliff.hpp"
#include "scree/survey/simulated_scan.hpp"

namespace scree::survey {
namespace {

// Fewer span no surface.
constexpr int kFewestPoints = 30;

CliffPlan plan_of(const io::CliffEntry& cliff, std::int64_t seed) {
  CliffPlan plan{{}, {}, cliff.width, cliff.height, cliff.slope, cliff.fall, seed};
  for (int n = 0; n < 3; ++n) {
    const std::vector<double>& set = cliff.sets.values[n];
    plan.normals[n] = dip_normal(set[0], set[1]), plan.spacings[n] = set[2];
  }
  return plan;
}

// One scan on its way.
class Taker {
 public:
  Taker(const io::Survey& input, bool is_later, const Workers& workers, Scan& scan)
      : input_(input),
        entry_(is_later ? input.after : input.before),
        is_later_(is_later),
        name_(entry_.file ? entry_.file->string()
              : is_later  ? "after"
                          : "before"),
        workers_(workers),
        scan_(scan) {}

  void fetch(const std::optional<Cliff>& cliff) {
    if (entry_.file) {
      read();
    } else if (cliff) {
      scan(is_later_ ? cliff->after : cliff->before, cliff->window);
    } else {
      scan(scene(), {});
    }
    for (Vec3& point : points_) point += entry_.shift;
    scan_.staged.pivot += entry_.shift;
  }

  void move(const RigidTransform& motion) {
    std::ranges::transform(points_, points_.begin(), motion);
  }

  void crop_and_thin() {
    const io::CleanSettings& clean = input_.clean;
    const Box whole = bounds_of(points_);
    if (!clean.crop.empty())
      scan_.cropped = drop([&](Vec3 point) { return !clean.crop.contains(point); });
    if (scan_.cropped > 0 && points_.size() < kFewestPoints) {
      refuse(
          fmt::format("the crop is {}, as the cloud lies from {} to {}. Move or widen clean.crop",
                      points_.empty() ? "empty" : "nearly empty", place_text(whole.low),
                      place_text(whole.high)));
    }
    if (!clean.thin) return;
    scan_.voxel_downsampled = std::ssize(points_);
    points_ = voxel_downsampled(points_, *clean.thin, Thinning::kCentral);
    scan_.voxel_downsampled -= std::ssize(points_);
  }

  void index() { scan_.cloud = PointCloud(std::move(points_)); }

  void sift() {
    const io::CleanSettings& clean = input_.clean;
    require_surface();
    if (clean.outliers)
      scan_.outliers = drop_marked(find_outliers(scan_.cloud, *clean.outliers, workers_));
    if (clean.vegetation == io::Vegetation::kShape)
      scan_.by_shape =
          drop_marked(find_vegetation(scan_.cloud, clean.scales, clean.scatter, workers_));
    std::string line = fmt::format("{}: {} points, {:.3g} m apart", name_, scan_.cloud.size(),
                                   scan_.cloud.spacing());
    for (const auto& [count, cause] : {std::pair{scan_.by_class, "dropped by class"},
                                       {scan_.cropped, "cropped"},
                                       {scan_.voxel_downsampled, "thinned out"},
                                       {scan_.outliers, "outliers"},
                                       {scan_.by_shape, "of vegetation"}}) {
      if (count > 0) line += fmt::format("; {} {}", count, cause);
    }
    workers_.say(line);
  }

 private:
  [[noreturn]] void refuse(const std::string& complaint) const {
    throw bad_input(name_ + ": " + complaint);
  }

  template <class Unwanted>
  std::int64_t drop(const Unwanted& is_unwanted) {
    return static_cast<std::int64_t>(std::erase_if(points_, is_unwanted));
  }

  std::int64_t drop_marked(const RejectMask& marks) {
    scan_.cloud = without(std::move(scan_.cloud), marks);
    require_surface();
    return std::ranges::count(marks, 1);
  }

  void require_surface() const {
    if (scan_.cloud.size() < kFewestPoints) {
      refuse(
          fmt::format("{} of {} points are left, and a surface needs {}. Give a denser cloud, or "
                      "clean it less",
                      scan_.cloud.size(), scan_.read, kFewestPoints));
    }
    if (scan_.cloud.spacing() < 1e-6)
      refuse("most points repeat others many times. Thin the cloud with clean.thin");
  }

  void read() {
    workers_.progress("Reading", 0);
    io::CloudFile file = io::read_cloud(*entry_.file, workers_.warn);
    points_ = std::move(file.points);
    scan_.read = std::ssize(points_);
    if (entry_.up == io::UpAxis::kY) {
      for (Vec3& point : points_) point = {point.x, -point.z, point.y};
    }
    if (file.classes.empty() || input_.clean.vegetation == io::Vegetation::kKeep) return;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < points_.size(); ++i) {
      if (std::ranges::count(input_.clean.classes, file.classes[i]) == 0)
        points_[kept++] = points_[i];
    }
    points_.resize(kept);
    scan_.by_class = scan_.read - std::ssize(points_);
  }

  TriangleMesh scene() const {
    TriangleMesh all;
    for (const std::filesystem::path& file : entry_.meshes) {
      const io::TerrainData data =
          io::read_terrain(file, {entry_.up}, workers_.warn, *single_rank());
      append(all, data.mesh.triangles.empty() ? data.heights.triangulated() : data.mesh);
    }
    return all;
  }

  void scan(const TriangleMesh& scene, Box window) {
    Scanner scanner{input_.sample.settings, {}, window};
    scanner.settings.seed = 2 * (scanner.settings.seed % 0x40000000) + is_later_;
    for (const std::vector<double>& row : input_.sample.stations.values)
      scanner.stations.push_back({row[0], row[1], row[2]});
    // With room for what alignment will move.
    if (const Box& crop = input_.clean.crop; !crop.empty() && window.empty() && !input_.align.pairs)
      scanner.window =
          crop.shifted(-entry_.shift).grown(norm(entry_.move) + 0.05 * norm(crop.size()));
    points_ = sample(scene, scanner, workers_);
    scan_.read = std::ssize(points_);
    if (points_.empty())
      refuse("nothing can be seen within the crop. Check it, and sample.stations");
    scan_.staged = {bounds_of(points_).centre(), entry_.move,
                    rotation_about(radians(1) * entry_.turn)};
    move(scan_.staged);
  }

  const io::Survey& input_;
  const io::ScanEntry& entry_;
  bool is_later_;
  std::string name_;
  const Workers& workers_;
  Scan& scan_;
  Points points_;
};

RigidTransform motion_of_pairs(const io::Survey& input, Scans& scans) {
  const auto columns = io::read_columns(*input.align.pairs, {{1, 2, 3, 4, 5, 6}, {}, {6, "m"}});
  Points from, to;
  for (std::size_t n = 0; n < columns[0].size(); ++n) {
    to.push_back({columns[0][n], columns[1][n], columns[2][n]});
    from.push_back({columns[3][n], columns[4][n], columns[5][n]});
  }
  const RigidTransform motion = motion_between(from, to);
  double sum = 0;
  for (std::size_t n = 0; n < from.size(); ++n) sum += norm_squared(motion(from[n]) - to[n]);
  scans.pairs_rms = sqrt(sum / static_cast<double>(from.size()));
  if (*scans.pairs_rms > 0.1 * norm(bounds_of(to).size())) {
    throw bad_input(text("the pairs miss each other by ", *scans.pairs_rms,
                         " m RMS, so they are not the same places. Check their order and units"));
  }
  return motion;
}

void align_scans(const RigidTransform& by_pairs, const Workers& workers, Scans& scans) {
  Alignment& found = scans.alignment.emplace(align(scans.before.cloud, scans.after.cloud, workers));
  scans.after.cloud = moved(std::move(scans.after.cloud), found.motion);
  const Vec3 centre = found.motion.pivot;
  workers.say(
      fmt::format("ICP has moved the later scan by {:.3f} m and {:.3f} degrees. {:.0f} % of it "
                  "overlaps, and {:.0f} % of that fits, to {:.3g} m RMS",
                  norm(found.motion(centre) - centre), found.motion.degrees(), 100 * found.overlap,
                  100 * found.unchanged, found.rms));
  found.motion = by_pairs.then(found.motion);
  if (found.overlap < 0.25 &&
      found.overlap * scans.after.cloud.size() < 0.25 * scans.before.cloud.size())
    workers.warn(
        "under a quarter of either scan lies over the other, so the alignment may be of a "
        "look-alike. Check it");
  if (found.free_motions == 0) return;
  workers.warn(
      fmt::format("the surface is too plain to fix {} of the six motions, which stay as they "
                  "were. Give picked point pairs, or take in more relief",
                  found.free_motions));
}

}  // namespace

double Scans::misalignment() const {
  const RigidTransform found = alignment ? alignment->motion : RigidTransform{};
  double worst = 0;
  // A rigid motion errs most at a corner.
  const Box& box = after.cloud.bounds();
  for (int k = 0; k < 8; ++k) {
    const Vec3 corner =
        box.low + each_product({1.0 * (k & 1), 1.0 * (k >> 1 & 1), 1.0 * (k >> 2)}, box.size());
    worst = max(worst, norm(found(after.staged(corner)) - before.staged(corner)));
  }
  return worst;
}

Scans take_scans(const io::Survey& input, bool aligns, const Workers& workers) {
  Scans scans;
  std::optional<Cliff> cliff;
  if (input.cliff) {
    cliff = make_cliff(plan_of(*input.cliff, input.sample.settings.seed));
    scans.fallen = cliff->fallen;
  }
  RigidTransform by_pairs;
  if (aligns && input.align.pairs)
    by_pairs = io::placed(input, "align.pairs", [&] { return motion_of_pairs(input, scans); });

  std::vector<Taker> takers{{input, false, workers, scans.before}};
  if (input.scans() > 1) takers.emplace_back(input, true, workers, scans.after);
  for (Taker& taker : takers) taker.fetch(cliff);
  if (scans.pairs_rms) takers.back().move(by_pairs);
  for (Taker& taker : takers) taker.crop_and_thin();
  workers.share("Indexing", static_cast<int>(takers.size()), 1,
                [&](int n, int) { takers[n].index(); });
  for (Taker& taker : takers) taker.sift();
  if (aligns)
    align_scans(scans.pairs_rms ? by_pairs : RigidTransform{scans.after.cloud.bounds().centre()},
                workers, scans);
  return scans;
}

}  // namespace scree::survey
