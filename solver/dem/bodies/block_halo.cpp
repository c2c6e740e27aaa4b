#include "scree/solver/dem/bodies/block_halo.hpp"

#include <algorithm>

namespace scree::dem {

void BlockHalo::connect(std::span<const Box> extents, std::span<const int> ids,
                        std::span<const Box> reaches) {
  std::vector<std::vector<int>> sends = search_.find(extents, reaches);
  const int own = static_cast<int>(extents.size());
  ghost_count_ = from_owners_.connect_ghosts(ranks_, sends, own);

  std::vector<int> shared = joined(sends);
  std::ranges::sort(shared);
  shared.erase(std::ranges::unique(shared).begin(), shared.end());
  claims_.clear();
  for (const int i : shared)
    claims_.push_back({static_cast<std::uint64_t>(ids[i]), ranks_.rank(), i});
  for (std::vector<int>& list : sends) {
    for (int& i : list) i = ids[i];
  }
  const std::vector<std::vector<int>> ghost_ids = ranks_.alltoall(sends);
  for (int rank = 0, ghost = own; rank < ranks_.size(); ++rank) {
    for (const int id : ghost_ids[rank])
      claims_.push_back({static_cast<std::uint64_t>(id), rank, ghost++});
  }
}

void BlockHalo::connect_to_owners() {
  std::vector<Claim> claims = claims_;
  for (Claim& claim : claims)
    claim.wants = claim.home == ranks_.rank(), claim.offers = !claim.wants;
  to_owners_.connect(ranks_, claims);
}

}  // namespace scree::dem
