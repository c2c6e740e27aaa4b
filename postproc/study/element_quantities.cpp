#include "scree/postproc/study/element_quantities.hpp"

#include <fmt/format.h>

namespace scree::study {
namespace {

// A test may be missing from some samples. It then has no value.
Quantity of_test(const std::string& test, const std::string& name, std::string_view unit,
                 const std::function<double(const element::Test&, const element::Result&)>& read) {
  return {.name = fmt::format("test.{}.{}", test, name),
          .unit = std::string(unit),
          .of_tests = [=](std::span<const TestOutcome> outcomes) -> double {
            for (const auto& [its_test, result] : outcomes) {
              if (its_test.name == test) return read(its_test, result);
            }
            return NAN;
          }};
}

void add_column(const std::string& test, const element::Column& column,
                std::vector<Quantity>& all) {
  const auto add = [&](const char* suffix, double (*keep)(double, double)) {
    all.push_back(of_test(test, fmt::format("{}.{}", column.name, suffix), column.unit,
                          [=](const element::Test&, const element::Result& result) {
                            double kept = NAN;
                            for (const auto& row : result.readings)
                              kept = keep(kept, row.*column.value);
                            return kept;
                          }));
  };
  add("min", [](double kept, double next) { return std::fmin(kept, next); });
  add("max", [](double kept, double next) { return std::fmax(kept, next); });
  add("last", [](double /*kept*/, double next) { return next; });
}

double value_on_curve(const CurvePlace& place, std::span<const element::Reading> rows) {
  Values xs;
  for (const element::Reading& row : rows) xs.push_back(row.*place.against.value);
  const std::vector<int> branches = branches_of(xs, place.slack);
  const auto [begin, end] = std::ranges::equal_range(branches, place.branch);
  // A test that has failed early stays as it ended.
  if (begin == end) return rows.back().*place.of.value;
  // The turning point starts the next branch as well.
  const auto first = max<std::ptrdiff_t>(begin - branches.begin() - 1, 0);
  auto nearest = first;
  for (auto n = first + 1; n < end - branches.begin(); ++n) {
    const double share = (place.x - xs[n - 1]) / (xs[n] - xs[n - 1]);
    if (share >= 0 && share <= 1)
      return std::lerp(rows[n - 1].*place.of.value, rows[n].*place.of.value, share);
    if (fabs(xs[n] - place.x) < fabs(xs[nearest] - place.x)) nearest = n;
  }
  return rows[nearest].*place.of.value;
}

}  // namespace

std::vector<Quantity> quantities_of(const io::ElementCase& input) {
  std::vector<Quantity> all;
  for (const io::TestEntry& entry : input.tests) {
    for (const element::Figure& figure : element::summary_of(entry.test, {})) {
      const auto read = [name = figure.name](const element::Test& test,
                                             const element::Result& result) -> double {
        const std::vector<element::Figure> figures = element::summary_of(test, result);
        const auto found = std::ranges::find(figures, name, &element::Figure::name);
        return found == figures.end() ? NAN : found->value;
      };
      all.push_back(of_test(entry.test.name, figure.name, figure.unit, read));
    }
    for (const element::Column& column : element::columns_of(entry.test))
      add_column(entry.test.name, column, all);
  }
  return all;
}

std::vector<int> branches_of(std::span<const double> xs, double slack) {
  std::vector<int> branches(xs.size());
  double direction = 0;
  std::size_t furthest = 0;
  for (std::size_t n = 1; n < xs.size(); ++n) {
    branches[n] = branches[n - 1];
    const double way = xs[n] - xs[furthest];
    if (direction * way <= 0 && fabs(way) <= slack) continue;
    if (direction * way < 0)
      std::ranges::fill(&branches[furthest + 1], &branches[n] + 1, branches[n] + 1);
    direction = way > 0 ? 1 : -1;
    furthest = n;
  }
  return branches;
}

Quantity curve_at(const CurvePlace& place) {
  return of_test(place.test,
                 fmt::format("{} at {} {} on branch {} within {}", place.of.name,
                             place.against.name, place.x, place.branch, place.slack),
                 place.of.unit, [place](const element::Test&, const element::Result& result) {
                   return value_on_curve(place, result.readings);
                 });
}

}  // namespace scree::study
