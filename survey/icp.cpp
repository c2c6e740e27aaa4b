#include "scree/survey/icp.hpp"

#include <Eigen/Dense>
#include <algorithm>

#include "scree/solver/core/text.hpp"
#include "scree/survey/plane_fit.hpp"

namespace scree::survey {
namespace {

using Vector6 = Eigen::Matrix<double, 6, 1>;
using Matrix6 = Eigen::Matrix<double, 6, 6>;

constexpr int kForPlane = 12, kInPatch = 16;
constexpr double kLeastOverlap = 0.05;

// Tukey's biweight, at its usual width in standard deviations.
double biweight(double residual, double deviation) {
  return square(max(1 - square(residual / (4.685 * deviation)), 0.0));
}

// A robust standard deviation about zero, from the median absolute value. NaN is ignored.
double deviation_of(std::vector<double> residuals) {
  for (double& residual : residuals) residual = fabs(residual);
  return max(1.4826 * median(std::move(residuals)), 1e-9);
}

class Icp {
 public:
  Icp(const PointCloud& fixed, const PointCloud& moving, int samples, const RigidTransform& start,
      const Workers& workers)
      : fixed_(fixed), workers_(workers), motion_(start) {
    Points points;
    for (const int i : spread_indices(moving.size(), samples)) points.push_back(moving[i]);
    samples_ = PointCloud(std::move(points));
    matches_.resize(samples_.size());
    for (const Vec3 point : samples_.points())
      size_ += norm_squared(point - motion_.pivot) / samples_.size();
    size_ = sqrt(size_);
  }

  // The scale of the weights shrinks slowly. The median alone would settle on the largest plane,
  // and slide along it.
  void approach() {
    double scale = kInfinity;
    for (int round = 0; round < 100; ++round) {
      match(round == 0 || scale > 3 * fixed_spacing_);
      require_matches();
      const double deviation = deviation_of(residuals());
      scale = round == 0 ? max(5 * deviation, size_ / 20) : max(deviation, 0.7 * scale);
      for (Match& each : matches_)
        each.weight = each.is_made() ? biweight(each.residual, scale) : 0;
      if (step() < 0.05 * deviation && scale == deviation) return;
    }
  }

  // A large change at one end tilts the fit, and no weight then tells it from the rest. So each
  // half of the scene is fitted alone, and the fit with the least median wins.
  void try_halves() {
    const RigidTransform start = motion_;
    RigidTransform best = motion_;
    match(false);
    double least = deviation_of(patch_means());
    for (const Vec3 way : {Vec3{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}, {1, -1, 0}}) {
      std::vector<double> stations;
      stations.reserve(matches_.size());
      for (const Match& each : matches_)
        stations.push_back(each.is_made() ? dot(each.place, way) : NAN);
      const double middle = median(stations);
      for (const double side : {-1, 1}) {
        motion_ = start;
        fit_to([&](std::size_t i) { return side * (stations[i] - middle) > 0; });
        const double deviation = deviation_of(patch_means());
        if (deviation < 0.95 * least && overlap() >= kLeastOverlap)
          least = deviation, best = motion_;
      }
    }
    motion_ = best;
  }

  // A change that is hardly above the noise still shows in the mean of a patch. Its weights are
  // narrow, as change widens the median, and there are samples to spare.
  void refine() {
    for (int round = 0; round < 30; ++round) {
      match(false);
      require_matches();
      const std::vector<double> means = patch_means();
      const double deviation = deviation_of(residuals()), of_means = deviation_of(means);
      for (std::size_t i = 0; i < matches_.size(); ++i) {
        Match& each = matches_[i];
        each.weight = each.is_made()
                          ? biweight(each.residual, deviation) * biweight(means[i], of_means / 2)
                          : 0;
      }
      result_.rms = deviation;
      result_.error = sqrt(max(square(of_means) - square(deviation) / kInPatch, 0.0));
      if (step() < 0.01 * deviation) return;
    }
  }

  Alignment result() {
    result_.motion = motion_;
    result_.overlap = overlap();
    result_.unchanged = share_of([](const Match& each) { return each.weight > 0; }) / overlap();
    return result_;
  }

