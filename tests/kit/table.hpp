// The benchmarks' results, beside those of another build.
#pragma once

#include <iosfwd>
#include <map>

#include "scree/tests/kit/benchmarks.hpp"

namespace scree::kit {

// By benchmark.
using Results = std::map<std::string, Measurement>;

void write(std::ostream& out, const Results& results);
// Throws if the text is not what write() makes.
Results read(std::istream& in);

// Returns false if a figure is not finite, or if a reference is given and the figure is missing
// from it or beyond the tolerance.
bool print_rows(std::ostream& out, const Benchmark& benchmark, const Measurement& measured,
                const Results* reference);

}  // namespace scree::kit
