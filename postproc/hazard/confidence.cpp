#include "scree/postproc/hazard/confidence.hpp"

#include <algorithm>
#include <cmath>

namespace scree::hazard {

ShareInterval share_interval(std::int64_t count, std::int64_t total) {
  constexpr double kZ = 1.959963984540054;
  const double n = static_cast<double>(total), share = static_cast<double>(count) / n;
  const double middle = share + kZ * kZ / (2 * n), scale = 1 + kZ * kZ / n;
  const double half = kZ * std::sqrt(share * (1 - share) / n + kZ * kZ / (4 * n * n));
  return {count == 0 ? 0 : (middle - half) / scale, count == total ? 1 : (middle + half) / scale};
}

Share censored_share(std::int64_t count, std::int64_t total, std::int64_t unknown) {
  if (total == unknown) return {NAN, 0, 1};
  return {static_cast<double>(count) / static_cast<double>(total - unknown),
          share_interval(count, total).low, share_interval(count + unknown, total).high};
}

// The number of samples under the true percentile is binomial.
RankInterval percentile_interval(int per_cent, std::int64_t total) {
  constexpr double kTail = 0.025;
  const double n = static_cast<double>(total), p = per_cent / 100.0;
  // Nothing lies farther from the mean.
  const double reach = 10 * std::sqrt(n * p * (1 - p)) + 20;
  RankInterval interval{0, total + 1};
  double at_most = 0;
  for (auto count = static_cast<std::int64_t>(std::max(n * p - reach, 0.0)); count < total;
       ++count) {
    const auto k = static_cast<double>(count);
    at_most += std::exp(std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1) +
                        k * std::log(p) + (n - k) * std::log1p(-p));
    if (at_most <= kTail) interval.low = count + 1;
    if (at_most < 1 - kTail) continue;
    interval.high = count + 1;
    break;
  }
  return interval;
}

}  // namespace scree::hazard
