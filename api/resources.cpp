#include "scree/api/resources.hpp"

#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace scree::api {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

// From a line such as "MemAvailable:  1024 kB".
std::optional<double> bytes_in(const char* file, const std::string& label) {
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);) {
    if (line.starts_with(label)) return 1024 * std::stod(line.substr(label.size()));
  }
  return std::nullopt;
}

// This process's control groups and all above them, since any may hold a limit. Version 1 has a
// tree for each controller, and version 2 one tree with no name.
std::vector<std::filesystem::path> control_groups() {
  std::vector<std::filesystem::path> folders;
  std::ifstream in("/proc/self/cgroup");
  for (std::string id, tree, group;
       std::getline(in, id, ':') && std::getline(in, tree, ':') && std::getline(in, group);) {
    folders.push_back(std::filesystem::path("/sys/fs/cgroup") / tree);
    for (const auto& name : std::filesystem::path(group).relative_path()) {
      folders.push_back(folders.back() / name);
    }
  }
  return folders;
}

// A missing file, "max" and -1 all mean no limit.
double read_limit(std::istream& in) {
  double limit = 0;
  return in >> limit && limit > 0 ? limit : kUnlimited;
}

// The bytes that the group's processes hold, without the file cache, which the system can drop.
double bytes_used(const std::filesystem::path& group) {
  std::ifstream in(group / "memory.stat");
  std::string name;
  for (double bytes = 0; in >> name >> bytes;) {
    if (name == "anon" || name == "total_rss") return bytes;
  }
  return 0;
}

double core_quota(const std::filesystem::path& group) {
  std::ifstream both(group / "cpu.max");
  std::ifstream quota_file(group / "cpu.cfs_quota_us"), period_file(group / "cpu.cfs_period_us");
  const bool version2 = both.is_open();
  const double quota = read_limit(version2 ? both : quota_file);
  const double period = read_limit(version2 ? both : period_file);
  return period < kUnlimited ? quota / period : kUnlimited;
}

}  // namespace

int usable_cores() {
  cpu_set_t mask;
  double cores = std::thread::hardware_concurrency();
  if (sched_getaffinity(0, sizeof mask, &mask) == 0) cores = CPU_COUNT(&mask);
  for (const auto& group : control_groups()) cores = std::min(cores, core_quota(group));
  return std::max(1, static_cast<int>(cores));
}

double free_node_memory() {
  double bytes = bytes_in("/proc/meminfo", "MemAvailable:").value_or(kUnlimited);
  for (const auto& group : control_groups()) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      std::ifstream in(group / name);
      bytes = std::min(bytes, read_limit(in) - bytes_used(group));
    }
  }
  return bytes;
}

double free_address_space() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kUnlimited;
  return static_cast<double>(limit.rlim_cur) - bytes_in("/proc/self/status", "VmSize:").value_or(0);
}

double resident_memory() {
#ifdef __GLIBC__
  // Memory that has been freed would count otherwise.
  malloc_trim(0);
#endif
  return bytes_in("/proc/self/status", "VmRSS:").value_or(0);
}

// getrusage() would also count the launcher, whose peak a process inherits.
double peak_memory() { return bytes_in("/proc/self/status", "VmHWM:").value_or(0); }

}  // namespace scree::api
