#include "scree/solver/parallel/ranks.hpp"

#include <algorithm>

#include "scree/solver/core/errors.hpp"

namespace scree {
namespace {

class SingleRank final : public Ranks {
  int rank() const override { return 0; }
  int size() const override { return 1; }
  int size_on_node() const override { return 1; }
  void reduce(std::span<double> /*values*/, Reduction /*reduction*/) const override {}
  std::string broadcast(std::string text, int /*from*/) const override { return text; }
  double sum_below(double /*value*/) const override { return 0; }
  std::unique_ptr<Fetch> plan_fetch(std::span<const Address> /*wanted*/,
                                    int /*offered*/) const override {
    return nullptr;
  }
  Traffic traffic() const override { return {}; }
  void exchange_bytes(std::span<const std::span<const std::byte>> outgoing,
                      const MakeRoom& make_room) const override {
    std::ranges::copy(outgoing[0], static_cast<std::byte*>(make_room(0, outgoing[0].size())));
  }
};

}  // namespace

void Ranks::agree(const std::function<void()>& work) const {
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

std::shared_ptr<const std::byte> Ranks::share(std::size_t size, const Fill& fill) const {
  const std::shared_ptr<std::byte[]> bytes(new std::byte[size]);
  agree([&] { fill(bytes.get()); });
  return {bytes, bytes.get()};
}

std::unique_ptr<Ranks> single_rank() { return std::make_unique<SingleRank>(); }

}  // namespace scree
