#include "scree/survey/workers.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <future>
#include <vector>

namespace scree::survey {

void Workers::share(const char* task, int count, int stretch,
                    const std::function<void(int, int)>& work) const {
  std::atomic<std::int64_t> next = 0;
  const auto take_stretches = [&](bool speaks) {
    for (std::int64_t first = 0; (first = next.fetch_add(stretch)) < count;) {
      if (speaks) progress(task, static_cast<double>(first) / count);
      work(static_cast<int>(first),
           static_cast<int>(std::min<std::int64_t>(first + stretch, count)));
    }
  };
  std::vector<std::future<void>> others(std::clamp(count / stretch, 1, threads) - 1);
  for (auto& other : others) other = std::async(std::launch::async, take_stretches, false);
  take_stretches(true);
  for (auto& other : others) other.get();
}

}  // namespace scree::survey
