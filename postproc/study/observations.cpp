#include "scree/postproc/study/observations.hpp"

#include <fmt/format.h>

#include "scree/io/case/loaded_case.hpp"
#include "scree/postproc/study/observed_curve.hpp"

namespace scree::study {
namespace {

// Fewer tell too little of their own spread.
constexpr std::size_t kFewest = 5;

// The long axis of their scatter, pointing east.
Vec2 long_axis(const Polyline& points, Vec2 centre) {
  double xx = 0, xy = 0, yy = 0;
  for (const Vec2 point : points) {
    const auto [x, y] = point - centre;
    xx += x * x, xy += x * y, yy += y * y;
  }
  const double angle = 0.5 * std::atan2(2 * xy, xx - yy);
  return {std::cos(angle), std::sin(angle)};
}

class Observer {
 public:
  Observer(const io::Study& study, std::size_t entry, const StudiedCase& input,
           std::vector<Measure>& measures)
      : study_(study),
        entry_(study.observed[entry]),
        index_(static_cast<std::int64_t>(entry)),
        path_(fmt::format("observed.{}", entry)),
        studied_(input),
        input_(input.run),
        measures_(measures),
        found_{entry_.name, "m"} {}

  Observations stops(const io::Georeference& place, const Warn& warn) && {
    if (input_.blocks.empty()) refuse(study_, path_ + ".stops", "needs a case with blocks.");
    Polyline points = io::placed(study_, path_ + ".stops", [&] {
      return io::read_stops(*entry_.stops, entry_.options, entry_.table, place, warn);
    });
    const std::size_t outside = std::erase_if(points, std::not_fn(inside_of(entry_.mapped)));
    if (points.empty())
      refuse(study_, path_ + ".mapped", "holds none of the stops. Check its CRS.");
    if (outside > 0) {
      warn(fmt::format("{}: {} of the stops lie outside it, and do not count",
                       study_.place(path_ + ".mapped"), outside));
    }
    Vec2 centre = points.front();
    for (const Vec2 point : points)
      centre = centre + 1 / static_cast<double>(points.size()) * (point - points.front());
    const auto add_axis = [&](const char* name, Vec2 direction) {
      Values values;
      for (const Vec2 point : points) values.push_back(dot(point - centre, direction));
      add_spread(name, stop_along(centre, direction, entry_.mapped), values);
    };
    const Vec2 along = long_axis(points, centre);
    add_axis("along the stops' long axis", along);
    add_axis("across the stops' long axis", {-along.y, along.x});
    return std::move(found_);
  }

  Observations profile() && {
    if (!input_.has_points()) refuse(study_, path_ + ".profile", "needs a case with a [[fill]].");
    const Polyline points =
        io::placed(study_, path_ + ".profile", [&] { return io::read_profile(*entry_.profile); });
    const Polyline line = entry_.along.empty() ? Polyline{{0, 0}, {1, 0}} : entry_.along;
    const Vec2 span = line.back() - line.front();
    const std::vector<bool> left_out = leave_out(points.size());
    for (std::size_t n = 0; n < points.size(); ++n) {
      const auto [station, height] = points[n];
      const Quantity surface = surface_at(line.front() + station / norm(span) * span);
      found_.comparisons.push_back({"surface",
                                    add_measure(surface, {}),
                                    {height, entry_.error.value_or(input_.grid->cell / 2)},
                                    left_out[n],
                                    1,
                                    station});
    }
    return std::move(found_);
  }

  Observations curve() && {
    constexpr double kUsualError = 0.02;  // of the range of its values
    if (!studied_.tests) refuse(study_, path_ + ".curve", "needs a case with a [[test]].");
    const auto [places, values] = read_observed_curve(study_, index_, *studied_.tests);
    const auto [least, most] = std::ranges::minmax(values);
    if (least == most && !entry_.error)
      refuse(study_, path_ + ".error", "is missing, and the curve is level. Give it.");
    const double error = entry_.error.value_or(kUsualError * (most - least));
    const std::vector<bool> left_out = leave_out(places.size());
    for (std::size_t n = 0; n < places.size(); ++n) {
      found_.comparisons.push_back({*entry_.of,
                                    add_measure(curve_at(places[n]), {}),
                                    {values[n], error},
                                    left_out[n],
                                    1,
                                    places[n].x});
    }
    const element::Column &x = places.front().against, &y = places.front().of;
    found_.unit = y.unit;
    found_.axes = {std::string(x.name), std::string(y.name)};
    return std::move(found_);
  }

