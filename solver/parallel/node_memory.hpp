// Memory that one process writes and others on its machine read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace scree {

struct MemoryOffer {
  std::int64_t process = 0, descriptor = -1, token = 0;
};

// One rank offers the memory and sends the offer to the others. Both functions return null where
// the system does not allow sharing.
std::shared_ptr<std::byte> offer_memory(std::size_t size, MemoryOffer& offer);
std::shared_ptr<std::byte> accept_memory(std::size_t size, const MemoryOffer& offer);

}  // namespace scree
