// How blocks leave their impacts on the ground.
#include "scree/postproc/validate/subject.hpp"

namespace scree::validate {
namespace {

struct Touchdown {
  double time;
  Vec3 point;
  double spin;
};

// Calls visit(previous, next) for the impacts at both ends of each jump. A sensor cannot tell
// impacts apart that follow each other closely, so those count as one, at the first.
template <class Visit>
void each_jump(const Subject& subject, const Visit& visit) {
  constexpr double kShortestJump = 0.2;  // s
  struct Chain {
    Touchdown first;
    double last_time;
  };
  std::map<report::BlockKey, Chain> chains;
  subject.folder.read("impacts.csv", [&](io::CsvReader& rows) {
    const report::KeyColumns keys(rows);
    const std::size_t time = rows.column("time"), x = rows.column("x"), y = rows.column("y"),
                      z = rows.column("z"), spin = rows.column("spin"), on = rows.column("on");
    while (rows.next()) {
      if (rows.text(on) != "ground") continue;
      const Touchdown now{
          rows.number(time), {rows.number(x), rows.number(y), rows.number(z)}, rows.number(spin)};
      Chain& chain = chains.try_emplace(keys.in(rows), Chain{now, now.time}).first->second;
      if (now.time - std::exchange(chain.last_time, now.time) >= kShortestJump)
        visit(std::exchange(chain.first, now), now);
    }
  });
}

// Against the height at which each jump ends.
template <class Value>
Quantity of_jumps(const char* name, const char* label, const char* unit, Value value) {
  const auto read = [value](const Subject& subject) {
    Curve values;
    each_jump(subject, [&](const Touchdown& from, const Touchdown& to) {
      values.push_back({to.point.z, value(from, to)});
    });
    return values;
  };
  return Quantity{name, label, unit, read}.against(Form::kCloud, "Elevation (m)");
}

// Each block's velocity at the end over that of the first at the start, by some measure of both.
template <class Measure>
Quantity of_rebounds(const char* name, const char* label, Measure measure) {
  const auto read = [measure](const Subject& subject) {
    const double before = measure(subject.folder.input().blocks.front().recipe.release.velocity);
    Curve values;
    for (const Vec3 after : vectors_at_the_end(subject, "v"))
      values.push_back({NAN, measure(after) / before});
    return values;
  };
  return {name, label, "", read};
}

}  // namespace

void add_impact_quantities(const io::Case& input, std::vector<Quantity>& known) {
  if (input.blocks.empty()) return;
  const auto length = [](const Touchdown& from, const Touchdown& to) {
    return norm(to.point - from.point);
  };
  const auto speed = [length](const Touchdown& from, const Touchdown& to) {
    return length(from, to) / (to.time - from.time);
  };
  const auto spin = [](const Touchdown& /*from*/, const Touchdown& to) { return to.spin; };
  for (Quantity jumps : {of_jumps("jump.length", "Length of a jump", "m", length),
                         of_jumps("jump.speed", "Speed over a jump", "m/s", speed),
                         of_jumps("jump.spin", "Spin in a jump", "rad/s", spin)})
    known.push_back(std::move(jumps).needs(input.output.impacts.has_value(), "output.impacts"));
  known.push_back(of_rebounds("rebound.normal", "Normal ratio", [](Vec3 v) { return fabs(v.z); }));
  known.push_back(
      of_rebounds("rebound.tangential", "Tangential ratio", [](Vec3 v) { return norm(plan(v)); }));
}

}  // namespace scree::validate
