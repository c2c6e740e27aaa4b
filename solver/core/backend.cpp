#include "scree/solver/core/backend.hpp"

#include <cstdlib>

#include "scree/solver/core/device.hpp"
#include "scree/solver/core/text.hpp"

namespace scree {

std::string backend_name() {
  return text("Kokkos ", KOKKOS_VERSION / 10000, '.', KOKKOS_VERSION / 100 % 100, '.',
              KOKKOS_VERSION % 100, ' ', Space::name());
}

int backend_threads() { return Space().concurrency(); }

// A kernel that uses 255 registers for each thread can run an eighth of a GPU's threads at once.
int resident_threads() { return backend_threads() / 8; }

int thread_stride(int count) {
  constexpr int kWarp = 32;
  return clamp(resident_threads() / count, 1, kWarp);
}

KokkosSession::KokkosSession() : started_(!Kokkos::is_initialized()) {
  if (!started_) return;
  // Every rank would print its own advice on threads. What the user has set stands.
  setenv("KOKKOS_DISABLE_WARNINGS", "1", 0);
  Kokkos::initialize();
}

KokkosSession::~KokkosSession() {
  if (started_) Kokkos::finalize();
}

}  // namespace scree
