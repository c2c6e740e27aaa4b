// Times a benchmark, and counts its kernels, copies and allocations through Kokkos Tools.
#pragma once

#include <chrono>
#include <ostream>

namespace scree::kit {

class Stopwatch {
 public:
  virtual ~Stopwatch() = default;
  virtual void start();
  virtual double stop();  // s

 private:
  std::chrono::steady_clock::time_point start_;
};

// Waits for each kernel, so the benchmark runs more slowly. Only one can run at a time.
class Profiler : public Stopwatch {
 public:
  explicit Profiler(std::ostream& out) : out_(out) {}
  void start() override;
  // Prints what took the most time.
  double stop() override;

 private:
  std::ostream& out_;
};

}  // namespace scree::kit
