#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>

#include <sched.h>
#include <sys/resource.h>

#include <kokkr/base/kokkos.hpp>
#include <kokkr/parallel/host_threads.hpp>

namespace kokkr::detail {
namespace {

void leave_lapack_one_thread() {
#ifdef _OPENMP
  omp_set_num_threads(1);
#endif
}

/// Deals tasks to the threads that ask for them.
class TaskPile {
 public:
  TaskPile(int count, int threads, const std::function<void(int)>& work)
      : count_(count), stride_(std::max(1, count / (16 * threads))), work_(work) {}

  void take_all() {
    try {
      for (int first = 0; (first = next_.fetch_add(stride_)) < count_;) {
        for (int index = first; index < std::min(count_, first + stride_); ++index) work_(index);
      }
    } catch (...) {
      next_ = count_;
      std::call_once(failed_, [&] { error_ = std::current_exception(); });
    }
  }

  /// When all threads are done.
  void pass_on_error() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  int count_, stride_;
  const std::function<void(int)>& work_;
  std::atomic<int> next_ = 0;
  std::once_flag failed_;
  std::exception_ptr error_;
};

}  // namespace

void before_kokkos(int count, const std::function<void(int)>& work) {
#ifdef _OPENMP
  constexpr int many = 500;
  TaskPile pile(count, omp_get_max_threads(), work);
#pragma omp parallel if (count >= many)
  pile.take_all();
  pile.pass_on_error();
#else
  one_by_one(count, work);
#endif
}

HostThreads::HostThreads() : threads_(host_threads()) {
  std::vector<cpu_set_t> allowed(threads_);
  on_each_thread(Kokkos::DefaultHostExecutionSpace(),
                 [&](int thread) { sched_getaffinity(0, sizeof(cpu_set_t), &allowed[thread]); });
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    const auto has_core = [&](const cpu_set_t& set) { return CPU_ISSET(core, &set); };
    if (std::any_of(allowed.begin(), allowed.end(), has_core)) cores_.push_back(core);
  }
}

void HostThreads::adopt(Niceness niceness) const {
  roam(niceness);
  leave_lapack_one_thread();
}

void HostThreads::roam(Niceness niceness) const {
  cpu_set_t set{};
  for (const int core : cores_) CPU_SET(core, &set);
  sched_setaffinity(0, sizeof(set), &set);
  setpriority(PRIO_PROCESS, 0, std::max(getpriority(PRIO_PROCESS, 0), static_cast<int>(niceness)));
}

void HostThreads::for_each(int count, const std::function<void(int)>& work) const {
  if (count == 0) return;
  if (count == 1) return work(0);  // leaves the threads to LAPACK
  TaskPile pile(count, threads_, work);
  if (std::this_thread::get_id() == owner_) {
    on_each_thread(Kokkos::DefaultHostExecutionSpace(), [&](int /*thread*/) { pile.take_all(); });
  } else {  // Kokkos' threads serve their owner alone
    std::vector<std::future<void>> others;
    for (int thread = 1; thread < std::min(threads_, count); ++thread) {
      others.push_back(std::async(std::launch::async, [&] {
        leave_lapack_one_thread();
        pile.take_all();
      }));
    }
    pile.take_all();
  }
  pile.pass_on_error();
}

}  // namespace kokkr::detail
