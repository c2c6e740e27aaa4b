// Starts and describes the Kokkos backend. This header does not include Kokkos.
#pragma once

#include <string>

namespace scree {

// The Kokkos version and execution space, as "Kokkos 3.4.1 Serial". Needs no running Kokkos.
std::string backend_name();

// How many threads this rank's kernels run on. Needs Kokkos.
int backend_threads();

// Starts Kokkos unless it is running, and ends it if it did. It must outlive every Simulation.
class KokkosSession {
 public:
  KokkosSession();
  ~KokkosSession();
  KokkosSession(const KokkosSession&) = delete;
  KokkosSession& operator=(const KokkosSession&) = delete;

 private:
  bool started_;
};

}  // namespace scree
