#include "scree/solver/dem/blocks/block_module.hpp"

#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/dem/ccd/shaking_step.hpp"

namespace scree::dem {
namespace {

class BlockModule final : public Module {
 public:
  explicit BlockModule(const ModuleContext& context)
      : scene_(context.scene),
        ranks_(context.ranks),
        clock_(context.clock),
        timings_(context.timings),
        released_(std::ssize(context.releases)),
        blocks_(context.scene, context.releases, context.world, context.ranks, context.warn,
                context.is_coupled),
        ground_(context.scene),
        request_(step_request(context.scene, context.releases)) {}

  std::any solver() override { return &blocks_; }
  void restore(const SavedState& saved, double /*last_dt*/) override { blocks_.restore(saved); }
  void save(Snapshot& snapshot) override { blocks_.save(snapshot); }

  StepRequest stable_step(const StepRequest& earlier) override {
    const double time = clock_.time();
    const StepRequest own = blocks_.is_shaken(time)
                                ? request_under(ground_.view(Side::kHost), request_, time)
                                : request_;
    return earlier.max_dt < own.max_dt ? earlier : own;
  }
  void begin_step(const TimeStep& step) override { blocks_.drive(step.start, step.dt); }
  void advance_bodies(const TimeStep& step) override {
    const auto timed = timings_.time(Phase::kBlocks);
    blocks_.step(space_, step.start, step.dt);
  }
  bool at_rest() const override { return blocks_.at_rest() && !blocks_.is_shaken(clock_.time()); }
  void conclude() override { blocks_.conclude(); }

  std::vector<Channel> channels() override {
    const Written written = scene_.watch.counts_volumes ? Written::kInFramesAndAtEnd
                            : released_ > 0             ? Written::kInFrames
                                                        : Written::kNever;
    return {{"blocks", written,
             [this] { return block_surfaces(scene_, records(), clock_.time(), ranks_); },
             [this] { return block_state(scene_, records(), blocks_, ranks_); }}};
  }
  void add_totals(Totals& totals) override { totals += blocks_.totals(); }
  void add_probes(std::vector<double>& row) override { blocks_.add_probes(row); }
  void add_summary(std::vector<SummaryItem>& items) override {
    const CrowdStats crowd = blocks_.crowd_stats();
    if (crowd.steps == 0) return;
    items.insert(items.end(), {{"/crowd/steps", crowd.steps},
                               {"/crowd/block_steps", crowd.block_steps},
                               {"/crowd/deepest_overlap", crowd.overlap}});
  }
  std::string count_text() override { return counted(released_, "block"); }
  void add_bodies(std::vector<BlockRecord>& all) override { move_to_end(records(), all); }
  void take_events(std::vector<Event>& all) override { move_to_end(blocks_.take_events(), all); }

 private:
  // There may be millions, so they are not copied without need.
  template <class Item>
  static void move_to_end(std::vector<Item> items, std::vector<Item>& all) {
    items.insert(items.begin(), all.begin(), all.end());
    all = std::move(items);
  }

  // Collective.
  std::vector<BlockRecord> records() { return blocks_.records(clock_.time()); }

  Space space_;
  const Scene& scene_;
  const Communicator& ranks_;
  const Clock& clock_;
  Timings& timings_;
  std::int64_t released_;
  Blocks blocks_;
  GroundMotion ground_;
  StepRequest request_;
};

}  // namespace

// The other modules couple to the blocks, so this one exists even in a scene that has none.
ModuleType block_module() {
  return {.is_needed = [](const Scene& /*scene*/) { return true; },
          .forecast = forecast_blocks,
          .make = [](const ModuleContext& context) -> std::unique_ptr<Module> {
            return std::make_unique<BlockModule>(context);
          },
          .empty_channels =
              [](const Scene& /*scene*/) { return std::vector<Channel>{{.name = "blocks"}}; }};
}

}  // namespace scree::dem
