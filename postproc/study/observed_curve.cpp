#include "scree/postproc/study/observed_curve.hpp"

#include <fmt/format.h>

#include "scree/io/case/cross_checks.hpp"
#include "scree/io/case/loaded_case.hpp"
#include "scree/io/case/suggest.hpp"

namespace scree::study {
namespace {

// A logger's rows are far from independent, and each place costs the fit a surface.
constexpr std::size_t kMostPlaces = 100;
// A curve has turned once it has gone back by this share of its range.
constexpr double kSlack = 0.005;

bool is_strain(const element::Column& column) { return column.name.ends_with("_strain"); }

class CurveReader {
 public:
  CurveReader(const io::Study& study, std::size_t entry, const io::ElementCase& input)
      : study_(study), entry_(study.observed[entry]), path_(fmt::format("observed.{}.", entry)) {
    std::vector<std::string> names;
    for (const io::TestEntry& each : input.tests) {
      for (const element::Column& column : element::columns_of(each.test)) {
        names.push_back(fmt::format("test.{}.{}", each.test.name, column.name));
        if (names.back() == entry_.of) test_ = &each.test, of_ = column;
      }
    }
    if (test_ == nullptr) {
      refuse(study_, path_ + "of",
             "is no column of a test. " + io::suggest(*entry_.of, std::vector<std::string_view>(
                                                                      names.begin(), names.end())));
    }
    const std::vector<element::Column> columns = element::columns_of(*test_);
    const std::string name = entry_.against.value_or(std::string(driven_strain(*test_).name));
    const auto found = std::ranges::find(columns, name, &element::Column::name);
    if (found == columns.end()) {
      refuse(study_, path_ + "against",
             "is no column of that test. " + io::suggest(name, io::names_of(columns)));
    }
    against_ = *found;
    if (against_.name == of_.name)
      refuse(study_, path_ + "of", "is the column that it is read against. Name another.");
  }

  ObservedCurve read() const {
    io::PlainColumns table = entry_.table;
    if (table.columns.empty()) table.columns = {1, 2};
    if (table.columns.size() != 2)
      refuse(study_, path_ + "columns", "must be two: that of `against`, and that of `of`.");
    for (const element::Column& column : {against_, of_})
      table.units.emplace_back(is_strain(column) ? "m/m" : column.unit);
    const std::vector<Values> lists =
        io::placed(study_, path_ + "curve", [&] { return io::read_columns(*entry_.curve, table); });
    const Values& xs = lists[0];
    check_size(against_, xs), check_size(of_, lists[1]);
    const auto [low, high] = std::ranges::minmax(xs);
    if (low == high) refuse(study_, path_ + "curve", "has only one place. Check its `columns`.");
    const double slack = kSlack * (high - low);
    const std::vector<int> branches = branches_of(xs, slack);
    check_path(xs, branches.back(), slack);
    ObservedCurve curve;
    const std::size_t count = min(xs.size(), kMostPlaces);
    for (std::size_t k = 0; k < count; ++k) {
      const std::size_t n = k * (xs.size() - 1) / (count - 1);
      curve.places.push_back({test_->name, against_, of_, slack, branches[n], xs[n]});
      curve.values.push_back(lists[1][n]);
    }
    return curve;
  }

 private:
  // A heading need not name its unit, and laboratories seldom use Scree's.
  void check_size(const element::Column& column, const Values& values) const {
    const auto [low, high] = std::ranges::minmax(values);
    const double size = max(-low, high);
    double strain = test_->is_stress_controlled() ? test_->strain_limit : 0;
    for (const double each : test_->strains) strain = max(strain, fabs(each));
    const char* unit = nullptr;
    if (is_strain(column) && size > 3 * strain) unit = "%";
    if (column.unit == "Pa" && size > 0 && size < 0.01 * test_->initial_stress) unit = "kPa";
    if (unit == nullptr) return;
    refuse(study_, path_ + "curve",
           fmt::format("has {} up to {:g}, which looks like a number in {}. Put \"({})\" in its "
                       "heading, or give a `scale`.",
                       column.name, size, unit, unit));
  }

  // Where the test's path is known, the curve must follow it.
  void check_path(const Values& xs, int turns, double slack) const {
    const bool by_stress = test_->is_stress_controlled();
    if (against_.name != (by_stress ? driven_stress(*test_) : driven_strain(*test_)).name) return;
    Values path{by_stress && !test_->shears() ? test_->initial_stress : 0};
    for (std::int64_t cycle = 0; cycle < test_->cycles; ++cycle)
      path.insert(path.end(), test_->turning_points().begin(), test_->turning_points().end());
    const auto [least, most] = std::ranges::minmax(path);
    const auto [low, high] = std::ranges::minmax(xs);
    const char* key = by_stress ? "stress" : "strain";
    if (low < least - 4 * slack || high > most + 4 * slack) {
      refuse(study_, path_ + "curve",
             fmt::format("has {} from {:g} to {:g}, but the test goes from {:g} to {:g}. Check its "
                         "sign, unit and `columns`, or extend the test's `{}`.",
                         against_.name, low, high, least, most, key));
    }
    if (const int own = branches_of(path, slack).back(); turns > own) {
      refuse(study_, path_ + "curve",
             fmt::format("turns back more often than the test, {} times against {}. Give the "
                         "test's `{}` the same turning points, and keep the rows in their order.",
                         turns, own, key));
    }
  }

  const io::Study& study_;
  const io::ObservedEntry& entry_;
  std::string path_;
  const element::Test* test_ = nullptr;
  element::Column of_{}, against_{};
};

}  // namespace

ObservedCurve read_observed_curve(const io::Study& study, std::size_t entry,
                                  const io::ElementCase& input) {
  return CurveReader(study, entry, input).read();
}

}  // namespace scree::study
