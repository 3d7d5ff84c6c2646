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
        feeder_(
            call, std::move(passes), update_, [this] { check(); }, adoption()) {}

  void run() {
    if (!setting_.machine->capacity().loads_beside) {
      while (std::optional<Job> job = feeder_.next(call_.limits)) solve(loaded(std::move(*job)), 0);
      return;
    }
    std::vector<Crew::Task> tasks{[&] { drive(); }, [&] { plan(); }, [&] { load(); }};
    for (int lane = 1; lane < call_.limits.lanes(); ++lane)
      tasks.emplace_back([&, lane] { drive_beside(lane); });
    if (setting_.helper != nullptr) tasks.emplace_back([&] { help(); });
    crew_.run(tasks);
    keeping_.finish();
  }

 private:
  /// Beside a GPU, the host's work has threads of its own.
  Crew::Task adoption() const {
    if (!setting_.machine->capacity().loads_beside) return nullptr;
    return [this] { setting_.machine->adopt_thread(HostThreads::Niceness::feeder); };
  }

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

  /// The first lane has the caller's thread, which alone tells of the progress.
  void solve(Job job, int lane) {
    std::optional<Phases::Activity> activity(std::in_place, setting_.phases, "wait_for_gpu");
    GpuTurns* turns = setting_.placement.turns;
    std::optional<HeldTurn> turn(std::in_place, turns != nullptr ? &turns->kernels : nullptr);
    activity.emplace(setting_.phases, "solve");
    const Stopwatch watch;
    Solved solved = solve_job(call_, job, lane, [&](double share) {
      check();
      if (lane == 0) call_.request.progress((done_ + share * job.cost) / call_.work.cost);
    });
    turn.reset();
    activity.emplace(setting_.phases, "checkpoint");
    note(Share::Side::worker, solved, job.cost, watch.seconds() / call_.limits.lanes());
    const std::lock_guard lock(keeping_mutex_);
    keeping_.start([this, job = std::move(job), solved = std::move(solved)] { keep(job, solved); });
  }

  void note(Share::Side side, const Solved& solved, double cost, double seconds) {
    share_.record(side, cost, seconds);
    const std::lock_guard lock(effort_mutex_);
    done_ = done_ + cost;
    batches_ = ++effort_.batches;
    effort_.flops += solved.forms.report.flops;
    if (side == Share::Side::helper) effort_.helper_flops += solved.forms.report.flops;
  }

  void keep(const Job& job, const Solved& solved) {
    Records records = to_records(call_, job, solved);
    const std::lock_guard lock(store_mutex_);
    store_.add(std::move(records));
  }

  // Each of these has a thread.

  void drive() {
    const auto take = [&] {
      const Phases::Activity waiting(setting_.phases, "wait_for_batch");
      return for_gpu_.take();
    };
    while (std::optional<Job> job = take()) solve(std::move(*job), 0);
  }

  void drive_beside(int lane) {
    setting_.machine->adopt_thread(HostThreads::Niceness::driver);
    while (std::optional<Job> job = for_gpu_.take_surplus()) solve(std::move(*job), lane);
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
      const Solved solved = solve_job(call_, *job, 0, [&](double /*share*/) { check_crew(); });
      note(Share::Side::helper, solved, job->cost, watch.seconds());
      keep(*job, solved);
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
  std::mutex effort_mutex_, keeping_mutex_, store_mutex_;
  std::atomic<double> done_ = 0;
  std::atomic<int> batches_ = effort_.batches;
  Errands keeping_{adoption()};  // last, so that even after a stop all that was solved is kept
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