 private:
  struct Match {
    Vec3 place, normal;
    double residual = NAN, weight = 0;
    double tilt_variance = 0;  // of the normal, from noise

    bool is_made() const { return !std::isnan(residual); }
  };

  // A sample beyond the rim of the other scan has its neighbours all to one side. From afar that
  // is allowed for, as a tilted plane looks the same.
  void match(bool is_far) {
    workers_.for_each<Neighbours>("Aligning", samples_.size(), [&](int i, Neighbours& found) {
      const Vec3 place = motion_(samples_[i]);
      fixed_.nearest(place, kForPlane, found);
      const PlaneFit fit = fit_plane(fixed_, found);
      const double height = fit.height(place);
      const double slack = 1.5 * sqrt(fit.variance.y) + (is_far ? 0.7 : 0.2) * fabs(height);
      matches_[i] = {};
      if (fit.normal == Vec3{} || norm(across(place - fit.centre, fit.normal)) > slack) return;
      matches_[i] = {place, fit.normal, height, 0,
                     fit.variance.x / fit.variance.y / (kForPlane - 3)};
    });
  }

  template <class Counts>
  double share_of(const Counts& counts) const {
    return static_cast<double>(std::ranges::count_if(matches_, counts)) / samples_.size();
  }
  double overlap() const {
    return share_of([](const Match& each) { return each.is_made(); });
  }
  void require_matches() const {
    if (overlap() < kLeastOverlap)
      throw no_overlap("under 5 % of the later one lies over the earlier");
  }

  template <class IsChosen>
  void fit_to(const IsChosen& is_chosen) {
    match(false);
    for (int round = 0; round < 6; ++round) {
      std::vector<double> chosen = residuals();
      for (std::size_t i = 0; i < chosen.size(); ++i) chosen[i] = is_chosen(i) ? chosen[i] : NAN;
      const double deviation = deviation_of(chosen);
      for (std::size_t i = 0; i < chosen.size(); ++i)
        matches_[i].weight = std::isnan(chosen[i]) ? 0 : biweight(chosen[i], deviation);
      const bool has_settled = step() < 0.2 * deviation;
      match(false);
      if (has_settled) return;
    }
  }

  std::vector<double> residuals() const {
    std::vector<double> all(matches_.size());
    std::ranges::transform(matches_, all.begin(), &Match::residual);
    return all;
  }

  std::vector<double> patch_means() const {
    std::vector<double> means(matches_.size(), NAN);
    workers_.for_each<Neighbours>("Aligning", samples_.size(), [&](int i, Neighbours& found) {
      if (!matches_[i].is_made()) return;
      samples_.nearest(samples_[i], kInPatch, found);
      std::erase_if(found, [&](Neighbour each) { return !matches_[each.index].is_made(); });
      // Normals have no side, so each offset is taken along this one's.
      double sum = 0;
      for (const Neighbour& each : found) {
        const Match& other = matches_[each.index];
        sum += other.residual * dot(other.normal, matches_[i].normal);
      }
      means[i] = found.empty() ? matches_[i].residual : sum / static_cast<double>(found.size());
    });
    return means;
  }

  // One Gauss-Newton step, which returns how far it moved the samples. Motions that only the noise
  // of the normals constrains are left alone.
  double step() {
    const Vec3 centre = motion_(motion_.pivot);
    Matrix6 stiffness = Matrix6::Zero();
    Vector6 load = Vector6::Zero();
    std::vector<double> tilts;
    double weights = 0;
    for (const Match& each : matches_) {
      if (each.weight == 0) continue;
      const Vec3 lever = cross(each.place - centre, each.normal) / size_;
      const Vector6 row{lever.x, lever.y, lever.z, each.normal.x, each.normal.y, each.normal.z};
      stiffness += each.weight * row * row.transpose();
      load -= each.weight * each.residual * row;
      weights += each.weight, tilts.push_back(each.tilt_variance);
    }
    const Eigen::SelfAdjointEigenSolver<Matrix6> modes(stiffness);
    const double least = weights * (2 * median(std::move(tilts)) + 1e-9);
    Vector6 move = Vector6::Zero();
    result_.free_motions = 0, ++result_.iterations;
    for (int k = 0; k < 6; ++k) {
      const Vector6 mode = modes.eigenvectors().col(k);
      if (modes.eigenvalues()[k] > least) {
        move += mode.dot(load) / modes.eigenvalues()[k] * mode;
      } else {
        ++result_.free_motions;
      }
    }
    const Vec3 turn = Vec3{move[0], move[1], move[2]} / size_;
    motion_ = motion_.then({centre, {move[3], move[4], move[5]}, rotation_about(turn)});
    return move.norm();
  }

