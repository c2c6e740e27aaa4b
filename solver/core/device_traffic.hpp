// Counts what passes between the host and the device. The wrappers in device.hpp count it on every
// backend, so a CPU can tell what a GPU would have to copy and to wait for.
#pragma once

#include <cstdint>

namespace scree {

struct DeviceTraffic {
  std::int64_t bytes = 0;  // in either direction, without the kernels' own arguments
  std::int64_t fences = 0, launches = 0;

  void operator+=(const DeviceTraffic& more) {
    bytes += more.bytes, fences += more.fences, launches += more.launches;
  }
  DeviceTraffic operator-(const DeviceTraffic& earlier) const {
    return {bytes - earlier.bytes, fences - earlier.fences, launches - earlier.launches};
  }
};

// The sum so far, for the thread that launches kernels.
inline thread_local DeviceTraffic device_traffic;

}  // namespace scree
