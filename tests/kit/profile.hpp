// Times a benchmark, and counts its kernels, copies and allocations through Kokkos Tools.
#pragma once

#include <chrono>
#include <ostream>

#include "scree/tests/kit/benchmarks.hpp"

namespace scree::kit {

class WallClock : public Stopwatch {
 public:
  void start() override;
  double stop() override;

 private:
  std::chrono::steady_clock::time_point start_;
};

// Waits for each kernel, so the benchmark runs more slowly. Only one can run at a time.
class Profiler : public WallClock {
 public:
  explicit Profiler(std::ostream& out) : out_(out) {}
  void start() override;
  // Prints what took the most time.
  double stop() override;

 private:
  std::ostream& out_;
};

}  // namespace scree::kit
