// Whole numbers that any rank may read and change at any time, without the others' help.
#pragma once

#include <cstdint>
#include <memory>

#include "scree/solver/parallel/mpi_communicator.hpp"

namespace scree {

class SharedCounters {
 public:
  // Collective, as is the destructor. All counters start at 0. It is bad input if MPI offers no way
  // to share them.
  SharedCounters(const MpiCommunicator& ranks, int count);
  ~SharedCounters();
  SharedCounters(const SharedCounters&) = delete;
  SharedCounters& operator=(const SharedCounters&) = delete;

  // Adds atomically, and returns the value from before.
  std::int64_t add(int counter, std::int64_t amount);
  std::int64_t read(int counter) { return add(counter, 0); }

  // The first rank keeps the values, in one of two ways.
  class Store;

 private:
  std::unique_ptr<Store> store_;
};

}  // namespace scree
