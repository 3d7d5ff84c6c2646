#include <kokkr/iterative/pipeline.hpp>
#include <kokkr/parallel/crew.hpp>
#include <kokkr/parallel/share.hpp>

namespace kokkr::detail {
namespace {

/// The helper's next job is at most this part of its share of what is left, so that it ends first.
constexpr double helper_caution = 0.5;

class Pipeline {
 public:
  Pipeline(const Call& call, Passes passes, const Setting& setting, Mailbox& mailbox)
      : call_(call),
        options_(call.plan.geometry.options),
        setting_(setting),
        store_(call.request.store),
        effort_(call.request.effort),
        update_(call, mailbox),
        feeder_(call, std::move(passes), update_, [this] { check(); }) {}

  void run() {
    if (!setting_.machine->capacity().loads_beside) {
      while (std::optional<Job> job = feeder_.next(call_.limits)) solve(loaded(std::move(*job)));
      return;
    }
    std::vector<Crew::Task> tasks{[&] { drive(); }, [&] { plan(); }, [&] { load(); }};
    if (setting_.helper != nullptr) tasks.emplace_back([&] { help(); });
    crew_.run(tasks);
  }

 private:
  void check() {
    update_.arrived();
    if (crew_.failed() || setting_.stop(batches_) || update_.alarmed()) throw Interrupted();
  }

  Job loaded(Job job) {
    check();
    const Phases::Activity loading(setting_.phases, "load");
    load_job(job, *setting_.machine, options_);
    return job;
  }

  void solve(const Job& job) {
    std::optional<Phases::Activity> activity(std::in_place, setting_.phases, "wait_for_gpu");
    GpuTurns* turns = setting_.placement.turns;
    std::optional<HeldTurn> turn(std::in_place, turns != nullptr ? &turns->kernels : nullptr);
    activity.emplace(setting_.phases, "solve");
    const Stopwatch watch;
    Solved solved = solve_job(call_, job, [&](double share) {
      check();
      call_.request.progress((done_ + share * job.cost) / call_.work.cost);
    });
    turn.reset();
    activity.emplace(setting_.phases, "checkpoint");
    keep(Share::Side::worker, std::move(solved), job.cost, watch.seconds());
  }

  void keep(Share::Side side, Solved solved, double cost, double seconds) {
    share_.record(side, cost, seconds);
    const std::lock_guard lock(mutex_);
    done_ = done_ + cost;
    batches_ = ++effort_.batches;
    effort_.flops += solved.flops;
    if (side == Share::Side::helper) effort_.helper_flops += solved.flops;
    store_.add(std::move(solved.records));
  }

  // Each of these four has a thread.

  void drive() {
    const auto take = [&] {
      const Phases::Activity waiting(setting_.phases, "wait_for_batch");
      return for_gpu_.take();
    };
    while (std::optional<Job> job = take()) solve(*job);
  }

  void load() {
    setting_.machine->adopt_thread(HostThreads::Niceness::feeder);
    while (std::optional<Job> job = planned_.take()) for_gpu_.put(loaded(std::move(*job)));
    for_gpu_.close();
  }

  void plan() {
    setting_.machine->adopt_thread(HostThreads::Niceness::feeder);
    std::optional<BatchLimits> helper_limits;
    if (setting_.helper != nullptr)
      helper_limits.emplace(call_.plan.geometry.structure, options_, *setting_.helper);
    while (std::optional<Job> job = feeder_.next(call_.limits)) {
      planned_.put(std::move(*job));
      const double affordable = helper_caution * share_.of_helper() * feeder_.cost_left();
      // The cores help only while the GPU has its next batch ready.
      if (!helper_limits || !for_helper_.idle() || !for_gpu_.full() ||
          affordable < feeder_.source_cost())
        continue;
      if (std::optional<Job> small = feeder_.next(*helper_limits, affordable))
        for_helper_.put(std::move(*small));
    }
    planned_.close();
    for_helper_.close();
  }

  void help() {
    setting_.helper->adopt_thread(HostThreads::Niceness::helper);
    while (std::optional<Job> job = for_helper_.take()) {
      const Phases::Activity helping(setting_.phases, "solve_on_cpu");
      const Stopwatch watch;
      load_job(*job, *setting_.helper, options_);
      Solved solved = solve_job(call_, *job, [&](double /*share*/) { check_crew(); });
      keep(Share::Side::helper, std::move(solved), job->cost, watch.seconds());
    }
  }

  /// For threads that may lose their core at any time, and so should hold no lock.
  void check_crew() const {
    if (crew_.failed()) throw Interrupted();
  }

  const Call& call_;
  const GreenOptions& options_;
  const Setting& setting_;
  RecordStore& store_;
  GreenEffort& effort_;
  OperatorUpdate update_;
  Feeder feeder_;
  Crew crew_;
  Handover<Job> for_gpu_{[this] { check(); }};
  Handover<Job> planned_{[this] { check_crew(); }}, for_helper_{[this] { check_crew(); }};
  Share share_;
  std::mutex mutex_;  // of the store and the effort
  std::atomic<double> done_ = 0;
  std::atomic<int> batches_ = effort_.batches;
};

}  // namespace

bool run_pipeline(const Call& call, const Setting& setting) {
  Passes passes = cut_passes(call.plan, call.limits, call.work, setting.world);
  return run_or_save(setting.world, call.request.store, [&](Mailbox& mailbox) {
    setting.phases.enter("compute");
    Pipeline(call, std::move(passes), setting, mailbox).run();
  });
}

}  // namespace kokkr::detail
