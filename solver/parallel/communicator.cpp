#include "scree/solver/parallel/communicator.hpp"

#include <algorithm>
#include <cstring>

#include "scree/solver/core/errors.hpp"

namespace scree {
namespace {

class SerialCommunicator final : public Communicator {
  int rank() const override { return 0; }
  int size() const override { return 1; }
  int size_on_node() const override { return 1; }
  const Communicator& half() const override { return *this; }
  void allreduce(std::span<double> /*values*/, Reduction /*reduction*/) const override {}
  std::string broadcast(std::string text, int /*from*/) const override { return text; }
  double exclusive_sum(double /*value*/) const override { return 0; }
  std::unique_ptr<StarForest> make_star_forest(std::span<const RemoteIndex> /*wanted*/,
                                               int /*offered*/) const override {
    return nullptr;
  }
  Traffic traffic() const override { return {}; }
  void alltoall_bytes(std::span<const std::span<const std::byte>> outgoing,
                      const Allocate& allocate) const override {
    std::ranges::copy(outgoing[0], static_cast<std::byte*>(allocate(0, outgoing[0].size())));
  }
  void allgather_items(const void* own, std::size_t count, std::size_t item_bytes,
                       void* all) const override {
    std::memcpy(all, own, count * item_bytes);
  }
};

}  // namespace

void Communicator::fail_together(const std::function<void()>& work) const {
  int status = 0;
  std::string message;
  try {
    work();
  } catch (const Error& error) {
    status = static_cast<int>(error.failure());
    message = error.what();
  }
  const int speaker = static_cast<int>(min(status != 0 ? rank() : size()));
  if (speaker == size()) return;
  status = static_cast<int>(max(speaker == rank() ? status : 0));
  throw Error(static_cast<Failure>(status), broadcast(message, speaker));
}

std::shared_ptr<const std::byte> Communicator::share_on_node(std::size_t size,
                                                             const Fill& fill) const {
  const std::shared_ptr<std::byte[]> bytes(new std::byte[size]);
  fail_together([&] { fill(bytes.get()); });
  return {bytes, bytes.get()};
}

std::unique_ptr<Communicator> single_rank() { return std::make_unique<SerialCommunicator>(); }

}  // namespace scree
