// The benchmarks that need no input file, with figures that show whether two backends agree.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "scree/tests/kit/profile.hpp"

namespace scree::kit {

struct Figure {
  std::string name;
  double value;
  double tolerance;  // by which another backend's value may differ
};

struct Measurement {
  double work;     // in the benchmark's unit
  double seconds;  // without setting up the scene
  std::vector<Figure> figures;
};

struct Benchmark {
  const char* name;
  const char* unit;
  Measurement (*run)(Stopwatch& stopwatch);
};

std::span<const Benchmark> benchmarks();

}  // namespace scree::kit
