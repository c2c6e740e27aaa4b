// Turns the grains and their contacts into results, on the host.
#pragma once

#include "scree/solver/core/records.hpp"
#include "scree/solver/dem/spheres/contact_samples.hpp"
#include "scree/solver/dem/spheres/records.hpp"

namespace scree::grains {

// This rank's share. Its numbers are still to be summed over the ranks. It goes by the order of the
// ids, because the store's is another after a restart.
struct Observation {
  Observation(const StoreView& on_host, std::vector<ContactSample> all_contacts, Vec3 world_origin);

  StoreView store;
  std::vector<int> present;  // the grains that are not gone
  std::vector<ContactSample> contacts;
  Vec3 origin;

  Picture picture() const;
  // Of the free grains, about the world's origin.
  Totals totals(Vec3 gravity) const;
  // Of the grains on the terrain, the domain's faces and fixed blocks, within a box.
  Vec3 force_in(const Box& box) const;
  // Only one rank counts a contact across a border.
  bool counts(const ContactSample& contact) const { return contact.first < store.own_count; }
};

}  // namespace scree::grains
