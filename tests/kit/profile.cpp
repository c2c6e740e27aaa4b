#include "scree/tests/kit/profile.hpp"

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <iomanip>
#include <map>

namespace scree::kit {
namespace {

namespace tools = Kokkos::Tools::Experimental;
using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

struct Entry {
  std::int64_t calls = 0;
  double seconds = 0, bytes = 0;
};

// Kokkos takes plain functions, so their state is global.
struct Tally {
  std::map<std::string, Entry> entries;
  std::vector<std::pair<Entry*, Clock::time_point>> open;  // a copy may launch a kernel
};

Tally& tally() {
  static Tally only;
  return only;
}

void begin(const std::string& name, std::uint64_t bytes) {
  Kokkos::fence();
  Entry& entry = tally().entries[name];
  ++entry.calls;
  entry.bytes += static_cast<double>(bytes);
  tally().open.emplace_back(&entry, Clock::now());
}

void end() {
  Kokkos::fence();
  tally().open.back().first->seconds += seconds_since(tally().open.back().second);
  tally().open.pop_back();
}

void begin_kernel(const char* name, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
  begin(name, 0);
}
void end_kernel(std::uint64_t /*id*/) { end(); }

void begin_copy(Kokkos::Tools::SpaceHandle to, const char* /*name*/, const void* /*address*/,
                Kokkos::Tools::SpaceHandle from, const char* /*name*/, const void* /*address*/,
                std::uint64_t bytes) {
  begin(std::string("copy from ") + from.name + " to " + to.name, bytes);
}

void allocate(Kokkos::Tools::SpaceHandle /*space*/, const char* /*name*/, const void* /*address*/,
              std::uint64_t bytes) {
  begin("allocations (not timed)", bytes);
  end();
}

void listen(bool on) {
  for (const auto set :
       {tools::set_begin_parallel_for_callback, tools::set_begin_parallel_reduce_callback,
        tools::set_begin_parallel_scan_callback})
    set(on ? begin_kernel : nullptr);
  for (const auto set :
       {tools::set_end_parallel_for_callback, tools::set_end_parallel_reduce_callback,
        tools::set_end_parallel_scan_callback})
    set(on ? end_kernel : nullptr);
  tools::set_begin_deep_copy_callback(on ? begin_copy : nullptr);
  tools::set_end_deep_copy_callback(on ? end : nullptr);
  tools::set_allocate_data_callback(on ? allocate : nullptr);
}

}  // namespace

void Stopwatch::start() {
  Kokkos::fence();
  start_ = Clock::now();
}

double Stopwatch::stop() {
  Kokkos::fence();
  return seconds_since(start_);
}

void Profiler::start() {
  tally() = {};
  listen(true);
  Stopwatch::start();
}

double Profiler::stop() {
  constexpr double kLeastShare = 0.01;
  const double seconds = Stopwatch::stop();
  listen(false);
  std::vector<std::pair<std::string, Entry>> rows(tally().entries.begin(), tally().entries.end());
  Entry host{0, seconds};
  for (const auto& row : rows) host.seconds -= row.second.seconds;
  rows.emplace_back("outside kernels and copies", host);
  std::ranges::sort(rows, {}, [](const auto& row) { return -row.second.seconds; });
  out_ << "        ms    calls       MB\n" << std::fixed << std::setprecision(1);
  for (const auto& [name, entry] : rows) {
    if (entry.seconds < kLeastShare * seconds && entry.bytes == 0) continue;
    out_ << std::setw(10) << 1e3 * entry.seconds << std::setw(9) << entry.calls << std::setw(9)
         << 1e-6 * entry.bytes << "  " << name << '\n';
  }
  out_ << std::defaultfloat;
  return seconds;
}

}  // namespace scree::kit
