#include "scree/solver/device.hpp"
#include "scree/solver/simulation.hpp"
#include "scree/solver/text.hpp"

namespace scree {

std::string backend_name() {
  return text("Kokkos ", KOKKOS_VERSION / 10000, '.', KOKKOS_VERSION / 100 % 100, '.',
              KOKKOS_VERSION % 100, ' ', Space::name());
}

KokkosSession::KokkosSession() { Kokkos::initialize(); }
KokkosSession::~KokkosSession() { Kokkos::finalize(); }

}  // namespace scree