  const PointCloud& fixed_;
  const double fixed_spacing_ = fixed_.spacing();
  const Workers& workers_;
  PointCloud samples_;
  std::vector<Match> matches_;
  RigidTransform motion_;
  double size_ = 0;  // m, the samples' radius of gyration
  Alignment result_;
};

}  // namespace

double RigidTransform::degrees() const {
  return std::atan2(norm(curl(rotation)), trace(rotation) - 1) / radians(1);
}

Mat3 rotation_about(Vec3 turn) {
  return rotation_matrix({std::cos(norm(turn) / 2), std::sin(norm(turn) / 2) * unit(turn)});
}

PointCloud moved(PointCloud cloud, const RigidTransform& motion) {
  Points points = std::move(cloud).release();
  std::ranges::transform(points, points.begin(), motion);
  return PointCloud(std::move(points));
}

RigidTransform motion_between(std::span<const Vec3> from, std::span<const Vec3> to) {
  Eigen::Matrix3Xd source(3, from.size()), target(3, to.size());
  Moments spread(from.front());
  for (int i = 0; i < std::ssize(from); ++i) {
    spread.add(from[i]);
    for (int axis = 0; axis < 3; ++axis) {
      source(axis, i) = (from[i] - from.front())[axis];
      target(axis, i) = (to[i] - to.front())[axis];
    }
  }
  if (const Vec3 variance = spread.fit().variance; variance.y <= 1e-4 * variance.z)
    throw bad_input("the pairs leave a turn open. Pick three or more that are not in a line");
  const Eigen::Matrix4d fit = Eigen::umeyama(source, target, false);
  RigidTransform motion{from.front(),
                        to.front() - from.front() + Vec3{fit(0, 3), fit(1, 3), fit(2, 3)}};
  for (int row = 0; row < 3; ++row) motion.rotation[row] = {fit(row, 0), fit(row, 1), fit(row, 2)};
  return motion;
}

Error no_overlap(const std::string& finding) {
  return bad_input("the clouds do not overlap: " + finding +
                   ". Check their shifts and the crop, or align them from picked point pairs");
}

void require_overlap(const PointCloud& first, const PointCloud& second, double reach) {
  if (first.bounds().grown(reach).meets(second.bounds())) return;
  throw no_overlap(text("one is about ", place_text(first.bounds().centre()), ", and the other ",
                        place_text(second.bounds().centre())));
}

Alignment align(const PointCloud& fixed, const PointCloud& moving, const Workers& workers) {
  const double reach = 0.1 * min(norm(fixed.bounds().size()), norm(moving.bounds().size()));
  require_overlap(fixed, moving, reach);
  Icp coarse(fixed, moving, 8'000, {moving.bounds().centre()}, workers);
  coarse.approach();
  coarse.try_halves();
  Icp fine(fixed, moving, 60'000, coarse.result().motion, workers);
  fine.refine();
  Alignment result = fine.result();
  result.iterations += coarse.result().iterations;

  const double expected =
      std::hypot(roughness_of(fixed), roughness_of(moving), fixed.spacing() / 10);
  if (result.rms > 5 * expected) {
    throw no_overlap(text("at best they stay ", result.rms,
                          " m apart, where their roughness explains ", expected, " m"));
  }
  // After so large a shift, it has probably found a place that merely looks alike.
  if (const double way = norm(result.motion.shift); way > 2 * reach)
    throw no_overlap(
        text("they fit only if one is moved by ", way, " m, which is too far to trust"));
  return result;
}

}  // namespace scree::survey
