#include "scree/tests/kit/table.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <limits>
#include <stdexcept>

namespace scree::kit {
namespace {

double rate_of(const Measurement& measured) { return measured.work / measured.seconds; }

}  // namespace

void write(std::ostream& out, const Results& results) {
  out << std::setprecision(std::numeric_limits<double>::max_digits10);
  for (const auto& [name, measured] : results) {
    for (const Figure& figure : measured.figures) {
      out << name << ' ' << measured.work << ' ' << measured.seconds << ' '
          << std::quoted(figure.name) << ' ' << figure.value << ' ' << figure.tolerance << '\n';
    }
  }
}

Results read(std::istream& in) {
  Results results;
  for (std::string name; in >> name;) {
    Measurement& measured = results[name];
    Figure& figure = measured.figures.emplace_back();
    in >> measured.work >> measured.seconds >> std::quoted(figure.name) >> figure.value >>
        figure.tolerance;
    if (!in) throw std::runtime_error("the reference was not written by --save, or is cut off");
  }
  return results;
}

bool print_rows(std::ostream& out, const Benchmark& benchmark, const Measurement& measured,
                const Results* reference) {
  const bool is_known = reference && reference->contains(benchmark.name);
  const Measurement other = is_known ? reference->at(benchmark.name) : Measurement{};
  out << std::left << std::setw(11) << benchmark.name << std::setprecision(5) << rate_of(measured)
      << ' ' << benchmark.unit << "/s, in " << std::setprecision(3) << measured.seconds << " s";
  if (is_known) out << ": " << rate_of(measured) / rate_of(other) << " times the reference";
  out << '\n';

  bool all_agree = true;
  for (const Figure& figure : measured.figures) {
    out << "  " << std::setw(20) << figure.name << std::setprecision(10) << std::setw(15)
        << figure.value;
    bool agrees = std::isfinite(figure.value) && !reference;
    const auto known = std::ranges::find(other.figures, figure.name, &Figure::name);
    if (known != other.figures.end()) {
      const double difference = std::fabs(figure.value - known->value),
                   tolerance = std::max(figure.tolerance, known->tolerance);
      agrees = std::isfinite(figure.value) && difference <= tolerance;
      out << "reference " << std::setw(15) << known->value << std::setprecision(2) << "differs by "
          << difference << " of " << tolerance << " allowed";
    } else if (reference) {
      out << "is not in the reference";
    }
    out << (agrees ? "\n" : "  FAILED\n");
    all_agree = all_agree && agrees;
  }
  out << std::right << std::flush;
  return all_agree;
}

}  // namespace scree::kit
