// The keys of masses, of what holds and breaks them, and of debris.
#include "scree/io/case/keys.hpp"

namespace scree::io {
namespace {

Keys cut_keys(BlockEntry& block) {
  Cut& cut = block.recipe.cut;
  const Condition cells{"with `fragments` above 1", cut.fragments > 1},
      slabs{"with `cut.slab` above 1", cut.slab > 1};
  return {
      Key{"fragments", &cut.fragments, "",
          "Cuts it into so many Voronoi cells, after any joints. Each run cuts anew"}
          .in({.low = 1, .high = Cut::kMostFragments}),
      Key{"cut.planes", &block.cut.planes, "m, degrees",
          "Joints, each through a point. The dip direction is clockwise from +y"},
      Key{"cut.sets", &block.cut.sets, "degrees, m",
          "Sets of parallel joints. Each joint is turned by up to the scatter"},
      Key{"cut.spacing_scatter", &cut.spacing_scatter, "",
          "The share by which a spacing may differ"}
          .in({.low = 0, .high = 0.9})
          .only({"with `cut.sets`", !block.cut.sets.values.empty()}),
      Key{"cut.levels", &cut.levels, "", "Of cells within cells"}
          .in({.low = 1, .high = 6})
          .only(cells),
      Key{"cut.slab", &cut.slab, "", "Makes the cells so many times thinner across a plane"}
          .in({.low = 1, .high = 20})
          .only(cells),
      Key{"cut.dip", &block.cut.dip, "degrees", "Of that plane"}
          .in({.low = 0, .high = 90})
          .only(slabs),
      Key{"cut.dip_direction", &block.cut.dip_direction, "degrees", "Of that plane"}
          .in({.low = 0, .high = 360})
          .only(slabs),
      Key{"cut.exponent", &cut.exponent, "",
          "The number of fragments larger than V goes as V to minus this"}
          .in({.low = 0.1, .high = 3})
          .only({"with `fragments` above 1, on one level", cells.holds && cut.levels == 1})
          .otherwise("about equal sizes"),
      Key{"cut.size_range", &cut.size_range, "", "The largest volume of that law, over the least"}
          .in({.low = 2, .high = 1e6})
          .only({"with `cut.exponent`", cut.exponent.has_value()}),
      Key{"cut.thinnest", &cut.thinnest, "m", "A cut that would leave a thinner sliver is not made"}
          .in(kPositive)
          .only({"with a cut", block.is_cut()})
          .otherwise("a small share of a fragment"),
  };
}

struct HoldNames {
  std::string_view force, torque, give, with, help;
};

Keys hold_keys(HoldEntry& hold, const HoldNames& names, Condition applies) {
  const Condition held{names.with, hold.force.has_value()};
  return {
      Key{names.force, &hold.force, "N", names.help}.in(kPositive).only(applies),
      Key{names.torque, &hold.torque, "N m", "At which it yields too"}
          .in(kNotNegative)
          .only(held)
          .otherwise("no limit"),
      Key{names.give, &hold.give, "m", "It is gone once it has yielded so far"}.in(kPositive).only(
          held),
  };
}

Keys fracture_keys(BlockEntry& block) {
  FractureEntry& entry = block.fracture;
  FractureLaw& rock = block.recipe.release.damage.edit().rock;
  const Condition breaks{"with `fracture.breaks`", entry.fracture.has_value()};
  return {
      Key{"fracture.breaks", &entry.fracture, "J/m²",
          "Turns on its [fracture map](fragments.md#fracture): the damage at which it breaks"}
          .in(kPositive),
      Key{"fracture.cracks", &entry.crack, "J/m²", "At which it shows cracks"}
          .in(kPositive)
          .only(breaks)
          .otherwise("half of that"),
      Key{"fracture.dents", &entry.dent, "J/m²", "At which it dents"}
          .in(kPositive)
          .only(breaks)
          .otherwise("a fifth of `cracks`"),
      Key{"fracture.radius", &rock.radius, "m",
          "Over which a blow spreads; at most the block's size"}
          .in(kPositive)
          .only(breaks),
      Key{"fracture.noise", &rock.noise, "", "The share by which that varies with the direction"}
          .in({.low = 0, .high = 0.9})
          .only(breaks),
      Key{"fracture.lean", &rock.lean, "", "Radii by which the damage reaches on along the blow"}
          .in({.low = 0, .high = 5})
          .only(breaks),
      Key{"fracture.recovery", &entry.recovery, "s", "In which damage falls to 1/e"}
          .in(kPositive)
          .only(breaks)
          .otherwise("it stays"),
      Key{"fracture.pieces", &rock.pieces, "", "Into which it breaks, at most"}
          .in({.low = 2, .high = 1000})
          .only(breaks),
      Key{"fracture.smallest", &entry.smallest, "m³", "A smaller piece breaks no further"}
          .in(kPositive)
          .only(breaks)
          .otherwise("a piece of 0.1 m or of half the radius across, whichever is larger"),
  };
}

}  // namespace

Keys mass_keys(BlockEntry& block) {
  BlockRecipe& recipe = block.recipe;
  const Condition loose{"without `fixed`", !recipe.release.is_fixed};
  const Condition carried{"with `fracture.from`", block.fracture.from.has_value()};
  return Keys{Key{"copies", &block.copies, "",
                  "So many along x, y and z from its position on, or in its source. Each is drawn "
                  "by itself"}
                  .in({.low = 1, .high = 1e6})
                  .otherwise("one"),
              Key{"spacing", &recipe.spacing, "m", "Between the copies"}
                  .only({"with `copies`, and without `source`",
                         !block.copies.empty() && !block.source})
                  .required(),
              Key{"fixed", &recipe.release.is_fixed, "", "Nothing moves it, unless it breaks"},
              Key{"path", &block.path, "s, m",
                  "Drives its centre along straight lines, without turning it"}
                  .only({"with `fixed`", !loose.holds})} +
         cut_keys(block) +
         hold_keys(block.anchor,
                   {"anchor.force", "anchor.torque", "anchor.give", "with `anchor.force`",
                    "Holds it, or each fragment, in its place up to this force"},
                   loose) +
         hold_keys(block.bond,
                   {"bond.force", "bond.torque", "bond.give", "with `bond.force`",
                    "Holds it to each bonded block that it touches at the start, up to this force"},
                   {}) +
         fracture_keys(block) +
         Keys{Key{"fracture.from", &block.fracture.from, "",
                  "An earlier run's `final/deposit.json`, from which it has its damage"}
                  .only({"with `fracture.breaks`, and without a cut or copies",
                         block.fracture.fracture && !block.is_cut() && block.copies.empty()}),
              Key{"fracture.since", &block.fracture.since, "s", "That it has had to recover"}
                  .in(kNotNegative)
                  .only(carried)};
}

Keys keys_of(DebrisEntry& debris) {
  const Condition poured{"without `from`", !debris.from};
  Keys own =
      Keys{Key{"polygon", &debris.polygon, "m", "Over which it is poured"}.in({.low = 3}),
           Key{"zone", &debris.zone, "", "The name of a `[[zone]]`, in place of that"},
           Key{"count", &debris.count, "", "Of blocks"}.in({.low = 1, .high = 1e6}).required()} +
      shape_keys(debris.block) + rock_keys(debris.block.recipe.release);
  for (Key& key : own) {
    if (key.condition.text.empty() || debris.from) key.condition = poured;
  }
  return Keys{Key{"from", &debris.from, "",
                  "An earlier run's `final/deposit.json`, whose loose blocks lie as they did"},
              Key{"released", &debris.is_released, "",
                  "They count as rock that falls, and are numbered as one more `[[block]]`"}
                  .only({"with `from`", debris.from.has_value()}),
              Key{"fixed", &debris.block.recipe.release.is_fixed, "",
                  "Once it has settled, nothing moves it"}} +
         own + fracture_keys(debris.block);
}

}  // namespace scree::io