  Observations values() && {
    const std::string& name = *entry_.of;
    const std::vector<Quantity> known = quantities_of(studied_);
    if (const auto measure = measure_named(name, known)) {
      found_.unit = measure->quantity.unit;
      const std::size_t index = add_measure(measure->quantity, measure->statistic);
      for (const bool left_out : {false, true})
        compare_mean(name, index, part_of(entry_.values, left_out), left_out);
    } else if (const auto each = measure_named(name + ".mean", known)) {
      found_.unit = each->quantity.unit;
      add_spread(name, each->quantity, entry_.values);
    } else {
      refuse(study_, path_ + ".of", "is not known in this case. " + suggest_measure(name, known));
    }
    return std::move(found_);
  }

 private:
  // Unless all are left out, some are not.
  std::vector<bool> leave_out(std::size_t count) const {
    std::vector<bool> left_out;
    const auto few = static_cast<std::size_t>(entry_.left_out * static_cast<double>(count));
    for (const std::size_t n : Dice(study_.seed, Dice::kLeavingOut, index_).shuffled(count))
      left_out.push_back(n < few);
    return left_out;
  }

  Values part_of(const Values& values, bool is_left_out) const {
    const std::vector<bool> left_out = leave_out(values.size());
    Values part;
    for (std::size_t n = 0; n < values.size(); ++n) {
      if (left_out[n] == is_left_out) part.push_back(values[n]);
    }
    std::ranges::sort(part);
    return part;
  }

  std::size_t add_measure(const Quantity& quantity, Statistic statistic) {
    measures_.push_back({quantity.name, quantity, statistic});
    return measures_.size() - 1;
  }

  // The error of the measurements is in their scatter already, so it only sets a floor.
  void compare_mean(const std::string& name, std::size_t measure, const Values& part,
                    bool is_left_out) {
    if (part.empty()) return;
    const Estimate mean = estimate({}, part);
    const double least = entry_.error.value_or(0) / sqrt(static_cast<double>(part.size()));
    const bool is_known = least > 0 || (part.size() >= kFewest && mean.error() > 1e-9);
    if (!is_known && !is_left_out) {
      refuse(study_, path_ + ".error",
             fmt::format("is missing, and the {} values to be fitted do not tell it. Give the "
                         "standard deviation of one measurement.",
                         part.size()));
    }
    const double error = max(mean.error(), least);
    found_.comparisons.push_back(
        {name, measure, {mean.value, error > 0 ? error : NAN}, is_left_out, part.size()});
  }

  void add_spread(const std::string& name, const Quantity& quantity, const Values& values) {
    Spread spread{name, part_of(values, false), part_of(values, true)};
    const std::size_t mean = add_measure(quantity, {});
    const std::size_t deviation = add_measure(quantity, {Statistic::kDeviation});
    // One run of one block has no spread to compare.
    const bool has_spread = input_.ensemble.runs > 1 || input_.is_fragmental();
    for (const bool left_out : {false, true}) {
      const Values& part = left_out ? spread.left_out : spread.fitted;
      compare_mean("mean " + name, mean, part, left_out);
      const Estimate seen = estimate({Statistic::kDeviation}, part);
      if (!has_spread || part.size() < kFewest || seen.value <= entry_.error.value_or(1e-9))
        continue;
      const double own = sqrt(square(seen.value) - square(entry_.error.value_or(0)));
      found_.comparisons.push_back({"standard deviation " + name,
                                    deviation,
                                    {own, seen.error() * seen.value / own},
                                    left_out,
                                    part.size()});
    }
    for (const int per_cent : kPercentiles)
      spread.percentiles.push_back(add_measure(quantity, {Statistic::kPercentile, per_cent}));
    found_.spreads.push_back(std::move(spread));
  }

  const io::Study& study_;
  const io::ObservedEntry& entry_;
  std::int64_t index_;
  std::string path_;
  const StudiedCase& studied_;
  const io::Case& input_;
  std::vector<Measure>& measures_;
  Observations found_;
};

}  // namespace

Observations observe(const io::Study& study, std::size_t entry, const StudiedCase& input,
                     const io::Georeference& place, std::vector<Measure>& measures,
                     const Warn& warn) {
  Observer observer(study, entry, input, measures);
  if (study.observed[entry].stops) return std::move(observer).stops(place, warn);
  if (study.observed[entry].curve) return std::move(observer).curve();
  return study.observed[entry].profile ? std::move(observer).profile()
                                       : std::move(observer).values();
}

}  // namespace scree::study
