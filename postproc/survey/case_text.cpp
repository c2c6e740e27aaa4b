#include "scree/postproc/survey/case_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scree/io/case/key.hpp"

namespace scree::survey {
namespace {

constexpr double kMostFragments = 2000;
constexpr int kPlainFragments = 50;

std::vector<FacetSet> usable(std::span<const FacetSet> sets) {
  std::vector<FacetSet> kept;
  for (const FacetSet& set : sets) {
    if (!std::isnan(set.spacing) && kept.size() < 3) kept.push_back(set);
  }
  return kept;
}

// Its volume, over its shadow along the way out.
double thickness_of(const Cluster& rock) {
  double shadow = 0;
  for (int t = 0; t < rock.body.surface.triangle_count(); ++t)
    shadow += 0.5 * fabs(dot(rock.body.surface.area_vector(t), rock.outward));
  return shadow > 0 ? rock.body.volume / shadow : 0;
}

void limit_fragments(std::vector<FacetSet>& sets, double volume, const Warn& warn) {
  double count = 1;
  for (const FacetSet& set : sets) count *= max(std::cbrt(volume) / set.spacing, 1.0);
  if (count <= kMostFragments) return;
  const double factor = pow(count / kMostFragments, 1 / static_cast<double>(sets.size()));
  for (FacetSet& set : sets) set.spacing *= factor;
  warn(fmt::format(
      "the joints would cut the rock into some {:.0f} fragments, so the case spaces them "
      "{:.2g} times wider. joints.csv has them as found",
      count, factor));
}

}  // namespace

std::string cutter_sets(std::span<const FacetSet> sets) {
  std::vector<std::string> rows;
  for (const FacetSet& set : usable(sets)) {
    const auto [dip, direction] = attitude_of(set.normal);
    rows.push_back(
        fmt::format("[{:.1f}, {:.1f}, {:.3g}, {:.1f}]", dip, direction, set.spacing, set.scatter));
  }
  return rows.empty() ? "" : fmt::format("[{}]", fmt::join(rows, ", "));
}

std::string case_text(const io::Survey& input, const Cluster& rock, std::vector<FacetSet> sets,
                      double terrain_cell, const Warn& warn) {
  const io::FallEntry& fall = input.fall;
  sets = usable(sets);
  limit_fragments(sets, rock.body.volume, warn);
  const double draw = fall.draw.value_or(thickness_of(rock) + terrain_cell);
  const Vec3 place = rock.body.centre + draw * rock.outward;
  std::string text = fmt::format(
      R"(# Made by scree survey{}.
title = {}

[run]
duration = {}

[[terrain]]
file = "terrain.ply"  # the earlier scan, with the scars from the later
ground = "slope"

[ground.slope]  # A scan says nothing of these. Calibrate them.
friction = {}
restitution = {}
rolling = {}

[[block]]
file = "rock.ply"  # {:.4g} m3
density = {}
position = [{:.4f}, {:.4f}, {:.4f}]  # {:.2f} m out of its scar. Without this, it starts in place.
fragments = {}
)",
      input.is_staged() ? ", from clouds that were sampled from a staged fall" : "",
      io::in_quotes(input.title.empty() ? "A surveyed rockfall" : input.title), fall.duration,
      fall.friction, fall.restitution, fall.rolling, rock.body.volume, fall.density, place.x,
      place.y, place.z, draw, fall.fragments.value_or(sets.size() < 3 ? kPlainFragments : 1));
  if (!sets.empty())
    text += "cut.sets = " + cutter_sets(sets) + "  # dip, dip direction, spacing, scatter\n";
  return text + io::zone_tables(input) + "\n[output]\nframes = 0.5\n";
}

}  // namespace scree::survey
