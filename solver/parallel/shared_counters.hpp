// Whole numbers that any rank may read and change at any time, without the others' help.
#pragma once

#include <cstdint>
#include <memory>

#include "scree/solver/parallel/mpi_communicator.hpp"

namespace scree {

class SharedCounters {
 public:
  // Collective, as is the destructor. All start at 0. Bad input if MPI offers no way to share them.
  SharedCounters(const MpiCommunicator& ranks, int count);
  ~SharedCounters();
  SharedCounters(const SharedCounters&) = delete;
  SharedCounters& operator=(const SharedCounters&) = delete;

  // Returns the value before.
  std::int64_t add(int counter, std::int64_t amount);
  std::int64_t read(int counter) { return add(counter, 0); }

  // Where the first rank keeps them.
  class Store;

 private:
  std::unique_ptr<Store> store_;
};

}  // namespace scree
